"""How the texts of one file are read, and put together from pieces of others."""

import re
from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import NamedTuple

from reclaw_tui.model.entries import Content, Document
from reclaw_tui.model.texts import ABSENT, Block, Text, encoded
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.texts.alignment import identified
from reclaw_tui.review.entries.texts.ids import NewIds
from reclaw_tui.review.entries.texts.parsed import Parsed, cut, starts_of
from reclaw_tui.storage.history.files import Departed
from reclaw_tui.text.lines import MARK, split_lines

_BULLET = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s|\s*\|")
_ENDING = re.compile(r"\r\n|\r|\n")


class Piece(NamedTuple):
    """An entry of a text that is being made from two: one that it changes, and another."""

    block: Block
    body: str
    # Its place in each of the two, if it is there.
    own: int | None = None
    other: int | None = None
    # If it is in neither, whether a blank line goes above it.
    apart: bool = False


def piece_of(own: Parsed, place: int, other: int | None = None) -> Piece:
    return Piece(own.blocks[place], own.body(place), place, other)


def piece_from(other: Parsed, place: int) -> Piece:
    return Piece(other.blocks[place], other.body(place), None, place)


class Form:
    def __init__(self, store: DocumentStore, document: Document, ids: NewIds) -> None:
        self.store, self.document, self.ids = store, document, ids

    def parsed(self, text: Text) -> Parsed:
        """A stored text, which another release may have cut otherwise."""
        content = self.store.content_of(self.document.path, text.data)
        self.ids.taken.update(block.id for block in text.blocks)
        stored, texts = [block.text for block in text.blocks], cut(content)
        if texts == stored and (not content.entries or all(block.id for block in text.blocks)):
            return Parsed(content, text)
        known = dict(zip(starts_of(stored), text.blocks, strict=False))
        made = self._named(content, [known.get(start) for start in starts_of(texts)])
        return Parsed(content, Text(made.text.blocks, text.number))

    def _named(self, content: Content, blocks: Sequence[Block | None]) -> Parsed:
        if self.document.is_one_entry:
            return Parsed.of(
                content, [(next(iter(blocks), None) or Block("", ""))._replace(id=self.ids.of_file)]
            )
        named = zip(content.entries, blocks, strict=False)
        return Parsed.of(
            content, [one if one and one.id else Block(self.ids.make(entry.text), "") for entry, one in named]
        )

    def identified(
        self,
        data: bytes | None,
        earlier: Sequence[Parsed],
        fresh: Block,
        gone: Collection[Departed] = (),
    ) -> Parsed:
        """Those bytes, with the ids that their entries had in the earlier texts."""
        if same := next((one for one in earlier if one.content.data == data), None):
            return same
        content = self.store.content_of(self.document.path, data)
        if self.document.is_one_entry:
            olds = (
                old.blocks[0]
                for old in earlier[:1]
                if old.entries and content.entries and old.entries[0].text == content.entries[0].text
            )
            return self._named(content, [next(olds, fresh)])
        return identified(content, earlier, self.ids, fresh, gone)

    @property
    def absent(self) -> Parsed:
        return self.parsed(ABSENT)

    def assembled(self, pieces: Sequence[Piece], own: Parsed, other: Parsed | None = None) -> Parsed:
        """Whatever was together in either text stays as it was there, byte for byte."""
        # A heading can be in both texts, at two places. The one that comes keeps its id.
        coming = {piece.block.id for piece in pieces if piece.own is None}
        for apart in range(3):
            joined = _Joining(own, other or own, self.store.separator, apart).parts(pieces)
            content = self.store.content_of(self.document.path, encoded("".join(joined)))
            starts = list(accumulate(len(_ENDING.findall(part)) for part in joined))[::2]
            if [entry.start for entry in content.entries] == starts[: len(pieces)]:
                break
        known = {
            start: piece.block
            for start, piece in zip(starts, pieces, strict=False)
            if piece.own is None or piece.block.id not in coming
        }
        return self._named(content, [known.get(entry.start) for entry in content.entries])


class _Joining:
    def __init__(self, own: Parsed, other: Parsed, separator: str, apart: int) -> None:
        """From an `apart` of 1, a blank line parts what Markdown might join; and from 2, list items too."""
        self._own, self._other, self._separator, self._apart = own, other, separator, apart
        self._model = own if own.entries else other
        self._ending = found[0] if (found := _ENDING.search("".join(self._model.lines[:1]))) else "\n"

    def parts(self, pieces: Sequence[Piece]) -> list[str]:
        """Gaps and bodies in turn, from a gap to a gap."""
        if self._separator:
            bodies = (_ENDING.sub("\n", piece.body).strip() for piece in pieces)
            return [part for n, body in enumerate(bodies) for part in (self._separator * bool(n), body)] + [
                ""
            ]
        parts = [MARK * self._model.is_marked + self._model.gap(0) * bool(pieces and self._model.entries)]
        for piece, below in zip(pieces, (*pieces[1:], None), strict=False):
            body = piece.body if piece.own is not None else _ENDING.sub(self._ending, piece.body)
            gap = self._gap(piece, below) if below else self._end(piece)
            parts += (body + self._ending * bool((below or gap) and not body.endswith(("\n", "\r"))), gap)
        return parts

    def _end(self, last: Piece) -> str:
        is_others = last.own is None and last.other == len(self._other.entries) - 1
        text = self._other if is_others else self._model
        return text.gap(len(text.entries)) if text.entries else ""

    def _gap(self, above: Piece, below: Piece) -> str:
        if above.own is not None and below.own == above.own + 1:
            return self._own.gap(below.own)
        is_list = _BULLET.match(above.body) and _BULLET.match(below.body)
        if above.other is not None and below.other == above.other + 1:
            count = len(split_lines(self._other.gap(below.other)))
        else:
            counts = self._blanks(above, 1), self._blanks(below, 0)
            count = min(counts) if is_list else min(max(counts), 1)
        return self._ending * max(count, self._apart > bool(is_list))

    def _blanks(self, piece: Piece, side: int) -> int:
        """How many blank lines it had above it, or with 1 below it."""
        text, place = (self._own, piece.own) if piece.own is not None else (self._other, piece.other)
        if place is None:
            return piece.apart and not side
        if 0 < place + side < len(text.entries):
            return len(split_lines(text.gap(place + side)))
        # At either end of a file nothing tells, and a heading is usually set apart.
        return not side and piece.body.startswith("#")
