"""What differs between two texts of a file, as changes that can be taken from either into the other.

The difference itself is exact, and is between blocks. Which of those make up one change is only a way of
showing and choosing them, so a wrong guess there loses nothing.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from reclaw_tui.model.entries import Role
from reclaw_tui.model.items import ADDED, EDITED, MOVED, REMOVED
from reclaw_tui.review.entries.texts.alignment import matched
from reclaw_tui.review.entries.texts.form import Form, Piece, piece_from, piece_of
from reclaw_tui.review.entries.texts.parsed import Parsed
from reclaw_tui.text.diff import between, common

OLD, NEW = 0, 1
_NUMBER = re.compile(r"\A(\s*)\d+(?=[.)] )")

# The place of a block in the old text and in the new. One that differs is in only one of them.
Slot = tuple[int | None, int | None]


@dataclass(eq=False)
class Change:
    id: str
    kind: str
    # The places of its blocks in each text, the entry's own first.
    places: tuple[list[int], list[int]] = field(default_factory=lambda: ([], []))

    @property
    def side(self) -> int:
        """The text in which its entry is."""
        return OLD if self.kind == REMOVED else NEW


class Difference:
    def __init__(self, form: Form, old: Parsed, new: Parsed) -> None:
        self._form, self.texts = form, (old, new)
        if old is new or old.wordings == new.wordings:
            # A byte order mark is no white space. If nothing else differs, the first block has.
            pairs = [(place, place) for place in range(old.is_marked != new.is_marked, len(new.entries))]
        else:
            pairs = matched((self._keys(old), self._keys(new)), (old.wordings, new.wordings))
        # For each text, by the place of a block that both have, its place in the other.
        self.same = dict(pairs), {new: old for old, new in pairs}
        self._stretches = list(between(pairs, range(len(old.entries)), range(len(new.entries))))

    @staticmethod
    def _keys(text: Parsed) -> list[Hashable]:
        """With its subject, so that an entry is what has moved, and not the heading that it passed."""
        return [
            (name, wording, entry.topic, entry.parent is None or text.ids[entry.parent])
            for name, wording, entry in zip(text.ids, text.wordings, text.entries, strict=True)
        ]

    @cached_property
    def ids(self) -> tuple[list[str], list[str]]:
        """An old block goes by the id of the new one that it is. Equal lines may have swapped theirs."""
        old, new = self.texts
        swapped = {new.ids[place]: old.ids[former] for place, former in self.same[NEW].items()}

        def renamed(place: int, name: str) -> str:
            if place in self.same[OLD]:
                return new.ids[self.same[OLD][place]]
            while name in swapped:
                name = swapped[name]
            return name

        return [renamed(*pair) for pair in enumerate(old.ids)], new.ids

    @cached_property
    def differing(self) -> tuple[dict[str, int], dict[str, int]]:
        """For each text, by its id, the place of each block that the other lacks there."""
        old, new = (
            {self.ids[side][n]: n for both in self._stretches for n in both[side]} for side in (OLD, NEW)
        )
        return old, new

    @cached_property
    def in_place(self) -> tuple[dict[int, int], dict[int, int]]:
        """As `same`, for the entries that say something else where they stood."""
        old_ids, new_ids = self.ids
        pairs = [
            (old[n], new[m])
            for old, new in self._stretches
            for n, m in common(old_ids[old.start : old.stop], new_ids[new.start : new.stop])
        ]
        return dict(pairs), {new: old for old, new in pairs}

    def stays(self, side: int, place: int) -> bool:
        return place in self.same[side] or place in self.in_place[side]

    @cached_property
    def slots(self) -> list[Slot]:
        """The blocks of both texts, in one order."""
        anchors, ends = (
            sorted((self.same[OLD] | self.in_place[OLD]).items()),
            [len(one.entries) for one in self.texts],
        )
        slots: list[Slot] = []
        above = -1, -1
        for old, new in (*anchors, (ends[OLD], ends[NEW])):
            if old > above[OLD] + 1 or new > above[NEW] + 1:
                slots += self._woven(range(above[OLD] + 1, old), range(above[NEW] + 1, new))
            if old < ends[OLD]:
                slots += [(old, new)] if old in self.same[OLD] else [(old, None), (None, new)]
            above = old, new
        return slots

    def _woven(self, *stretches: range) -> list[Slot]:
        """What goes on with the section above comes before any heading, so that each stays under its own."""
        ranked: list[tuple[tuple[bool, int], int, int]] = []
        for side, stretch in enumerate(stretches):
            text, rank = self.texts[side], (False, -1000)
            for place in stretch:
                if (entry := text.entries[place]).parent not in stretch:
                    rank = max(rank, (entry.role is Role.HEADING, -len(entry.subject)))
                ranked.append((rank, side, place))
        return [(place, None) if side == OLD else (None, place) for _, side, place in sorted(ranked)]

    @cached_property
    def carried(self) -> tuple[set[int], set[int]]:
        """The headings and the like under which everything differs too. They travel with those entries."""

        def is_carried(side: int, place: int) -> bool:
            text = self.texts[side]
            under = text.under(place) if text.entries[place].role.is_structure else []
            return bool(under) and not any(self.stays(side, one) for one in (place, *under))

        old, new = ({n for n in self.differing[side].values() if is_carried(side, n)} for side in (OLD, NEW))
        for name in self.differing[OLD].keys() & self.differing[NEW].keys():
            former, place = self.differing[OLD][name], self.differing[NEW][name]
            if not (former in old and place in new and self._says_the_same(former, place)):
                old.discard(former)
                new.discard(place)
        return old, new

    def _says_the_same(self, old: int, new: int) -> bool:
        """But for its number in a list."""
        former, wording = self.texts[OLD].wordings[old], self.texts[NEW].wordings[new]
        return _NUMBER.sub(r"\1", former) == _NUMBER.sub(r"\1", wording)

    def carried_by(self, change: Change, side: int) -> list[int]:
        above = (parent for place in change.places[side] for parent in self.texts[side].above(place))
        return sorted(self.carried[side].intersection(above))

    @cached_property
    def changes(self) -> dict[str, Change]:
        """By their ids, in the order of the file."""
        old, new = self.texts
        if not self._stretches:
            is_made_or_gone = old.exists != new.exists
            name = self._form.ids.of_file
            return {name: Change(name, ADDED if new.exists else REMOVED)} if is_made_or_gone else {}
        if self._only_blank_lines_differ:
            return {}
        found = {change.id: change for change in self._paired()}
        for change in [change for change in found.values() if change.places[NEW]]:
            parts = new.blocks[change.places[NEW][0]].parts
            for part in [found.pop(name) for name in parts if name in found and found[name].kind == REMOVED]:
                change.places[OLD].extend(part.places[OLD])
                change.kind = EDITED
        return self._with_followers(found)

    @property
    def _only_blank_lines_differ(self) -> bool:
        """One that goes between two paragraphs makes one block of them."""
        old, new = ([line.rstrip() for line in text.content.lines if line.strip()] for text in self.texts)
        is_same = old == new and self.texts[OLD].is_marked == self.texts[NEW].is_marked
        return is_same and not any(line.lstrip().startswith(("```", "~~~")) for line in new)

    def _paired(self) -> Iterator[Change]:
        olds, news = self.differing
        for old, new in self.slots:
            if old is None and new is not None and new not in self.carried[NEW]:
                if (former := olds.get(name := self.ids[NEW][new])) is None:
                    yield Change(name, ADDED, ([], [new]))
                else:
                    has_moved = new not in self.in_place[NEW] and self._says_the_same(former, new)
                    yield Change(name, MOVED if has_moved else EDITED, ([former], [new]))
            elif (
                new is None
                and old is not None
                and old not in self.carried[OLD]
                and self.ids[OLD][old] not in news
            ):
                yield Change(self.ids[OLD][old], REMOVED, ([old], []))

    def _with_followers(self, found: dict[str, Change]) -> dict[str, Change]:
        """What says nothing by itself goes with a change that does.

        That is a rule, the new number of a step, and all but the first of what a program has generated.
        """
        changes, leads = list(found.values()), dict[Change, Change]()
        generated = [
            c for c in changes if self.texts[c.side].entries[c.places[c.side][0]].role is Role.GENERATED
        ]
        leads |= dict.fromkeys(generated[1:], generated[0]) if generated else {}
        quiet = {change for change in changes if self._is_quiet(change)}
        for order in (changes, changes[::-1]):
            nearest: dict[Hashable, Change] = {}
            for change in order:
                if change not in quiet:
                    nearest |= dict.fromkeys(self._surroundings(change), leads.get(change, change))
                elif change not in leads and (
                    lead := next(filter(None, map(nearest.get, self._surroundings(change))), None)
                ):
                    leads[change] = lead
        for change, lead in leads.items():
            for side in (OLD, NEW):
                lead.places[side].extend(change.places[side])
        return {change.id: change for change in changes if change not in leads}

    def _is_quiet(self, change: Change) -> bool:
        old, new = change.places
        if change.kind == EDITED and len(old) == 1 and self._says_the_same(old[0], new[0]):
            return True
        return all(self.texts[side].is_filler(place) for side in (OLD, NEW) for place in change.places[side])

    @cached_property
    def _stretch_of(self) -> dict[tuple[int, int], int]:
        stretches = enumerate(self._stretches)
        return {
            (side, place): number for number, both in stretches for side in (OLD, NEW) for place in both[side]
        }

    def _surroundings(self, change: Change) -> Iterator[Hashable]:
        """The runs of differences that it is in."""
        return (self._stretch_of[side, place] for side in (OLD, NEW) for place in change.places[side])

    def kept(self, changes: Collection[Change]) -> Parsed:
        """The old text with these changes."""
        return (
            self._taken(OLD, *self._places_of(changes))
            if len(changes) < len(self.changes)
            else self.texts[NEW]
        )

    def reverted(self, changes: Collection[Change]) -> Parsed:
        """The new text without these changes. What an entry was under comes back with it."""
        old = self.texts[OLD]
        above = {n for change in changes for place in change.places[OLD] for n in old.above(place)}
        parents = (self.changes.get(self.ids[OLD][n]) for n in above if not old.entries[n].role.is_structure)
        changes = {*changes, *(one for one in parents if one and one.kind in (REMOVED, MOVED))}
        return self._taken(NEW, *self._places_of(changes)) if len(changes) < len(self.changes) else old

    @staticmethod
    def _places_of(changes: Collection[Change]) -> tuple[set[int], set[int]]:
        old, new = ({place for change in changes for place in change.places[side]} for side in (OLD, NEW))
        return old, new

    def with_entries(self, side: int, names: Iterable[str]) -> Parsed:
        """One of the texts, with these blocks as the other has or lacks them."""
        names = set(names)
        old, new = (
            {n for name, n in self.differing[one].items() if name in names} - self.carried[one]
            for one in (OLD, NEW)
        )
        return self._taken(side, old, new) if old or new else self.texts[side]

    def _strays(self, coming: set[int]) -> dict[int, list[int]]:
        """What was removed from a section that has since moved. By the new block that each is to follow."""
        (old, new), found, anchors = self.texts, defaultdict[int, list[int]](list), dict[int, int]()
        for place in sorted(n for n in coming if self.ids[OLD][n] not in new.places):
            if (parent := old.entries[place].parent) is not None and parent in anchors:
                anchors[place] = anchors[parent]
            elif parent is not None and parent not in coming and not self.stays(OLD, parent):
                if (home := new.places.get(self.ids[OLD][parent])) is None:
                    continue
                earlier = (new.places.get(self.ids[OLD][n]) for n in range(place - 1, parent, -1))
                anchors[place] = next((n for n in earlier if n is not None and home in new.above(n)), home)
            if place in anchors:
                found[anchors[place]].append(place)
        return found

    def _taken(self, side: int, *places: set[int]) -> Parsed:
        """The text of that side, without its blocks among those places, and with the other side's."""
        own, other = self.texts[side], self.texts[1 - side]
        going, coming = set(places[side]), set(places[1 - side])
        # Where a section is itself being moved back, its entries go with it.
        is_in_order = side == OLD or any(
            own.ids[place] in self.differing[OLD] and place not in self.in_place[NEW] for place in going
        )
        strays = (
            {} if is_in_order else {n: places for n, places in self._strays(coming).items() if n not in going}
        )
        coming -= {place for places in strays.values() for place in places}
        for parent in {parent for place in coming for parent in other.above(place)}:
            is_needed = (
                side == NEW and other.entries[parent].role.is_structure and not self.stays(OLD, parent)
            )
            coming.update([parent] if is_needed or parent in self.carried[1 - side] else [])
        touched = self.carried[side].intersection(parent for place in going for parent in own.above(place))
        for parent in sorted(touched, reverse=True):
            going.update([parent] if going.issuperset(own.under(parent)) else [])
        pieces: list[Piece] = []
        for slot in self.slots:
            place, theirs = slot[side], slot[1 - side]
            if place is not None and place not in going:
                piece, name = piece_of(own, place, theirs), self.ids[side][place]
            elif place is None and theirs is not None and theirs in coming:
                piece, name = piece_from(other, theirs), self.ids[1 - side][theirs]
            else:
                continue
            pieces.append(
                piece if piece.block.id == name else piece._replace(block=piece.block._replace(id=name))
            )
            pieces += (piece_from(other, stray) for stray in strays.get(-1 if place is None else place, ()))
        result = self._form.assembled(pieces, own, other)
        return other if result.wordings == other.wordings else result
