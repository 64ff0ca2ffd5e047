"""Remnic's active memories, procedures and patterns, in every namespace."""

import heapq
from collections.abc import Iterator

from reclaw_tui.model.items import MEMORY, Item
from reclaw_tui.recall.fts import terms, whole, words
from reclaw_tui.review.entries.old_source import Hit, Source
from reclaw_tui.review.pending_items import newest_first

_MOST_READ = 300


def _start(word: str, term: str) -> str:
    """What every form of a word starts with. The stem of "policies" is "polici", which "policy" lacks."""
    if not word.isascii():
        # A stem has lost its accents, and the text has not.
        return "" if term not in word else term
    return term[:-1] if len(term) > 3 and term.isalpha() else term


class RemnicSource(Source):
    """The item cache has a row for each file already, so this keeps no index of its own."""

    name = "remnic"
    _revision = -1
    _rows: tuple[Item, ...] = ()

    def _active(self) -> tuple[Item, ...]:
        if self._revision != self.queues.revision:
            self._rows = tuple(self._with_status("active"))
            self._revision = self.queues.revision
        return self._rows

    def archived(self) -> list[Item]:
        """What has left the agent's recall, and can be restored."""
        return self._with_status("forgotten", "archived")

    def _with_status(self, *statuses: str) -> list[Item]:
        rows = (item for pane in (MEMORY, "procedures") for item in self.queues.item_cache.decided(pane))
        own = (item for item in rows if item.status in statuses and self._is_own(item.key))
        return sorted((item._replace(pane=MEMORY) for item in own), key=newest_first)

    def _is_own(self, key: str) -> bool:
        return key.startswith(self.stores.memories.key(""))

    def search(self, query: str, limit: int, channel: str = "") -> list[Hit]:
        # Remnic does not record where a memory was said.
        items = () if channel else self._active()
        if not query.strip():
            return [Hit(item, 0.0, item.title) for item in items[:limit]]
        # Stemming every memory would take a second, so they are first sifted by the starts of the words.
        clues = {term: _start(word, term) for word in words(query) for term in whole(word)}
        sifted = ((sum(clue in item.text for clue in clues.values()), item) for item in items)
        likely = heapq.nlargest(max(limit, _MOST_READ), sifted, key=lambda pair: pair[0])
        shares = (
            (len(clues.keys() & terms(item.text)) / len(clues), item) for count, item in likely if count
        )
        best = sorted(shares, key=lambda pair: -pair[0])[:limit]
        return [Hit(item, share, item.title) for share, item in best if share]

    def everything(self) -> Iterator[tuple[Item, str]]:
        for item in self._active():
            for stored in self.stores.memories.readable([item.path]):
                yield item, stored.value.stored_text

    def get(self, key: str) -> Item | None:
        item = self.queues.item_cache.get(key) if self._is_own(key) else None
        return item._replace(pane=MEMORY) if item and item.status == "active" else item

    def close(self) -> None:
        self._revision, self._rows = -1, ()
