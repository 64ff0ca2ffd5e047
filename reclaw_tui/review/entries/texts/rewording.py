"""Among the entries that left a document and those that came, which are rewordings of which.

When in doubt they are not: a rewording shown as a removal costs a key, and a removal shown as a
rewording may cost a fact.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from reclaw_tui.model.entries import Entry, Role
from reclaw_tui.recall.index import fts

Terms = frozenset[str]

# How much two entries must share: where one took the other's very place, under one heading, and anywhere.
_IN_PLACE, _IN_SECTION, _ANYWHERE = 0.15, 0.3, 0.5
# How much of an entry another must hold, to have taken it in.
_ABSORBED = 0.5
# A word that more of the new entries hold does not suggest any of them.
_MOST_HOLDERS = 40
_MOST_WEIGHED = 2000


def _terms(text: str) -> Terms:
    # `64GB` and `64 GB` are the same words, and `2-8` has two.
    return frozenset(fts.terms(re.sub(r"(?<=\d)(?:(?=[A-Za-z]{2,3}\b)|[-–](?=\d))", " ", text[:4000])))


class Rewordings:
    """All go by their places: `paired` and `pairs` give the old for the new, and `merged` the reverse."""

    def __init__(
        self,
        olds: Sequence[Entry],
        news: Sequence[Entry],
        paired: Mapping[int, int],
        left: Sequence[int],
        come: Sequence[int],
    ) -> None:
        self._olds, self._news, self._paired = olds, news, paired
        self._old = {n: _terms(olds[n].text) for n in left if olds[n].role is not Role.GENERATED}
        self._new = {n: _terms(news[n].text) for n in come if news[n].role is not Role.GENERATED}
        self._holders: dict[str, list[int]] = defaultdict(list)
        for place, terms in self._new.items():
            for term in terms:
                self._holders[term].append(place)
        # A sample tells a word's rarity well enough.
        step = len(olds) // _MOST_WEIGHED + 1
        weighed = [
            self._old.get(n) or _terms(one.text)
            for n, one in enumerate(olds)
            if n % step == 0 or n in self._old
        ]
        counts = Counter(term for terms in weighed for term in terms)
        self._weights = {term: math.log(1 + (len(weighed) + 1) / count) for term, count in counts.items()}
        self._rare = math.log(len(weighed) + 2)
        self._replaced = self._replacements()
        self.pairs: dict[int, int] = {}
        self.merged: dict[int, int] = {}
        self._pair()
        self._absorb()

    def _weight(self, terms: Terms) -> float:
        return sum(self._weights.get(term, self._rare) for term in terms)

    def _replacements(self) -> dict[int, int]:
        """Where one entry stands alone between the neighbours that one other had."""
        places = {-1: -1, len(self._olds): len(self._news)} | {old: new for new, old in self._paired.items()}
        return {
            old: above + 1
            for old in self._old
            if (above := places.get(old - 1)) is not None
            and places.get(old + 1) == above + 2
            and above + 1 in self._new
        }

    def _candidates(self, old: int) -> Iterator[int]:
        holders = (self._holders.get(term, ()) for term in self._old[old])
        places = {place for some in holders if len(some) <= _MOST_HOLDERS for place in some}
        role = self._olds[old].role
        for place in sorted(places | {self._replaced[old]} if old in self._replaced else places):
            if (other := self._news[place].role) is role or not (other.is_structure or role.is_structure):
                yield place

    def _is_in_section(self, old: int, new: int) -> bool:
        parent = self._news[new].parent
        return self._olds[old].parent == (None if parent is None else self._paired.get(parent, -1))

    def _pair(self) -> None:
        scored = []
        for old, former in self._old.items():
            for new in self._candidates(old):
                terms, in_section = self._new[new], self._is_in_section(old, new)
                shared, sizes = self._weight(former & terms), (self._weight(former), self._weight(terms))
                # The mean of how alike they are, and how much of the shorter is in the longer.
                score = shared and (shared / sum(sizes) + shared / min(sizes) / 2)
                in_place = self._replaced.get(old) == new
                if score >= (_IN_PLACE if in_place else _IN_SECTION if in_section else _ANYWHERE):
                    scored.append((-(score + in_section), new, old))
        taken = set()
        for _, new, old in sorted(scored):
            if new not in self.pairs and old not in taken:
                self.pairs[new] = old
                taken.add(old)

    def _absorb(self) -> None:
        taken = set(self.pairs.values())
        rest = [old for old in self._old if old not in taken and self._olds[old].role.is_content]
        for old in rest:
            # Only what the entry has gained counts: what it said already explains nothing else's leaving.
            shares = [(self._share(old, new), new) for new in self._candidates(old) if new in self.pairs]
            share, new = max(shares, default=(0.0, 0))
            if share >= _ABSORBED:
                self.merged[old] = new
        homes = {old: new for new, old in self.pairs.items()} | self.merged
        for old in rest:
            is_between = (new := homes.get(old - 1, -1)) == homes.get(old + 1)
            if is_between and old not in self.merged and self._old[old] & self._new[new]:
                self.merged[old] = new

    def _share(self, old: int, new: int) -> float:
        own = self._old[old] - self._old[self.pairs[new]]
        # Its numbers are what it says, and the words that the two had in common are its subject.
        numbers = {term for term in own if term.isdigit()}
        if numbers and numbers <= self._new[new] and own != self._old[old]:
            return 1.0
        return self._weight(own & self._new[new]) / self._weight(own) if own else 0.0
