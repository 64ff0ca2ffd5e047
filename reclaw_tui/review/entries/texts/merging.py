"""Making a change in a text that has changed since, as an undo must. It is exact, or it is refused."""

from collections import Counter

from reclaw_tui.model.entries import Role
from reclaw_tui.model.errors import Stale
from reclaw_tui.review.entries.texts.difference import NEW, OLD, Difference
from reclaw_tui.review.entries.texts.form import Form, Piece, piece_from, piece_of
from reclaw_tui.review.entries.texts.parsed import Parsed
from reclaw_tui.text.phrases import quoted


def has_reached(before: Parsed, after: Parsed, current: Parsed) -> bool:
    old, new, now = (Counter(text.wordings) for text in (before, after, current))
    came, went = new - old, old - new
    if not (came or went):
        # Only the order has changed.
        return [wording for wording in current.wordings if wording in new] != before.wordings
    return all(now[one] > old[one] for one in came) and all(now[one] < old[one] for one in went)


def merged(form: Form, before: Parsed, after: Parsed, current: Parsed, *, lenient: bool = False) -> Parsed:
    """Raises Stale with the cause. If it is `lenient`, what no longer fits is let be."""
    if current.content.data == before.content.data:
        return after
    if current.content.data == after.content.data:
        return current
    if form.document.is_one_entry and current.wordings == before.wordings:
        return after
    if form.document.is_one_entry or (before.exists and not current.exists):
        if lenient:
            return current
        raise Stale(f"{form.document.path} {'has been written' if current.exists else 'is gone'} since.")
    return _Merge(form, before, after, current, lenient).result()


class _Merge:
    def __init__(self, form: Form, before: Parsed, after: Parsed, current: Parsed, lenient: bool) -> None:
        self._form, self._before, self._after, self._current = form, before, after, current
        self._lenient, self._path = lenient, form.document.path
        self._wanted, since = Difference(form, before, after), Difference(form, before, current)
        # By a block's place before, its place now, wherever it is and whatever it says.
        self._now = since.same[OLD] | {
            old: since.differing[NEW][name]
            for name, old in since.differing[OLD].items()
            if name in since.differing[NEW]
        }
        self._new = set(range(len(current.entries))) - set(self._now.values())
        # By its place in the text that is wanted, the place now of each block that is there already.
        staying = self._wanted.same[NEW] | self._wanted.in_place[NEW]
        self._found = {place: self._now[old] for place, old in staying.items() if old in self._now}
        self._pieces: dict[int, list[Piece]] = {-1: []} | {
            n: [piece_of(current, n)] for n in range(len(current.entries))
        }

    def _refuse(self, why: str) -> None:
        if not self._lenient:
            raise Stale(why)

    def result(self) -> Parsed:
        for old in sorted(self._wanted.differing[OLD].values(), reverse=True):
            self._remove(old)
        for new in sorted(self._wanted.differing[NEW].values()):
            if new not in self._wanted.in_place[NEW]:
                self._insert(new)
        pieces = [piece for some in self._pieces.values() for piece in some]
        if not (pieces or self._after.exists):
            return self._after
        return self._form.assembled(pieces, self._current, self._after)

    def _remove(self, old: int) -> None:
        entry, place, current = self._before.entries[old], self._now.get(old), self._current
        replacement = self._wanted.in_place[OLD].get(old)
        if place is None or current.wordings[place] != self._before.wordings[old]:
            if replacement is not None or not entry.role.is_structure:
                self._refuse(f"{quoted(entry.text)} has been changed or removed in {self._path} since.")
        elif replacement is not None:
            self._pieces[place] = [piece_from(self._after, replacement)._replace(own=place)]
        elif not self._new.intersection(current.under(place)):
            self._pieces[place] = []
        elif not entry.role.is_structure:
            self._refuse(f"{quoted(entry.text)} now has other entries under it in {self._path}.")

    def _insert(self, new: int) -> None:
        after, current = self._after, self._current
        entry = after.entries[new]
        if entry.parent is not None and entry.parent not in self._found:
            what = quoted(entry.text)
            self._refuse(f"the heading or bullet that {what} was under has changed in {self._path}.")
            return
        parent = None if entry.parent is None else self._found[entry.parent]
        twins = (
            n
            for n in self._new
            if current.wordings[n] == after.wordings[new] and current.entries[n].parent == parent
        )
        if (twin := min(twins, default=None)) is not None:
            # The agent has written it again.
            self._new.remove(twin)
            self._found[new] = twin
            return
        self._found[new] = place = self._place_for(new, parent)
        self._pieces[place].append(piece_from(after, new))

    def _place_for(self, new: int, parent: int | None) -> int:
        """That of the block which it is to follow."""
        entry, current = self._after.entries[new], self._current
        earlier = (
            n
            for n in range(new - 1, -1 if entry.parent is None else entry.parent - 1, -1)
            if n in self._found
        )

        def is_within(other: int) -> bool:
            place = self._found[other]
            is_inserted = not self._wanted.stays(NEW, other)
            return parent is None or other == entry.parent or is_inserted or parent in current.above(place)

        above = next(filter(is_within, earlier), None)
        place = -1 if above is None else self._found[above]
        # What the agent has added there must not come to be under it.
        while place + 1 in self._new:
            below = current.entries[place + 1]
            is_caught = entry.role is Role.HEADING and below.role is not Role.HEADING
            if not (is_caught or len(below.subject) > len(entry.subject)):
                break
            place += 1
        return place
