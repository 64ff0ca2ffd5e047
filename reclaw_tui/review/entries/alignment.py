"""Telling which of a document's entries are which of those that it had before."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from reclaw_tui.model.entries import Entry, Role
from reclaw_tui.review.entries.known import Known, Words, subject_of
from reclaw_tui.review.entries.rewording import Rewordings
from reclaw_tui.text.union import wording_of

T = TypeVar("T")
U = TypeVar("U")
# The wordings of the entries above and below.
Neighbours = tuple[str | None, str | None]


class Alignment:
    def __init__(self, known: dict[str, Known], entries: Sequence[Entry], words: Words) -> None:
        self._known = known
        self._entries = entries
        self._old = {name: wording_of(one.text) for name, one in known.items()}
        self._new = [wording_of(entry.text) for entry in entries]
        # By the place of a new entry, the id of the known one that it is.
        self.ids: dict[int, str] = {}
        # By the id of an entry that is gone, the place of the one that has taken in its words.
        self.merged: dict[str, int] = {}
        self._match(words)

    def _match(self, words: Words) -> None:
        """The surest signs come first."""
        old, new = self._old, self._new
        old_subjects = {
            parent: tuple(old[one.id] for one in subject_of(parent, self._known))
            for parent in {one.parent for one in self._known.values()}
        }
        new_subjects: dict[int | None, tuple[str, ...]] = {None: ()}
        for place, entry in enumerate(self._entries):
            new_subjects[place] = (*new_subjects[entry.parent], new[place])

        def in_place(candidates: Iterable[Known]) -> None:
            keyed = (((old_subjects[one.parent], old[one.id]), one) for one in candidates)
            self._pair_equal(keyed, lambda place: (new_subjects[self._entries[place].parent], new[place]))

        def formerly(one: Known) -> list[str]:
            texts = (*([one.reviewed.lines] if one.reviewed else []), *reversed(one.earlier))
            return list(dict.fromkeys(wording_of(words(lines)) for lines in texts))

        in_place(one for one in self._known.values() if not one.gone)
        # Our own edit, or its undo.
        self._pair_equal(((text, one) for one in self._left() for text in formerly(one)), new.__getitem__)
        self._pair_equal(((old[one.id], one) for one in self._left()), new.__getitem__)
        in_place(one for one in self._left(gone=True))
        self._pair_parents()
        if (places := self._unpaired()) and (
            left := [one for one in self._left() if one.present or one.missed]
        ):
            rewordings = Rewordings(self._known, self._entries, self.ids, left, places)
            self.ids |= rewordings.pairs
            self.merged = rewordings.merged
            self._pair_parents()

    def _left(self, gone: bool = False) -> list[Known]:
        taken = set(self.ids.values())
        return [one for one in self._known.values() if one.id not in taken and one.gone == gone]

    def _unpaired(self) -> list[int]:
        return [place for place in range(len(self._entries)) if place not in self.ids]

    def _pair_equal(self, old: Iterable[tuple[Hashable, Known]], key_of: Callable[[int], Hashable]) -> None:
        places: dict[Hashable, list[int]] = defaultdict(list)
        for place in self._unpaired():
            places[key_of(place), self._entries[place].role is Role.HEADING].append(place)
        candidates: dict[Hashable, list[Known]] = defaultdict(list)
        for key, one in old if places else ():
            candidates[key, one.role is Role.HEADING].append(one)
        taken: set[str] = set()
        around = self._old_neighbours() if places else {}
        for key, ones in candidates.items():
            ones, equal = [one for one in ones if one.id not in taken], places.get(key, [])
            # What is in the file goes before what may have come back to it.
            spare = len(equal) - sum(one.present for one in ones)
            returning = {one.id for one in [one for one in ones if not one.present][: max(spare, 0)]}
            ones = [one for one in ones if one.present or one.id in returning]
            olds = [(one.id, around.get(one.id, (None, None))) for one in ones]
            news = [(place, self._new_neighbours(place)) for place in equal]
            pairs = (
                _in_order(news, olds) if len(news) <= len(olds) else [p[::-1] for p in _in_order(olds, news)]
            )
            self.ids.update(pairs)
            taken.update(name for _, name in pairs)

    def _old_neighbours(self) -> dict[str, Neighbours]:
        names = [name for name, one in self._known.items() if one.present and not one.gone]
        texts = [None, *map(self._old.__getitem__, names), None]
        return {name: (texts[n], texts[n + 2]) for n, name in enumerate(names)}

    def _new_neighbours(self, place: int) -> Neighbours:
        new = self._new
        return new[place - 1] if place else None, new[place + 1] if place + 1 < len(new) else None

    def _pair_parents(self) -> None:
        """A heading, or a table's header, is known by what is under it."""
        while True:
            left = {one.id: one for one in self._left() if not one.role.is_content}
            votes = Counter(
                (parent, self._known[name].parent)
                for place, name in self.ids.items()
                if (parent := self._entries[place].parent) is not None
                and parent not in self.ids
                and (former := left.get(self._known[name].parent))
                and former.role is self._entries[parent].role
            )
            if not votes:
                return
            for (place, name), _ in votes.most_common():
                if place not in self.ids and name in left:
                    del left[name]
                    self.ids[place] = name


def _in_order(
    fewer: Sequence[tuple[T, Neighbours]], more: Sequence[tuple[U, Neighbours]]
) -> list[tuple[T, U]]:
    """Among equal lines, those that have the same neighbours are the same; and otherwise the first are."""
    pairs, start, spare = [], 0, len(more) - len(fewer)
    for one, own in fewer:
        reach = range(start, start + spare + 1)
        alike = (
            n for side in (0, 1) for n in reach if own[side] is not None and more[n][1][side] == own[side]
        )
        chosen = next(alike, start)
        pairs.append((one, more[chosen][0]))
        spare, start = spare - (chosen - start), chosen + 1
    return pairs
