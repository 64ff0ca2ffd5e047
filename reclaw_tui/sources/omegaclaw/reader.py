"""What a backend knows of OmegaClaw. Its two sources and their kinds share it."""

from collections import deque
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

from reclaw_tui.sources.omegaclaw.chroma import ChromaRow
from reclaw_tui.sources.omegaclaw.folder import OmegaClawFolder
from reclaw_tui.sources.omegaclaw.history import Entry, HistoryFile
from reclaw_tui.sources.omegaclaw.items import MemoryRow, rival_memories
from reclaw_tui.storage.stores import Stores


class Collection:
    """The memories as one reading found them, oldest first, and how they relate."""

    def __init__(self, values: list[ChromaRow], earlier: "Collection | None" = None) -> None:
        self.values = values
        kept: dict[ChromaRow, MemoryRow] = {row.value: row for row in earlier.rows} if earlier else {}
        self.rows: list[MemoryRow] = [
            kept.get(v) or MemoryRow(v) for v in sorted(values, key=lambda v: v.time)
        ]
        self.by_id = {row.value.id: row for row in self.rows}

    @cached_property
    def remembered(self) -> list[MemoryRow]:
        """What the agent chose to remember, as against what was loaded from files."""
        return [row for row in self.rows if row.value.category == "memory" and row.wording]

    @cached_property
    def originals(self) -> dict[str, MemoryRow]:
        """For each memory that repeats an earlier one, by id, the first."""
        first: dict[str, MemoryRow] = {}
        pairs = ((row, first.setdefault(row.wording, row)) for row in self.remembered)
        return {row.value.id: original for row, original in pairs if original is not row}

    @cached_property
    def rivals(self) -> dict[str, MemoryRow]:
        return rival_memories(self.remembered)


class Reader:
    def __init__(self, root: Path) -> None:
        self.folder = OmegaClawFolder(root)
        self._collection = Collection([])

    def memories(self) -> Collection:
        """As they are now."""
        deque(self.folder.read_memories(), 0)
        if self._collection.values is not self.folder.rows:
            self._collection = Collection(self.folder.rows, self._collection)
        return self._collection

    def history(self) -> HistoryFile:
        """As it is now."""
        deque(self.folder.read_history(), 0)
        return self.folder.history

    def entries_starting(self, prefix: str) -> list[Entry]:
        """A whole id is found once, so the search for it ends there."""
        found = []
        for entry in reversed(self.history().entries):
            if (name := entry.id).startswith(prefix):
                found.append(entry)
                if name == prefix or len(found) == 10:
                    break
        return found


# Filled by the sources, which know the settings.
readers: WeakKeyDictionary[Stores, Reader] = WeakKeyDictionary()
