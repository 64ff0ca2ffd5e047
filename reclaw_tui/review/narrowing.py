"""Filtering by words as they are typed: each letter searches only what the last one left."""

from reclaw_tui.model.items import Item


def _implies(words: tuple[str, ...], earlier: tuple[str, ...]) -> bool:
    return all(any(part in word for word in words) for part in earlier)


class Narrowing:
    def __init__(self) -> None:
        self._version: object = None
        # Each narrower than the one before it.
        self._found: list[tuple[tuple[str, ...], list[Item]]] = []

    def matching(self, rows: list[Item], version: object, words: tuple[str, ...]) -> list[Item]:
        """`version` changes whenever the rows do. The list that is given back must not be changed."""
        if version != self._version:
            self._version, self._found = version, [((), rows)]
        while not _implies(words, self._found[-1][0]):
            self._found.pop()
        earlier, found = self._found[-1]
        if words != earlier:
            for word in set(words).difference(earlier):
                found = [item for item in found if word in item.text]
            self._found.append((words, found))
        return found
