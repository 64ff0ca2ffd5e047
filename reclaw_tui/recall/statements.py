"""The statements of every source in the cache, and what was found between them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from reclaw_tui.model.clock import now
from reclaw_tui.model.flags import UNCHECKED
from reclaw_tui.model.guard import Guard
from reclaw_tui.model.records import Record
from reclaw_tui.model.statements import Link, Origin, Statement
from reclaw_tui.recall.cache import Cache
from reclaw_tui.text.safe import well_formed

COLUMNS = ", ".join(Statement._fields)
# A statement's `step`: its words are still to be counted; it is still to be compared; it is done.
NEW, COUNTED, COMPARED = range(3)
_LONGEST = 600
_FLAGS = f"""
    SELECT one, kind FROM statement_links WHERE one IN (SELECT value FROM json_each(?1)) UNION
    SELECT key, '{UNCHECKED}' FROM failures WHERE key IN (SELECT value FROM json_each(?1)) UNION
    SELECT key, 'expired' FROM statements WHERE key IN (SELECT value FROM json_each(?1)) AND +deadline < ?2
"""


def statement_of(key: str, record: Record, origin: Origin, created: float) -> Statement:
    text, title = record.details.strip() or record.summary, record.summary.rstrip(".… ")
    is_event = record.category in ("outcome", "blocker") or record.trust == "session_draft"
    return Statement(
        key,
        text,
        origin,
        created,
        "" if " ".join(text[:400].split()).startswith(title) else title,
        not is_event,
        path=record.session_id if record.trust == "session_draft" else "",
    )


class Statements:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        # The keys whose links have changed, until someone has shown that.
        self.touched: set[str] = set()

    def put(self, key: str, statement: Statement | None) -> None:
        """A long text makes many statements, and is not compared."""
        old = self._cache.run(f"SELECT {COLUMNS}, terms FROM statements WHERE key = ?", [key])
        if old and old[0][:-1] == statement:
            return
        self._cache.run("DELETE FROM failures WHERE key = ?", [key])
        if old:
            self.unlink([key])
            self._cache.run("DELETE FROM statements WHERE key = ?", [key])
            self._cache.run_many(
                "UPDATE terms SET count = count - 1 WHERE term = ?", [*zip(old[0][-1].split())]
            )
        if statement and len(statement.text) < _LONGEST:
            self._cache.run(
                f"INSERT INTO statements ({COLUMNS}) VALUES ({', '.join('?' * len(statement))})", statement
            )

    def get(self, key: str) -> Statement | None:
        rows = self._cache.run(f"SELECT {COLUMNS} FROM statements WHERE key = ?", [well_formed(key)])
        return Statement(*rows[0]) if rows else None

    @contextmanager
    def guarding(self, key: str) -> Iterator[None]:
        """If a rule raises inside, that item is unchecked until its statement changes."""
        with Guard() as guard:
            yield
        if guard.failure:
            self._cache.run("INSERT OR REPLACE INTO failures VALUES (?, ?)", [key, guard.failure])
            self.touched.add(key)

    def failure_of(self, key: str) -> str:
        rows = self._cache.run("SELECT reason FROM failures WHERE key = ?", [well_formed(key)])
        return rows[0][0] if rows else ""

    def link(self, one: str, other: str, kind: str, reason: str) -> None:
        rows = [(one, other, kind, reason), (other, one, kind, reason)]
        self._cache.run_many("INSERT OR IGNORE INTO statement_links VALUES (?, ?, ?, ?)", rows)
        self.touched.update((one, other))

    def unlink(self, keys: Iterable[str]) -> None:
        for key in keys:
            if others := [link.key for link in self.links_of(key)]:
                rows = [pair for other in others for pair in ((key, other), (other, key))]
                self._cache.run_many("DELETE FROM statement_links WHERE one = ? AND other = ?", rows)
                self.touched.update((key, *others))

    def links_of(self, key: str) -> list[Link]:
        sql = "SELECT other, kind, reason FROM statement_links WHERE one = ?"
        return list(map(Link._make, self._cache.run(sql, [well_formed(key)])))

    def conflicts_among(self, prefix: str) -> list[tuple[str, str, str]]:
        """Each pair of keys that start so, with the reason."""
        sql = """SELECT one, other, reason FROM statement_links
            WHERE kind = 'conflict' AND one > ?1 AND other > one AND other < ?1 || '~'"""
        return self._cache.run(sql, [prefix])

    def deadline_of(self, key: str) -> float | None:
        rows = self._cache.run("SELECT deadline FROM statements WHERE key = ?", [key])
        return rows[0][0] if rows else None

    def flags_of(self, keys: Sequence[str]) -> dict[str, set[str]]:
        flags: dict[str, set[str]] = {}
        for key, flag in self._cache.run(_FLAGS, [json.dumps(keys), now()]) if keys else ():
            flags.setdefault(key, set()).add(flag)
        return flags

    def flagged(self, prefix: str) -> list[str]:
        """The keys that start so and have any flag."""
        sql = """SELECT one FROM statement_links WHERE one > ?1 AND one < ?1 || '~' UNION
            SELECT key FROM failures WHERE key > ?1 AND key < ?1 || '~' UNION
            SELECT key FROM statements WHERE deadline < ?2 AND +key GLOB ?1 || '*'"""
        return [key for (key,) in self._cache.run(sql, [prefix, now()])]
