"""Every version of an item that the stores or the journal still hold."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.journal.history import History
from reclaw_tui.journal.scrub import ENTRIES
from reclaw_tui.model.changes import Change, FileChange, TextChange
from reclaw_tui.model.errors import Refused
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.files import read_whole
from reclaw_tui.storage.erasing.cleaner import texts_of_file, texts_of_row
from reclaw_tui.storage.sqlite import schema
from reclaw_tui.storage.stores import Stores

# A file, or a table and a rowid.
Holder = Path | tuple[str, int]
_TABLES = (schema.RECORDS, schema.SUMMARIES)


class Version(NamedTuple):
    holder: Holder | None
    texts: Sequence[str]


def version_on_disk(path: Path) -> list[Version]:
    try:
        return [Version(path, list(texts_of_file(read_whole(path))))]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise Refused(f"Cannot read {path}: {files.cause_of(error)}.") from None


class Versions:
    """The item as it is now comes first."""

    def __init__(self, stores: Stores, history: History) -> None:
        self._stores = stores
        self._history = history

    def of_file(self, folder: str, path: str) -> list[Version]:
        return [*version_on_disk(self._stores.folders[folder].locate(path)), *self._journalled(path)]

    def of_row(self, key: str) -> list[Version]:
        database = self._stores.database
        sql = f"SELECT rowid AS rowid, * FROM {schema.ARCHIVE} WHERE source_id = ?"
        rows = [(table, row) for table in _TABLES if (row := database.row(table, key))]
        rows += [(schema.ARCHIVE, dict(row)) for row in database.select(schema.ARCHIVE, sql, [key])]
        present = (Version((table, int(str(row["rowid"]))), list(texts_of_row(row))) for table, row in rows)
        return [*present, *self._journalled(key)]

    def of_origins(self, name: str) -> Iterator[Version]:
        """Those of the files that a decision made this row or file from, such as a record's draft."""
        for _, changes in self._entries(name):
            if any(_name(c) == name and not isinstance(c, TextChange) and c.before is None for c in changes):
                for change in changes:
                    if isinstance(change, FileChange) and change.folder in self._stores.folders:
                        yield from self.of_file(change.folder, change.path)

    def _entries(self, name: str) -> Iterator[tuple[int, list[Change]]]:
        for entry in self._history.mentioning(name):
            with suppress(Refused):
                yield entry, self._history.changes(entry)

    def _journalled(self, name: str) -> Iterator[Version]:
        for entry, changes in self._entries(name):
            for change in (change for change in changes if _name(change) == name):
                if isinstance(change, TextChange):
                    continue
                for side in filter(None, (change.before, change.after)):
                    texts = texts_of_file(side) if isinstance(side, bytes) else texts_of_row(side)
                    yield Version((ENTRIES, entry), list(texts))


def _name(change: Change) -> str:
    return change.path if isinstance(change, FileChange | TextChange) else change.key
