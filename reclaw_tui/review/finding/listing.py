"""Items that a source holds in memory: searching them, and how they relate."""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from heapq import nlargest

from reclaw_tui.model.items import Item
from reclaw_tui.recall.index import fts
from reclaw_tui.text.safe import well_formed
from reclaw_tui.text.union import wording_of


class Listed:
    """One item. Making its row may be slow, so it is first sifted by its `raw` text."""

    def __init__(
        self,
        id: str,
        created: float,
        raw: str,
        load: Callable[[], tuple[Item, str]],
        scope: str | None = None,
    ) -> None:
        self.id, self.created, self._raw, self._load = id, created, raw, load
        # Items of one scope can repeat and contradict each other. With None it is not compared.
        self.scope = scope

    @classmethod
    def of(cls, item: Item, text: str, scope: str | None = None) -> "Listed":
        return cls(item.id, item.created, text, lambda: (item, text), scope)

    @cached_property
    def _loaded(self) -> tuple[Item, str]:
        return self._load()

    @property
    def item(self) -> Item:
        return self._loaded[0]

    @property
    def text(self) -> str:
        return self._loaded[1]

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(fts.terms(self.text))

    @property
    def folded(self) -> str:
        """With and without its accents, since the terms of some scripts keep them."""
        if (text := self._raw.casefold()).isascii():
            return text
        return text + "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


class Listing:
    def __init__(self, rows: Iterable[Listed] = ()) -> None:
        # The newest first; and of those that are as new, the last that was stored.
        self.rows = sorted(rows, key=lambda row: row.created)[::-1]

    @cached_property
    def by_id(self) -> dict[str, Listed]:
        return {row.id: row for row in self.rows}

    def starting_with(self, prefix: str) -> list[Listed]:
        if whole := self.by_id.get(prefix):
            return [whole]
        return [self.by_id[name] for name in sorted(n for n in self.by_id if n.startswith(prefix))[:10]]

    def search(self, query: str, limit: int) -> list[tuple[Listed, float]]:
        """With the share of the query that each answers. Among equals, rarer words and then newer lead."""
        if not query.strip():
            return [(row, 0.0) for row in self.rows[:limit]]
        terms = fts.sought(well_formed(query))
        # The stem of "policies" is "polici", which "policy" lacks.
        starts = [term[:-1] if len(term) > 3 and term.isalpha() else term for term in terms]
        texts = ((row, row.folded) for row in self.rows)
        sifted = [(row, held) for row, text in texts if (held := [one for one in starts if one in text])]
        spread = Counter(start for _, held in sifted for start in held)
        sifted.sort(key=lambda pair: (-len(pair[1]), math.prod(spread[start] for start in pair[1])))
        found: list[tuple[Listed, int]] = []
        by_share: Counter[int] = Counter()
        for row, held in sifted:
            # None of the rest can answer more terms than this one holds.
            if sum(count for share, count in by_share.items() if share >= len(held)) >= limit:
                break
            if share := len(terms & row.terms):
                found.append((row, share))
                by_share[share] += 1
        return [(row, share / len(terms)) for row, share in nlargest(limit, found, key=lambda pair: pair[1])]

    @cached_property
    def compared(self) -> list[Listed]:
        """The oldest first."""
        return [row for row in reversed(self.rows) if row.scope is not None and wording_of(row.text)]

    @cached_property
    def originals(self) -> dict[str, Listed]:
        """For each item that repeats an earlier one, by id, the first."""
        first: dict[object, Listed] = {}
        pairs = ((row, first.setdefault((row.scope, wording_of(row.text)), row)) for row in self.compared)
        return {row.id: original for row, original in pairs if original is not row}

    @cached_property
    def _verdicts(self) -> tuple[dict[int, int], dict[int, str]]:
        from reclaw_tui.signals.pairs.rivals import rivals_among

        return rivals_among([row.text for row in self.compared])

    @cached_property
    def rivals(self) -> dict[str, Listed]:
        """For each item that contradicts another, by id, that other."""
        rows, found = self.compared, self._verdicts[0]
        return {
            rows[one].id: rows[other] for one, other in found.items() if rows[one].scope == rows[other].scope
        }

    @cached_property
    def failures(self) -> dict[str, str]:
        """For each item that could not be compared, by id, the reason."""
        return {self.compared[one].id: reason for one, reason in self._verdicts[1].items()}
