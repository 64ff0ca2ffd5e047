"""The undecided items of every pane, kept in order so that one change costs the same at any size."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from reclaw_tui.model.clock import now
from reclaw_tui.model.items import DEFERRED, WAITING_PANES, Item


def newest_first(item: Item) -> tuple[float, bool, str, int, str]:
    """What one write changed is in the order of its file, with what was lost on top."""
    return -item.created, item.change != "removed", item.source if item.line else "", item.line, item.key


def _best_first(item: Item) -> tuple[float, float, str]:
    """Among equals the oldest leads, so that a group's row stays put while copies arrive."""
    return -item.worth, item.created, item.key


def _remove(items: list[Item], item: Item, order: Callable[[Item], Any]) -> None:
    del items[bisect_left(items, order(item), key=order)]


class PendingItems:
    def __init__(self) -> None:
        # Goes up whenever a list changes.
        self.revision = 0
        self._items: dict[str, Item] = {}
        # A group of copies has one row: its best member, with their count.
        self._rows: dict[str, list[Item]] = {pane: [] for pane in WAITING_PANES}
        self._groups: dict[str, list[Item]] = {}
        self._hidden: set[str] = set()
        # By pane, of what waits and of what is deferred; and by file, of the changes that wait.
        self.counts, self.deferred_counts = Counter[str](), Counter[str]()
        self.files = Counter[tuple[str, str]]()
        self._deferrals: dict[str, float] = {}

    def waiting(self, pane: str) -> list[Item]:
        return self._rows[pane]

    def unfolded(self, pane: str) -> list[Item]:
        return sorted((member for row in self._rows[pane] for member in self.group_of(row)), key=newest_first)

    def group(self, group_key: str) -> list[Item]:
        """The best first."""
        return list(self._groups.get(group_key, ()))

    def group_of(self, row: Item) -> list[Item]:
        if row.branch:
            return list(row.branch.items)
        return self.group(row.group_key) if row.copies else [row]

    def leader(self, item: Item) -> Item | None:
        """The best of the item's group, if it is in one with others."""
        members = self._groups.get(item.group_key, ())
        return members[0] if len(members) > 1 and item.key not in self._hidden else None

    def deferred(self, pane: str) -> list[Item]:
        hidden = (self._items[key] for key in self._hidden)
        return [item._replace(status=DEFERRED) for item in hidden if item.pane == pane]

    def due(self, key: str) -> float | None:
        return self._deferrals[self._items[key].deferral] if key in self._hidden else None

    def get(self, key: str) -> Item | None:
        item = self._items.get(key)
        return item._replace(status=DEFERRED) if item and key in self._hidden else item

    def every(self) -> Iterable[Item]:
        """With those that are deferred."""
        return self._items.values()

    def keys(self) -> list[str]:
        return list(self._items)

    def stating(self, digests: set[str]) -> list[Item]:
        items = self._items.values() if digests else ()
        return [item for item in items if item.statements and not digests.isdisjoint(item.statements.split())]

    def put(self, item: Item) -> None:
        hidden = self._is_deferred(item.deferral)
        if self._items.get(item.key) == item and hidden == (item.key in self._hidden):
            return
        self.drop(item.key)
        self._items[item.key] = item
        if hidden:
            self._hide(item)
        else:
            self._count(item, 1)
            self._regroup(item, lambda members: insort(members, item, key=_best_first))
        self.revision += 1

    def put_all(self, items: Iterable[Item]) -> None:
        """Like `put`, but filling empty panes sorts only once."""
        items = list(items)
        panes = {item.pane for item in items}
        if any(self._rows[pane] for pane in panes) or any(item.key in self._items for item in items):
            for item in items:
                self.put(item)
            return
        for item in items:
            self._items[item.key] = item
            if self._is_deferred(item.deferral):
                self._hide(item)
            else:
                self._count(item, 1)
                self._groups.setdefault(item.group_key or item.key, []).append(item)
        for members in self._groups.values() if items else ():
            if members[0].pane in panes:
                members.sort(key=_best_first)
                self._rows[members[0].pane].append(_row(members))
        for pane in panes:
            self._rows[pane].sort(key=newest_first)
            self.revision += 1

    def drop(self, key: str) -> None:
        if (item := self._items.pop(key, None)) is None:
            return
        if key in self._hidden:
            self._hidden.remove(key)
            self.deferred_counts[item.pane] -= 1
        else:
            self._count(item, -1)
            self._regroup(item, lambda members: _remove(members, item, _best_first))
        self.revision += 1

    def _count(self, item: Item, step: int) -> None:
        self.counts[item.pane] += step
        for file in item.files:
            self.files[file] += step
            if not self.files[file]:
                del self.files[file]

    def _hide(self, item: Item) -> None:
        self._hidden.add(item.key)
        self.deferred_counts[item.pane] += 1

    def _regroup(self, item: Item, change: Callable[[list[Item]], None]) -> None:
        name, rows = item.group_key or item.key, self._rows[item.pane]
        members = self._groups.setdefault(name, [])
        if members:
            _remove(rows, members[0], newest_first)
        change(members)
        if members:
            insort(rows, _row(members), key=newest_first)
        else:
            del self._groups[name]

    def set_deferrals(self, deferrals: dict[str, float]) -> None:
        old, self._deferrals = self._deferrals, deferrals
        self._place_again(old.keys() | deferrals.keys())

    def set_deferral(self, key: str, until: float) -> None:
        self._deferrals[key] = until
        self._place_again([key])

    def wake(self) -> None:
        """Bring back what has fallen due."""
        moment = now()
        self._place_again([key for key in self._hidden if (self.due(key) or 0.0) <= moment])

    def _is_deferred(self, key: str) -> bool:
        return key in self._deferrals and self._deferrals[key] > now()

    def _place_again(self, keys: Iterable[str]) -> None:
        for key in keys:
            if item := self._items.get(key) or self._items.get(key.rpartition("@")[0]):
                self.put(item)


def _row(members: list[Item]) -> Item:
    return members[0]._replace(copies=len(members) - 1) if len(members) > 1 else members[0]
