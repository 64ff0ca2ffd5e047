"""Records filed by subject, so that those about the same thing are found without comparing all pairs."""

import hashlib
from array import array
from collections.abc import Iterable
from functools import lru_cache

from reclaw_tui.model.guard import Guard
from reclaw_tui.model.records import Record
from reclaw_tui.recall.cache import Cache
from reclaw_tui.recall.statements import Statements
from reclaw_tui.signals.claims import claim_of
from reclaw_tui.signals.relation import Relation, Verdict, compare
from reclaw_tui.signals.rivals import MET_PER_KEY
from reclaw_tui.storage.totalreclaw.tables import Records

_claim = lru_cache(maxsize=2048)(claim_of)


def hashed(keys: Iterable[str]) -> list[int]:
    digests = (hashlib.blake2b(key.encode(), digest_size=7).digest() for key in keys)
    return list(dict.fromkeys(map(int.from_bytes, digests)))


def _keys(record: Record) -> tuple[Iterable[str], Iterable[str]]:
    """Those that it is filed under, and those that it seeks. If the rules fail on it, `of` tells."""
    with Guard():
        return _claim(record).keys()
    return (), ()


class Relatives:
    def __init__(self, cache: Cache, records: Records, statements: Statements) -> None:
        self._statements = statements
        self._cache = cache
        self._records = records

    def of(self, record: Record) -> list[tuple[Record, Verdict]]:
        """The accepted records that this one repeats or contradicts."""
        claim = _claim(record)
        verdicts = ((other, compare(claim, _claim(other))) for other in self.near(record))
        return [
            (other, verdict) for other, verdict in verdicts if verdict.relation is not Relation.INDEPENDENT
        ]

    def sought_keys(self, record: Record) -> list[int]:
        """A record filed under one of these can change what `of` gives."""
        return hashed(_keys(record)[1])

    def filed_keys(self, record: Record) -> list[int]:
        return hashed(_keys(record)[0])

    def near(self, record: Record) -> list[Record]:
        """The accepted records on much the same subject, whatever they say."""
        sql = "SELECT id FROM record_keys JOIN records USING (doc) WHERE key = ? ORDER BY doc DESC LIMIT ?"
        ids = [
            name for key in self.sought_keys(record) for (name,) in self._cache.run(sql, [key, MET_PER_KEY])
        ]
        near = (
            "SELECT other FROM near WHERE holder = ?1 UNION SELECT holder FROM near WHERE other = ?1 LIMIT ?2"
        )
        ids += (name for (name,) in self._cache.run(near, [record.id, MET_PER_KEY * 2]))
        return [one for name in dict.fromkeys(ids) if name != record.id and (one := self._records.get(name))]

    def add(self, doc: int, record: Record) -> list[int]:
        """File a record. Returns the keys that it is filed under."""
        self._link(record, set(record.supersedes) - {record.id}, "supersedes")
        self._link(record, set(record.conflicts_with) - {record.id}, "marked")
        self.pair(record)
        keys = self.filed_keys(record)
        self._cache.run_many("INSERT OR IGNORE INTO record_keys VALUES (?, ?)", [(key, doc) for key in keys])
        self._cache.run("UPDATE records SET keys = ? WHERE doc = ?", [array("q", keys).tobytes(), doc])
        return keys

    def introduce(self, record: Record, others: list[Record]) -> None:
        """Compare records that are near in meaning. The rules alone say what they are to one another."""
        self._cache.run("DELETE FROM near WHERE holder = ?", [record.id])
        self._cache.run_many("INSERT INTO near VALUES (?, ?)", [(record.id, other.id) for other in others])
        count = "SELECT count(*) FROM links WHERE holder = ?1 OR other = ?1"
        if others:
            before = self._cache.run(count, [record.id])
            self.pair(record)
            if self._cache.run(count, [record.id]) != before:
                self._cache.announce()

    def pair(self, record: Record) -> None:
        related = []
        with self._statements.guarding(f"record:{record.id}"):
            related = self.of(record)
        for other, verdict in related:
            if verdict.relation is Relation.CONFLICT:
                self._link(record, [other.id], "found")
            else:
                original, copy = sorted((record, other), key=lambda one: (one.created_at, one.id))
                self._link(copy, [original.id], "repeats")

    def _link(self, record: Record, others: Iterable[str], kind: str) -> None:
        if rows := [(record.id, other, kind) for other in others]:
            self._cache.run_many("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", rows)

    def remove(self, doc: int, name: str) -> tuple[list[int], set[str]]:
        """Unfile a record. Returns the keys that it was filed under, and its partners."""
        keys = list(array("q", self._cache.run("SELECT keys FROM records WHERE doc = ?", [doc])[0][0]))
        links = self._cache.run("SELECT holder, other FROM links WHERE holder = ?1 OR other = ?1", [name])
        partners = {partner for link in links for partner in link} - {name}
        self._cache.run_many(
            "DELETE FROM record_keys WHERE key = ? AND doc = ?", [(key, doc) for key in keys]
        )
        # What another record's own fields say about this one stays.
        self._cache.run("DELETE FROM links WHERE holder = ?", [name])
        self._cache.run("DELETE FROM links WHERE other = ? AND kind IN ('found', 'repeats')", [name])
        return keys, partners
