"""Two accepted records that cannot both stand as they are."""

import hashlib
from dataclasses import dataclass

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.items import Item, searchable
from reclaw_tui.model.records import Record
from reclaw_tui.recall.links import Links
from reclaw_tui.sources.totalreclaw.said import Said
from reclaw_tui.storage.review_state import SettledPair
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.safe import shorten

BOTH_VALID = "both-valid"
_APART = "\x1e"


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _contents(*records: Record) -> str:
    """What they say, apart from their marks and times. It is stored, so it must not change."""
    texts = sorted((r.id, r.category, r.summary, r.details, *r.commands) for r in records)
    return hashlib.sha256("\0".join(part for text in texts for part in text).encode()).hexdigest()[:16]


def pair_key(first: str, second: str) -> str:
    return f"pair:{min(first, second)}{_APART}{max(first, second)}"


def members_of(key: str) -> tuple[str, str]:
    first, _, second = key.removeprefix("pair:").partition(_APART)
    return first, second


def pair_id(key: str) -> str:
    return "conflict_" + hashlib.sha256(key.encode()).hexdigest()[:12]


@dataclass(frozen=True, slots=True)
class Pair:
    older: Record
    newer: Record
    older_said: float
    newer_said: float

    @classmethod
    def of(cls, first: Record, second: Record, said: Said) -> "Pair":
        times = {record.id: said.of(record) for record in (first, second)}
        older, newer = sorted((first, second), key=lambda r: (times[r.id], r.last_seen, r.id))
        return cls(older, newer, times[older.id], times[newer.id])

    @property
    def key(self) -> str:
        return pair_key(self.older.id, self.newer.id)

    @property
    def title(self) -> str:
        return shorten(self.newer.summary or self.newer.details, 200)

    @property
    def version(self) -> str:
        return _digest(self.older, self.newer)

    @property
    def contents(self) -> str:
        return _contents(self.older, self.newer)

    def item(self, status: str = "pending") -> Item:
        older, newer = self.older, self.newer
        return Item(
            key=self.key,
            id=pair_id(self.key),
            kind="pair",
            pane="conflicts",
            title=self.title,
            status=status,
            created=max(older.last_seen, newer.last_seen),
            version=self.version,
            category=newer.category,
            source=newer.source,
            members=(older.id, newer.id),
            text=searchable(pair_id(self.key), older.id, newer.id, newer.text, older.text),
        )


def stored_pair(stores: Stores, said: Said, first: str, second: str) -> Pair | None:
    one, other = stores.records.get(first), stores.records.get(second)
    return Pair.of(one, other, said) if one and other else None


def both_valid(stores: Stores, pair: Pair) -> bool:
    return _both_valid(stores, pair.older, pair.newer)


def _both_valid(stores: Stores, one: Record, other: Record) -> bool:
    settled = stores.review_state.settled_pair(pair_key(one.id, other.id))
    return settled is not None and settled.outcome == BOTH_VALID and settled.contents == _contents(one, other)


def rivals(stores: Stores, links: Links, record_id: str) -> list[Record]:
    """The records that this one is paired with in the Conflicts pane, deferred or not."""
    pairs = (map(stores.records.get, members) for members in sorted(links.pairs([record_id])))
    return [
        other if one.id == record_id else one
        for one, other in pairs
        if one and other and not _both_valid(stores, one, other)
    ]


def settled_item(settled: SettledPair) -> Item:
    members = members_of(settled.item)
    return Item(
        key=settled.item,
        id=pair_id(settled.item),
        kind="pair",
        pane="conflicts",
        title=settled.title,
        status=settled.outcome,
        created=parse_time(settled.at) or 0.0,
        members=members,
        text=searchable(pair_id(settled.item), *members, settled.title),
    )
