"""Keeping the cache in step with the accepted records and summaries, whoever writes them.

We may put no trigger on the plugin's tables, so changes are found by checksum.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.items import Progress
from reclaw_tui.model.records import Record, Summary
from reclaw_tui.model.statements import Origin, Statement
from reclaw_tui.recall.documents import Document, document_of
from reclaw_tui.recall.index.cache import VECTOR_SPACE, Cache
from reclaw_tui.recall.index.links import Links
from reclaw_tui.recall.index.statements import Statements, statement_of
from reclaw_tui.recall.index.text_index import TextIndex
from reclaw_tui.storage.stores import Stores
from reclaw_tui.storage.totalreclaw.tables import Table

_SCANNED_AT_ONCE = 2000
_INDEXED_AT_ONCE = 100
_ALIKE, _LONGEST_QUERY = 60, 400
_MOST_INSERTED = 50
_STAMP = "records stamp"


def _as_stored(table: Table[Any], ids: Iterable[str]) -> Iterator[tuple[str, tuple[int, Any] | None]]:
    """Each id, with its row's checksum and value if it has one."""
    names = iter(ids)
    while batch := list(islice(names, _INDEXED_AT_ONCE)):
        found = table.with_fingerprints(batch)
        yield from ((name, found.get(name)) for name in batch)


def _statement(key: str, fingerprint: int, record: Record) -> Statement:
    return statement_of(key, record, Origin.RECORD, parse_time(record.created_at) or 0.0, str(fingerprint))


class RecordIndex:
    def __init__(self, cache: Cache, stores: Stores) -> None:
        self.cache = cache
        self._stores = stores
        self.links = Links(cache, stores.records)
        self.texts = TextIndex(cache)
        self.statements = Statements(cache)
        # The position of each table's last row that has been looked at.
        self._ends: dict[str, int] = {}
        # Gives the records that mean much the same as one, once a model is set up.
        self.related: Callable[[Record], list[Record]] = lambda _: []

    def akin(self, record: Record) -> list[Record]:
        """The accepted records that mean much the same, nearest first. Without a model, none."""
        return [other for other in self.related(record) if not self.links.successor_of(other)]

    def unembedded(self) -> int:
        return int(self.cache.run("SELECT count(*) FROM unembedded")[0][0])

    def drop_vectors(self) -> None:
        every_doc = "SELECT doc FROM records UNION ALL SELECT -doc FROM summaries"
        with self.cache.writing():
            self.cache.run("DELETE FROM vectors")
            self.cache.run(f"INSERT OR IGNORE INTO unembedded {every_doc}")
            self.cache.set(VECTOR_SPACE, "")

    def follow(self) -> Iterator[Progress]:
        """Catch up in short steps. It can be stopped at any of them and loses no work."""
        stamp = self._stores.database.stamp()
        self._ends = {"records": self._stores.records.end(), "summaries": self._stores.summaries.end()}
        if stamp != self.cache.get(_STAMP):
            yield from self._follow("records", self._stores.records, self.update)
            yield from self._follow("summaries", self._stores.summaries, self.update_summaries)
            self.cache.set(_STAMP, stamp)

    def follow_insertions(self) -> list[str]:
        """Index the rows that were added, at a cost that does not grow with the store. Returns their keys.

        Only `follow` finds what was changed in place or removed. Where that is as quick, nothing is done.
        """
        records, summaries = self._stores.records, self._stores.summaries
        if sum(self._ends.values()) <= _SCANNED_AT_ONCE:
            return []
        added = {
            name: table.fingerprints(self._ends.get(name, 0), _MOST_INSERTED)
            for name, table in (("records", records), ("summaries", summaries))
        }
        if sum(map(len, added.values())) >= _MOST_INSERTED:
            return []
        sql = "SELECT 1 FROM {} WHERE id = ? AND fingerprint = ?"
        new = {
            name: [key for _, key, checksum in rows if not self.cache.run(sql.format(name), [key, checksum])]
            for name, rows in added.items()
        }
        with self.cache.writing():
            self.update(new["records"])
            self.update_summaries(new["summaries"])
        self._ends |= {name: rows[-1][0] for name, rows in added.items() if rows}
        return [*(f"record:{key}" for key in new["records"]), *(f"summary:{key}" for key in new["summaries"])]

    def vouch(self, followed: tuple[int, int] | None) -> None:
        """After indexing a write of our own: spare other processes a scan, if nobody else has written.

        `followed` is the database's revision when this index last caught up with it.
        """
        stamp = self._stores.database.stamp()
        if self._stores.database.revision() == followed and self.cache.get(_STAMP) is not None:
            self.cache.set(_STAMP, stamp)

    def _follow(
        self, name: str, table: Table[Any], update: Callable[[list[str]], object]
    ) -> Iterator[Progress]:
        known: dict[str, int] = {}
        sql = f"SELECT id, fingerprint FROM {name} WHERE id > ? ORDER BY id LIMIT ?"
        while rows := self.cache.run(sql, [next(reversed(known), ""), _SCANNED_AT_ONCE * 5]):
            known.update(rows)
            yield Progress(f"Checking {name}", 0)
        changed = []
        position = 0
        while batch := table.fingerprints(position, _SCANNED_AT_ONCE):
            changed += [key for _, key, fingerprint in batch if known.pop(key, None) != fingerprint]
            position = batch[-1][0]
            yield Progress(f"Checking {name}", 0)
        changed = [*known, *changed]
        for start in range(0, len(changed), _INDEXED_AT_ONCE):
            update(changed[start : start + _INDEXED_AT_ONCE])
            yield Progress(f"Indexing {name}", start, len(changed))

    def update(self, ids: Iterable[str]) -> set[str]:
        """Index these records as they are now. Returns them, and those that their marks name or named."""
        touched = set()
        with self.cache.writing():
            for name, found in _as_stored(self._stores.records, ids):
                key, record = f"record:{name}", found[1] if found else None
                touched |= {name, *self.links.put(name, record)}
                self._refile("records", 1, name, found)
                self.statements.put(key, [_statement(key, *found)] if found else [])
        return touched

    def introduce(self, record: Record, others: list[Record]) -> None:
        """Have records compared that are near in meaning. The rules alone say how they relate."""
        self.cache.run("DELETE FROM near WHERE holder = ?", [record.id])
        self.cache.run_many("INSERT INTO near VALUES (?, ?)", [(record.id, other.id) for other in others])
        self.statements.compare_titles_again([f"record:{record.id}"] * bool(others))

    def alike(self, record: Record) -> list[Record]:
        """By their words alone. These stand in for its relatives while records are still to be compared."""
        wanted = self.texts.wanted(f"{record.summary} {record.details}"[:_LONGEST_QUERY], {})
        found = filter(None, map(self.in_force, self.texts.candidates(wanted, _ALIKE)))
        return [one.value for one in found if isinstance(one.value, Record) and one.id != record.id]

    def update_summaries(self, ids: Iterable[str]) -> None:
        with self.cache.writing():
            for name, found in _as_stored(self._stores.summaries, ids):
                self._refile("summaries", -1, name, found)

    def _refile(self, listing: str, sign: int, name: str, found: tuple[int, Any] | None) -> None:
        for (doc,) in self.cache.run(f"SELECT doc FROM {listing} WHERE id = ?", [name]):
            self.cache.run(f"DELETE FROM {listing} WHERE doc = ?", [doc])
            self.texts.remove(sign * doc)
            for derived in ("sequence", "vectors", "unembedded"):
                self.cache.run(f"DELETE FROM {derived} WHERE doc = ?", [sign * doc])
        if found is None:
            return
        fingerprint, value = found
        document = document_of(value)
        sql = f"INSERT INTO {listing} (id, fingerprint, seen) VALUES (?, ?, ?)"
        self.cache.run(sql, [name, fingerprint, document.updated or 0.0])
        ((doc,),) = self.cache.run("SELECT last_insert_rowid()")
        self.texts.add(sign * doc, document)
        self.cache.run("INSERT INTO unembedded VALUES (?)", [sign * doc])
        if isinstance(value, Record) and value.session_id:
            self.cache.run(
                "INSERT INTO sequence VALUES (?, ?, ?)", [doc, value.session_id, document.created or 0.0]
            )

    def in_force(self, doc: int) -> Document | None:
        value = self.stored(doc)
        superseded = isinstance(value, Record) and self.links.successor_of(value)
        return document_of(value) if value and not superseded else None

    def around(self, doc: int, reach: int) -> dict[int, int]:
        """The records of its session that were made just before and after this one, by their offset."""
        found: dict[int, int] = {}
        for session, created in self.cache.run("SELECT session, created FROM sequence WHERE doc = ?", [doc]):
            for step, side, order in ((-1, "<", "DESC"), (1, ">", "ASC")):
                sql = f"""SELECT doc FROM sequence WHERE session = ? AND (created, doc) {side} (?, ?)
                    ORDER BY created {order}, doc {order} LIMIT ?"""
                rows = self.cache.run(sql, [session, created, doc, reach])
                found |= {step * distance: other for distance, (other,) in enumerate(rows, 1)}
        return found

    def stored(self, doc: int) -> Record | Summary | None:
        """What a row of the text index stands for."""
        listing, table = (
            ("records", self._stores.records) if doc > 0 else ("summaries", self._stores.summaries)
        )
        rows = self.cache.run(f"SELECT id FROM {listing} WHERE doc = ?", [abs(doc)])
        return table.get(rows[0][0]) if rows else None

    def latest(self, before: float = float("inf")) -> Iterator[Record | Summary]:
        """Everything last validated before a time, newest first."""
        sql = """SELECT doc, seen FROM records WHERE seen < ?1 UNION ALL
            SELECT -doc, seen FROM summaries WHERE seen < ?1 ORDER BY seen DESC LIMIT ?2 OFFSET ?3"""
        offset, page = 0, 200
        while rows := self.cache.run(sql, [before, page, offset]):
            yield from filter(None, (self.stored(doc) for doc, _ in rows))
            offset, page = offset + page, page * 4
