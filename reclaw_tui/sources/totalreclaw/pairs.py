"""Two accepted records that cannot both stand as they are."""

import hashlib
from dataclasses import dataclass

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.items import Item, searchable
from reclaw_tui.model.records import Record
from reclaw_tui.recall.rivals import contents_of, members_of, pair_id, pair_key
from reclaw_tui.review.records import RECORDS
from reclaw_tui.sources.totalreclaw.said import Said
from reclaw_tui.storage.review_state import SettledPair
from reclaw_tui.text.safe import shorten


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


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
        return contents_of(self.older, self.newer)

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
            agent=RECORDS,
            members=(older.id, newer.id),
            text=searchable(pair_id(self.key), older.id, newer.id, newer.text, older.text),
        )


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
