"""Among the entries that left a document and those that came, which are rewordings of which.

When in doubt they are not: a rewording shown as a removal costs a key, and a removal shown as a
rewording may cost a fact.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from reclaw_tui.model.entries import Entry, Role
from reclaw_tui.recall import fts
from reclaw_tui.review.entries.known import Known

Terms = frozenset[str]

# How much two entries must share: where one took the other's very place, under one heading, and anywhere.
_IN_PLACE, _IN_SECTION, _ANYWHERE = 0.15, 0.3, 0.5
# How much of an entry another must hold, to have taken it in.
_ABSORBED = 0.5
# A word that more of the new entries hold does not suggest any of them.
_MOST_HOLDERS = 40


def _terms(text: str) -> Terms:
    # `64GB` and `64 GB` are the same words, and `2-8` has two.
    return frozenset(fts.terms(re.sub(r"(?<=\d)(?:(?=[A-Za-z]{2,3}\b)|[-–](?=\d))", " ", text[:4000])))


class Rewordings:
    def __init__(
        self,
        known: Mapping[str, Known],
        entries: Sequence[Entry],
        paired: Mapping[int, str],
        left: Sequence[Known],
        come: Sequence[int],
    ) -> None:
        self._entries, self._paired = entries, paired
        self._left = {one.id: one for one in left if one.role is not Role.GENERATED}
        self._old = {name: _terms(one.text) for name, one in self._left.items()}
        self._new = {n: _terms(entries[n].text) for n in come if entries[n].role is not Role.GENERATED}
        self._holders: dict[str, list[int]] = defaultdict(list)
        for place, terms in self._new.items():
            for term in terms:
                self._holders[term].append(place)
        present = [one for one in known.values() if one.present or one.id in self._left]
        counts = Counter(term for one in present for term in self._old.get(one.id) or _terms(one.text))
        self._weights = {term: math.log(1 + (len(present) + 1) / count) for term, count in counts.items()}
        self._rare = math.log(len(present) + 2)
        self._order = [one.id for one in present]
        self._replaced = self._replacements()
        self.pairs: dict[int, str] = {}
        self.merged: dict[str, int] = {}
        self._pair()
        self._absorb()

    def _weight(self, terms: Terms) -> float:
        return sum(self._weights.get(term, self._rare) for term in terms)

    def _replacements(self) -> dict[str, int]:
        """Where one entry stands alone between the neighbours that one other had."""
        places = {name: place for place, name in self._paired.items()}
        bounds = [-1, *map(places.get, self._order), len(self._entries)]
        return {
            name: above + 1
            for name, above, below in zip(self._order, bounds, bounds[2:], strict=False)
            if name in self._old and above is not None and below == above + 2 and above + 1 in self._new
        }

    def _candidates(self, name: str) -> Iterator[int]:
        holders = (self._holders.get(term, ()) for term in self._old[name])
        places = {place for some in holders if len(some) <= _MOST_HOLDERS for place in some}
        role = self._left[name].role
        for place in sorted(places | {self._replaced[name]} if name in self._replaced else places):
            if (other := self._entries[place].role) is role or (other.is_content and role.is_content):
                yield place

    def _is_in_section(self, name: str, place: int) -> bool:
        parent = self._entries[place].parent
        return self._left[name].parent == ("" if parent is None else self._paired.get(parent))

    def _pair(self) -> None:
        scored = []
        for name, old in self._old.items():
            for place in self._candidates(name):
                new, in_section = self._new[place], self._is_in_section(name, place)
                shared, sizes = self._weight(old & new), (self._weight(old), self._weight(new))
                # The mean of how alike they are, and how much of the shorter is in the longer.
                score = shared and (shared / sum(sizes) + shared / min(sizes) / 2)
                least = (
                    _IN_PLACE
                    if self._replaced.get(name) == place
                    else _IN_SECTION
                    if in_section
                    else _ANYWHERE
                )
                if score >= least:
                    scored.append((-(score + in_section), place, name))
        taken = set()
        for _, place, name in sorted(scored):
            if place not in self.pairs and name not in taken:
                self.pairs[place] = name
                taken.add(name)

    def _absorb(self) -> None:
        taken = set(self.pairs.values())
        rest = [name for name in self._old if name not in taken and self._left[name].role.is_content]
        for name in rest:
            # Only what the entry has gained counts: what it said already explains nothing else's leaving.
            shares = [
                (self._share(name, place), place) for place in self._candidates(name) if place in self.pairs
            ]
            share, place = max(shares, default=(0.0, 0))
            if share >= _ABSORBED:
                self.merged[name] = place
        homes = {name: place for place, name in self.pairs.items()} | self.merged
        for above, name, below in zip(self._order, self._order[1:], self._order[2:], strict=False):
            between = (place := homes.get(above, -1)) == homes.get(below)
            if between and name in rest and name not in self.merged and self._old[name] & self._new[place]:
                self.merged[name] = place

    def _share(self, name: str, place: int) -> float:
        own = self._old[name] - self._old[self.pairs[place]]
        # Its numbers are what it says, and the words that the two had in common are its subject.
        numbers = {term for term in own if term.isdigit()}
        if numbers and numbers <= self._new[place] and own != self._old[name]:
            return 1.0
        return self._weight(own & self._new[place]) / self._weight(own) if own else 0.0
