"""How accepted records stand to one another: by the plugin's marks, and by what comparing has found."""

from collections.abc import Iterable

from reclaw_tui.model.records import Record
from reclaw_tui.model.statements import DUPLICATE
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.storage.totalreclaw.tables import Records


class Links:
    def __init__(self, cache: Cache, records: Records) -> None:
        self._cache = cache
        self._records = records

    def put(self, name: str, record: Record | None) -> set[str]:
        """Its own marks. Returns the records that it marks or marked, or that mark it."""
        partners = "SELECT other FROM links WHERE holder = ?1 UNION SELECT holder FROM links WHERE other = ?1"
        if before := {other for (other,) in self._cache.run(partners, [name])}:
            self._cache.run("DELETE FROM links WHERE holder = ?", [name])
        marks = (("supersedes", record.supersedes), ("marked", record.conflicts_with)) if record else ()
        rows = [(name, other, kind) for kind, others in marks for other in set(others) - {name}]
        self._cache.run_many("INSERT INTO links VALUES (?, ?, ?)", rows)
        return before | {other for _, other, _ in rows}

    def pairs(self, ids: Iterable[str] | None = None) -> set[tuple[str, str]]:
        """The pairs of accepted records that conflict, or that the plugin has marked."""
        sql = "SELECT holder, other FROM links JOIN records ON id = other"
        aligned = """SELECT substr(one, 8), substr(other, 8) FROM statement_links
            WHERE kind = 'conflict' AND +other GLOB 'record:*' AND one"""
        if ids is None:
            rows = self._cache.run(f"{sql} UNION ALL {aligned} GLOB 'record:*'")
        else:
            sql = f"{sql} WHERE holder = ?1 OR other = ?1 UNION ALL {aligned} = 'record:' || ?1"
            rows = [row for name in ids for row in self._cache.run(sql, [name])]
        return {(min(pair), max(pair)) for pair in rows}

    def original_of(self, name: str) -> Record | None:
        sql = f"SELECT substr(other, 8) FROM statement_links WHERE one = ? AND kind = '{DUPLICATE}'"
        rows = self._cache.run(sql, [f"record:{name}"])
        return next(filter(None, (self._records.get(other) for (other,) in rows)), None)

    def successor_of(self, record: Record) -> Record | None:
        """The record that superseded this one. If each has superseded the other, the later verdict stands."""
        rows = self._cache.run(
            "SELECT holder FROM links WHERE other = ? AND kind = 'supersedes'", [record.id]
        )
        for winner in filter(None, (self._records.get(holder) for (holder,) in rows)):
            later = (winner.last_seen, winner.id) > (record.last_seen, record.id)
            if later or winner.id not in record.supersedes:
                return winner
        return None
