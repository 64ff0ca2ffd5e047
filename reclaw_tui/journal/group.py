"""Decisions that are written together, so that the disk is waited for once and not for each."""

from reclaw_tui.journal.file_writes import MOST_STAGED
from reclaw_tui.journal.recording import Prepared
from reclaw_tui.model.changes import FileChange, RowChange
from reclaw_tui.storage.stores import Stores

# These keep its transaction short.
_MOST_ROWS = 32
_MOST_BYTES = 512 * 1024


class Group:
    """No two of its members change the same thing, so recovery can take each by itself."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self.members: list[Prepared] = []
        self.files: set[tuple[str, str]] = set()
        self._rows: set[tuple[str, str]] = set()
        self._bytes = 0

    def admit(self, prepared: Prepared) -> bool:
        files, rows, size = set(), set(), self._bytes
        # A change that something else follows from is written alone.
        if prepared.decision.removals:
            return False
        for change in prepared.decision.changes:
            if isinstance(change, RowChange):
                rows.add((change.table, change.key))
                size += len(str(change))
            elif isinstance(change, FileChange) and self._stores.folders[change.folder].commits_in_groups:
                if change.before is None or change.after is None:
                    return False
                files.add((change.folder, change.path))
                size += len(change.before) + len(change.after)
            else:
                return False
        is_full = (
            max(len(self.files) + len(files), len(self.members) + 1) > MOST_STAGED
            or len(self._rows) + len(rows) > _MOST_ROWS
            or size > _MOST_BYTES
        )
        if is_full or not (self.files.isdisjoint(files) and self._rows.isdisjoint(rows)):
            return False
        self.members.append(prepared)
        self.files |= files
        self._rows |= rows
        self._bytes = size
        return True
