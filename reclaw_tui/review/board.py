"""The undecided items of every pane, kept in order so that one change costs the same at any size."""

from bisect import bisect_left, insort
from collections.abc import Iterable

from reclaw_tui.model.clock import now
from reclaw_tui.model.items import DEFERRED, QUEUES, Item


def newest_first(item: Item) -> tuple[float, str]:
    return -item.created, item.key


class Board:
    def __init__(self) -> None:
        # Goes up whenever a list changes.
        self.revision = 0
        self._items: dict[str, Item] = {}
        self._waiting: dict[str, list[Item]] = {pane: [] for pane in QUEUES}
        self._hidden: set[str] = set()
        self._deferrals: dict[str, float] = {}

    def waiting(self, pane: str) -> list[Item]:
        return self._waiting[pane]

    def deferred(self, pane: str) -> list[Item]:
        hidden = (self._items[key] for key in self._hidden)
        return [item._replace(status=DEFERRED) for item in hidden if item.pane == pane]

    def due(self, key: str) -> float | None:
        return self._deferrals[key] if key in self._hidden else None

    def get(self, key: str) -> Item | None:
        item = self._items.get(key)
        return item._replace(status=DEFERRED) if item and key in self._hidden else item

    def keys(self) -> list[str]:
        return list(self._items)

    def put(self, item: Item) -> None:
        hidden = self._is_deferred(item.key)
        if self._items.get(item.key) == item and hidden == (item.key in self._hidden):
            return
        self.drop(item.key)
        self._items[item.key] = item
        if hidden:
            self._hidden.add(item.key)
        else:
            insort(self._waiting[item.pane], item, key=newest_first)
        self.revision += 1

    def put_all(self, items: Iterable[Item]) -> None:
        """Like `put`, but sorting the new ones once."""
        new = []
        for item in items:
            if item.key in self._items or item.key in self._deferrals:
                self.put(item)
            else:
                new.append(item)
        for item in new:
            self._items[item.key] = item
            self._waiting[item.pane].append(item)
        for pane in {item.pane for item in new}:
            self._waiting[pane].sort(key=newest_first)
            self.revision += 1

    def drop(self, key: str) -> None:
        if (item := self._items.pop(key, None)) is None:
            return
        if key in self._hidden:
            self._hidden.remove(key)
        else:
            rows = self._waiting[item.pane]
            del rows[bisect_left(rows, newest_first(item), key=newest_first)]
        self.revision += 1

    def set_deferrals(self, deferrals: dict[str, float]) -> None:
        old, self._deferrals = self._deferrals, deferrals
        self._place_again(old.keys() | deferrals.keys())

    def set_deferral(self, key: str, until: float) -> None:
        self._deferrals[key] = until
        self._place_again([key])

    def wake(self) -> None:
        """Bring back what has fallen due."""
        moment = now()
        self._place_again([key for key in self._hidden if self._deferrals[key] <= moment])

    def _is_deferred(self, key: str) -> bool:
        return key in self._deferrals and self._deferrals[key] > now()

    def _place_again(self, keys: Iterable[str]) -> None:
        for key in keys:
            if item := self._items.get(key):
                self.put(item)
