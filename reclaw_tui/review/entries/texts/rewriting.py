"""Our own edits to one text: removing, replacing and adding entries."""

from collections.abc import Iterable, Iterator

from reclaw_tui.model.clock import now
from reclaw_tui.model.entries import Lines, Role
from reclaw_tui.model.errors import LeftAlone, Refused
from reclaw_tui.model.texts import Block
from reclaw_tui.review.entries.texts.form import Form, Piece, piece_of
from reclaw_tui.review.entries.texts.parsed import Parsed
from reclaw_tui.text.lines import flaw_in
from reclaw_tui.text.phrases import quoted


class Rewriting:
    """Entries go by their ids."""

    def __init__(self, form: Form, text: Parsed) -> None:
        self._form, self.text = form, text
        self._removed: set[int] = set()
        self._replaced: dict[int, Lines] = {}
        # By the place of the entry that they follow.
        self._added: dict[int, list[Piece]] = {}
        # Whether a heading goes once nothing is left under it.
        self.prunes = True

    def remove(self, name: str) -> None:
        self._removed.add(self.text.places[name])

    def replace(self, name: str, lines: Lines) -> None:
        self._replaced[self.text.places[name]] = lines

    def add(self, lines: Lines, after: int | None = None, *, apart: bool = False) -> None:
        """Below the entry at that place, or else at the end."""
        block = Block(self._form.ids.make(body := "\n".join(lines)), "", now())
        self.insert(
            [Piece(block, body + "\n", apart=apart)], len(self.text.entries) - 1 if after is None else after
        )

    def insert(self, pieces: Iterable[Piece], after: int) -> None:
        """With -1, at the top."""
        self._added.setdefault(after, []).extend(pieces)

    def _emptied(self) -> set[int]:
        """With the headings and the like that are left with nothing under them. A file's title stays."""
        text, going = self.text, set(self._removed)
        for parent in sorted({n for place in going for n in text.above(place) if self.prunes}, reverse=True):
            is_title = (
                not parent
                and text.entries[0].lines[0].startswith("# ")
                and 0 in text.above(len(text.entries) - 1)
            )
            is_empty = going.issuperset(under := text.under(parent)) and self._added.keys().isdisjoint(
                (parent, *under)
            )
            if text.entries[parent].role.is_structure and is_empty and not is_title:
                going.update((parent, *text.fillers_under(parent)))
        return going

    def _pieces(self) -> Iterator[Piece]:
        going, text = self._emptied(), self.text
        for place in range(-1, len(text.entries)):
            if (lines := self._replaced.get(place)) is not None:
                old = text.body(place)
                ending = old[len(old.rstrip("\r\n")) :]
                yield Piece(Block(text.ids[place], "", now()), (ending or "\n").join(lines) + ending, place)
            elif place >= 0 and place not in going:
                yield piece_of(text, place)
            yield from self._added.get(place, ())

    def result(self) -> Parsed:
        """Raises Refused if any other entry would no longer read as it does."""
        if not (self._removed or self._replaced or self._added):
            return self.text
        form, old = self._form, self.text
        if flaw := flaw_in(old.content.data):
            raise LeftAlone(form.document.path, f"it is not UTF-8 text ({flaw})")
        if not (pieces := list(self._pieces())) and form.document.is_one_entry:
            return form.absent
        new = form.assembled(pieces, old)
        for piece in pieces:
            place = new.places.get(piece.block.id)
            if place is None or (piece.own is not None and self._is_misread(piece.own, new, place)):
                said = piece.body if piece.own is None else old.entries[piece.own].text
                raise Refused(f"That would change how {quoted(said)} reads in {form.document.path}.")
        named = {piece.block.id for piece in pieces}
        if made := [
            e
            for name, e in zip(new.ids, new.entries, strict=True)
            if name not in named and e.role is Role.HEADING
        ]:
            raise Refused(f"That would make a heading of {quoted(made[0].text)} in {form.document.path}.")
        return new

    def _is_misread(self, former: int, new: Parsed, place: int) -> bool:
        old = self.text
        was, now = old.entries[former], new.entries[place]
        parents = [[text.ids[n] for n in text.above(at)] for text, at in ((old, former), (new, place))]
        is_whole = former in self._replaced or len(was.lines) == len(now.lines)
        return (
            not is_whole
            or parents[0] != parents[1]
            or (was.role is Role.HEADING) != (now.role is Role.HEADING)
        )
