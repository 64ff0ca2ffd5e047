"""Records filed by subject, so that those about the same thing are found without comparing all pairs."""

import hashlib
from array import array
from collections.abc import Iterable
from functools import lru_cache

from reclaw_tui.model.records import Record
from reclaw_tui.recall.cache import Cache
from reclaw_tui.signals.claims import Claim, claim_of
from reclaw_tui.signals.relation import Relation, Verdict, compare
from reclaw_tui.stores.totalreclaw.tables import Records

# Under one key a record meets only the latest few. A crowd then costs linear time, and settling
# one of its pairs brings up the next.
_MET_PER_KEY = 6

_claim = lru_cache(maxsize=2048)(claim_of)


def hashed(keys: Iterable[str]) -> list[int]:
    digests = (hashlib.blake2b(key.encode(), digest_size=7).digest() for key in keys)
    return list(dict.fromkeys(map(int.from_bytes, digests)))


class Relatives:
    def __init__(self, cache: Cache, records: Records) -> None:
        self._cache = cache
        self._records = records

    def of(self, record: Record) -> list[tuple[Record, Verdict]]:
        """The accepted records that this one repeats or contradicts."""
        claim = _claim(record)
        verdicts = ((other, compare(claim, _claim(other))) for other in self._candidates(claim, record.id))
        return [
            (other, verdict) for other, verdict in verdicts if verdict.relation is not Relation.INDEPENDENT
        ]

    def near(self, record: Record) -> list[Record]:
        """The accepted records on much the same subject, whatever they say."""
        return self._candidates(_claim(record), record.id)

    def sought_keys(self, record: Record) -> list[int]:
        """A record filed under one of these can change what `of` gives."""
        return hashed(_claim(record).keys()[1])

    def _candidates(self, claim: Claim, own_id: str) -> list[Record]:
        sql = "SELECT id FROM record_keys JOIN records USING (doc) WHERE key = ? ORDER BY doc DESC LIMIT ?"
        ids = (
            name for key in hashed(claim.keys()[1]) for (name,) in self._cache.run(sql, [key, _MET_PER_KEY])
        )
        return [
            record for name in dict.fromkeys(ids) if name != own_id and (record := self._records.get(name))
        ]

    def linked(self, ids: Iterable[str] | None = None) -> set[tuple[str, str]]:
        """The pairs of accepted records that conflict, or that the plugin has marked."""
        sql = "SELECT holder, other FROM links JOIN records ON id = other AND kind != 'repeats'"
        if ids is None:
            rows = self._cache.run(sql)
        else:
            rows = [
                row
                for name in ids
                for row in self._cache.run(f"{sql} WHERE holder = ?1 OR other = ?1", [name])
            ]
        return {(min(pair), max(pair)) for pair in rows}

    def add(self, doc: int, record: Record) -> list[int]:
        """File a record. Returns the keys that it is filed under."""
        self._link(record, set(record.supersedes) - {record.id}, "supersedes")
        self._link(record, set(record.conflicts_with) - {record.id}, "marked")
        self.pair(record)
        keys = hashed(_claim(record).keys()[0])
        self._cache.run_many("INSERT OR IGNORE INTO record_keys VALUES (?, ?)", [(key, doc) for key in keys])
        self._cache.run("UPDATE records SET keys = ? WHERE doc = ?", [array("q", keys).tobytes(), doc])
        return keys

    def pair(self, record: Record) -> None:
        for other, verdict in self.of(record):
            if verdict.relation is Relation.CONFLICT:
                self._link(record, [other.id], "found")
            else:
                original, copy = sorted((record, other), key=lambda one: (one.created_at, one.id))
                self._link(copy, [original.id], "repeats")

    def repeats(self) -> dict[str, str]:
        """Each accepted record that says what an earlier one does, with that one."""
        return dict(self._cache.run("SELECT holder, other FROM links WHERE kind = 'repeats'"))

    def original_of(self, name: str) -> Record | None:
        rows = self._cache.run("SELECT other FROM links WHERE holder = ? AND kind = 'repeats'", [name])
        return next(filter(None, (self._records.get(other) for (other,) in rows)), None)

    def successor_of(self, record: Record) -> Record | None:
        """The record that superseded this one. If each has superseded the other, the later verdict stands."""
        rows = self._cache.run(
            "SELECT holder FROM links WHERE other = ? AND kind = 'supersedes'", [record.id]
        )
        for winner in filter(None, (self._records.get(holder) for (holder,) in rows)):
            if winner.id not in record.supersedes or (winner.last_seen, winner.id) > (
                record.last_seen,
                record.id,
            ):
                return winner
        return None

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
