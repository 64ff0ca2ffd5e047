"""Keeping the pairs of records that disagree in the Conflicts pane, each with its merge drafts."""

from collections.abc import Iterator

from reclaw_tui.model.items import Item, Progress
from reclaw_tui.recall.rivals import both_valid, members_of, pair_key
from reclaw_tui.review.queues import Queues
from reclaw_tui.sources.totalreclaw.pairs import Pair
from reclaw_tui.sources.totalreclaw.said import Said
from reclaw_tui.storage.stores import Stores

_AT_ONCE = 50


class Conflicts:
    def __init__(self, stores: Stores, queues: Queues) -> None:
        self._stores = stores
        self._pending, self._links = queues.pending, queues.index.links
        self.said = Said(stores, queues.cache)
        # Pending drafts that merge two things. Those of two records are shown with that pair.
        self.merges: dict[str, Item] = {}
        # By the id of a record, the keys of its pairs.
        self._pairs: dict[str, set[str]] = {}

    def merge_drafts(self, key: str) -> list[Item]:
        """The pending merge drafts of a pair, newest first."""
        drafts = (item for item in self.merges.values() if pair_key(*item.members) == key)
        return sorted(drafts, key=lambda item: (-item.created, item.key))

    def pair(self, key: str) -> Pair | None:
        one, other = map(self._stores.records.get, members_of(key))
        return Pair.of(one, other, self.said) if one and other else None

    def is_paired(self, record_id: str) -> bool:
        return bool(self._pairs.get(record_id))

    def place(self, key: str, item: Item | None) -> bool:
        """Whether it is a merge draft, and so has been dealt with."""
        affected = [old] if (old := self.merges.pop(key, None)) else []
        if item and item.kind == "draft" and len(set(item.members)) == len(item.members) == 2:
            self.merges[key] = item
            affected.append(item)
            if self.pair(pair_key(*item.members)):
                self._pending.drop(key)
            else:
                self._pending.put(item)
        for merge in affected:
            self._place_pair(pair_key(*merge.members))
        return key in self.merges

    def follow(self, ids: set[str] | None) -> Iterator[Progress]:
        for merge in [one for one in self.merges.values() if ids is None or ids.intersection(one.members)]:
            self.place(merge.key, merge)
        known = {key for name in (self._pairs if ids is None else ids) for key in self._pairs.get(name, ())}
        keys = sorted(known | {pair_key(*pair) for pair in self._links.pairs(ids)})
        for done, key in enumerate(keys, 1):
            self._place_pair(key)
            if done % _AT_ONCE == 0:
                yield Progress("Finding conflicts", done, len(keys))

    def _place_pair(self, key: str) -> None:
        members, pair = members_of(key), self.pair(key)
        if pair and (self.merge_drafts(key) or self._is_open(pair, members)):
            self._pending.put(pair.item())
            for name in members:
                self._pairs.setdefault(name, set()).add(key)
        else:
            self._pending.drop(key)
            for name in members:
                self._pairs.get(name, set()).discard(key)

    def _is_open(self, pair: Pair, members: tuple[str, str]) -> bool:
        return not both_valid(self._stores, pair.older, pair.newer) and members in self._links.pairs(
            members[:1]
        )
