"""The statements of every source in the cache, and what was found between them."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from reclaw_tui.model.clock import now
from reclaw_tui.model.flags import UNCHECKED
from reclaw_tui.model.guard import Guard
from reclaw_tui.model.records import Record
from reclaw_tui.model.statements import COVERED, DUPLICATE, ORIGINAL, Link, Origin, Statement
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.text.safe import well_formed

COLUMNS = ", ".join(Statement._fields)
# A statement's `step`: its words are still to be counted; it is still to be compared; it is done.
NEW, COUNTED, COMPARED = range(3)
_LONGEST = 600
_FLAGS = f"""
    SELECT one, kind, store FROM statement_links WHERE one IN (SELECT value FROM json_each(?1)) UNION
    SELECT key, '{UNCHECKED}', '' FROM failures WHERE key IN (SELECT value FROM json_each(?1)) UNION
    SELECT key, 'expired', '' FROM statements
    WHERE key IN (SELECT value FROM json_each(?1)) AND +deadline < ?2
"""
_INSERT = f"INSERT INTO statements ({COLUMNS}, step, title_due) VALUES ({'?, ' * len(Statement._fields)}?, ?)"
_FROM_THE_OTHER_END = {DUPLICATE: ORIGINAL, COVERED: ORIGINAL}


def statement_of(key: str, record: Record, origin: Origin, created: float, digest: str) -> Statement:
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
        titled=digest,
    )


class Statements:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        # The keys whose links have changed, until someone has shown that.
        self.touched: set[str] = set()
        # Other runs share the cache, and may have other agents open.
        self.is_open: Callable[[str], bool] = lambda store: False

    def put(self, key: str, said: Sequence[Statement]) -> None:
        """All that one item says. A long text is compared only by its title, if it has one."""
        new = [
            one if len(one.text) < _LONGEST else one._replace(text="")
            for one in said
            if one.titled or len(one.text) < _LONGEST
        ]
        old = self._cache.run(f"SELECT {COLUMNS}, terms FROM statements WHERE key = ? ORDER BY doc", [key])
        if [row[:-1] for row in old] == new:
            return
        if old:
            # Each met only the latest few on its subject, so another may now take this one's place.
            self.compare_titles_again(link.key for link in self.links_of(key, by_title=True))
            self.unlink([key])
            self._cache.run("DELETE FROM failures WHERE key = ?", [key])
            self._cache.run("DELETE FROM statements WHERE key = ?", [key])
            terms = [(term,) for row in old for term in row[-1].split()]
            self._cache.run_many("UPDATE terms SET count = count - 1 WHERE term = ?", terms)
        self._cache.run_many(
            _INSERT, [(*one, NEW if one.text else COMPARED, bool(one.titled)) for one in new]
        )

    def compare_titles_again(self, keys: Iterable[str]) -> None:
        self._cache.run_many("UPDATE statements SET title_due = 1 WHERE key = ?", [*zip(keys)])

    @property
    def has_uncompared_records(self) -> bool:
        return bool(self._cache.run("SELECT 1 FROM statements WHERE title_due AND origin = 'record' LIMIT 1"))

    def start_over(self) -> None:
        """For rules of comparing that may have changed."""
        for table in ("statement_links", "terms", "subjects", "failures"):
            self._cache.run(f"DELETE FROM {table}")
        self._cache.run(
            f"""UPDATE statements SET terms = '', shape = NULL, deadline = NULL, vector = NULL,
            title_due = titled != '', step = iif(text = '', {COMPARED}, {NEW})"""
        )

    def get(self, key: str) -> Statement | None:
        rows = self._cache.run(
            f"SELECT {COLUMNS} FROM statements WHERE key = ? ORDER BY doc", [well_formed(key)]
        )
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

    def link(self, one: Statement, other: Statement, kind: str, reason: str, by_title: bool = False) -> None:
        ends = (one, other, kind), (other, one, _FROM_THE_OTHER_END.get(kind, kind))
        rows = [(own.key, far.key, by_title, seen, reason, far.text, far.store) for own, far, seen in ends]
        self._cache.run_many("INSERT OR IGNORE INTO statement_links VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        self.touched.update((one.key, other.key))

    def unlink(self, keys: Iterable[str], by_title: bool | None = None) -> None:
        """Those of one way of comparing, or of both."""
        way = "by_title = coalesce(?, by_title)"
        for key in keys:
            sql = f"SELECT other FROM statement_links WHERE one = ? AND {way}"
            if others := [other for (other,) in self._cache.run(sql, [key, by_title])]:
                rows = [(*pair, by_title) for other in others for pair in ((key, other), (other, key))]
                self._cache.run_many(
                    f"DELETE FROM statement_links WHERE one = ? AND other = ? AND {way}", rows
                )
                self.touched.update((key, *others))

    def links_of(self, key: str, by_title: bool | None = None) -> list[Link]:
        """Where both ways of comparing found the same, with the reason that the titles gave."""
        sql = """SELECT other, kind, reason, said, store FROM statement_links
            WHERE one = ? AND by_title = coalesce(?, by_title) ORDER BY other, by_title"""
        rows = self._cache.run(sql, [well_formed(key), by_title])
        return list({row[:2]: Link(*row[:4]) for row in rows if not row[4] or self.is_open(row[4])}.values())

    def conflicts_among(self, prefix: str) -> list[tuple[str, str]]:
        """Each pair of keys that start so."""
        sql = """SELECT DISTINCT one, other FROM statement_links
            WHERE kind = 'conflict' AND one > ?1 AND other > one AND other < ?1 || '~'"""
        return self._cache.run(sql, [prefix])

    def deadline_of(self, key: str) -> float | None:
        rows = self._cache.run("SELECT min(deadline) FROM statements WHERE key = ?", [key])
        return rows[0][0] if rows else None

    def flags_of(self, keys: Sequence[str]) -> dict[str, set[str]]:
        """With the kinds of link that are no flags."""
        flags: dict[str, set[str]] = {}
        for key, flag, store in self._cache.run(_FLAGS, [json.dumps(keys), now()]) if keys else ():
            if not store or self.is_open(store):
                flags.setdefault(key, set()).update((flag, DUPLICATE) if flag == COVERED else (flag,))
        return flags

    def flagged(self, prefix: str) -> list[str]:
        """The keys that start so and have any flag."""
        sql = """SELECT one FROM statement_links WHERE one > ?1 AND one < ?1 || '~' UNION
            SELECT key FROM failures WHERE key > ?1 AND key < ?1 || '~' UNION
            SELECT key FROM statements WHERE deadline < ?2 AND +key GLOB ?1 || '*'"""
        return [key for (key,) in self._cache.run(sql, [prefix, now()])]
