"""What we remember about items and the plugins have no place for: deferrals, and settled pairs."""

import sqlite3
from dataclasses import asdict, dataclass

from reclaw_tui.model.changes import Row, RowChange
from reclaw_tui.model.clock import iso, parse_time
from reclaw_tui.storage.sqlite import row_changes
from reclaw_tui.storage.sqlite.database import Database
from reclaw_tui.storage.sqlite.schema import DEFERRALS, PAIRS

_SETTLED = "item, outcome, at, title, contents"


def is_of_store(item: str) -> bool:
    """The others are entries of files, pairs of those, and what is in an agent's own folder."""
    kind = item.partition(":")[0]
    return kind not in ("note", "note-pair", "folder") and "/" not in kind


@dataclass(frozen=True, slots=True)
class SettledPair:
    item: str
    outcome: str
    at: str
    title: str
    # A digest of what the two records said, so that "both valid" lapses when either changes.
    contents: str


class ReviewState:
    def __init__(self, store: Database, history: Database) -> None:
        self._store, self._history = store, history

    def database_for(self, item: str) -> Database:
        """A store keeps only what is about its own items."""
        return self._store if is_of_store(item) else self._history

    def _all(self, table: str, columns: str) -> list[sqlite3.Row]:
        sql = f"SELECT {columns} FROM {table}"
        return [*self._store.select(table, sql), *self._history.select(table, sql)]

    def deferrals(self) -> dict[str, float]:
        return {item: parse_time(str(until)) or 0.0 for item, until in self._all(DEFERRALS, "item, until")}

    def deferred_until(self, item: str) -> float:
        row = self.database_for(item).row(DEFERRALS, item)
        return (parse_time(str(row["until"])) or 0.0) if row else 0.0

    def defer(self, item: str, until: float | None) -> list[RowChange]:
        """Set a deferral, or end it."""
        return self._put(DEFERRALS, item, None if until is None else {"item": item, "until": iso(until)})

    def settled_pairs(self) -> list[SettledPair]:
        return [SettledPair(*row) for row in self._all(PAIRS, _SETTLED)]

    def settled_pair(self, item: str) -> SettledPair | None:
        rows = self.database_for(item).select(PAIRS, f"SELECT {_SETTLED} FROM {PAIRS} WHERE item = ?", [item])
        return SettledPair(*rows[0]) if rows else None

    def settle(self, item: str, pair: SettledPair | None) -> list[RowChange]:
        return self._put(PAIRS, item, None if pair is None else asdict(pair))

    def _put(self, table: str, item: str, row: Row | None) -> list[RowChange]:
        database = self.database_for(item)
        if (current := database.row(table, item)) is not None:
            del current["rowid"]
        return [] if current == row else [row_changes.placed(database, RowChange(table, item, current, row))]
