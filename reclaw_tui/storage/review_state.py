"""What we remember about items and the plugins have no place for: deferrals, and settled pairs."""

from dataclasses import asdict, dataclass

from reclaw_tui.model.changes import Row, RowChange
from reclaw_tui.model.clock import iso, parse_time
from reclaw_tui.storage import row_changes
from reclaw_tui.storage.database import Database
from reclaw_tui.storage.schema import DEFERRALS, PAIRS


@dataclass(frozen=True, slots=True)
class SettledPair:
    item: str
    outcome: str
    at: str
    title: str
    # A digest of what the two records said, so that "both valid" lapses when either changes.
    contents: str


class ReviewState:
    def __init__(self, database: Database) -> None:
        self._database = database

    def deferrals(self) -> dict[str, float]:
        rows = self._database.select(DEFERRALS, f"SELECT item, until FROM {DEFERRALS}")
        return {item: parse_time(str(until)) or 0.0 for item, until in rows}

    def deferred_until(self, item: str) -> float:
        row = self._database.row(DEFERRALS, item)
        return (parse_time(str(row["until"])) or 0.0) if row else 0.0

    def defer(self, item: str, until: float | None) -> list[RowChange]:
        """Set a deferral, or end it."""
        return self._put(DEFERRALS, item, None if until is None else {"item": item, "until": iso(until)})

    def settled_pairs(self) -> list[SettledPair]:
        rows = self._database.select(PAIRS, f"SELECT item, outcome, at, title, contents FROM {PAIRS}")
        return [SettledPair(*row) for row in rows]

    def settled_pair(self, item: str) -> SettledPair | None:
        sql = f"SELECT item, outcome, at, title, contents FROM {PAIRS} WHERE item = ?"
        return next((SettledPair(*row) for row in self._database.select(PAIRS, sql, [item])), None)

    def settle(self, item: str, pair: SettledPair | None) -> list[RowChange]:
        return self._put(PAIRS, item, None if pair is None else asdict(pair))

    def _put(self, table: str, item: str, row: Row | None) -> list[RowChange]:
        current = self._database.row(table, item)
        if current is not None:
            del current["rowid"]
        return (
            []
            if current == row
            else [row_changes.placed(self._database, RowChange(table, item, current, row))]
        )
