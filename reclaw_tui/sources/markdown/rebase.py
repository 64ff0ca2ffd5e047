"""Fitting hunks to a file that has changed since. An entry goes under its own headings, or nowhere."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from itertools import takewhile

from reclaw_tui.model.changes import Hunk
from reclaw_tui.model.entries import Content, Lines
from reclaw_tui.model.errors import Stale
from reclaw_tui.sources.markdown.hunks import name_of
from reclaw_tui.sources.markdown.lines import bare
from reclaw_tui.sources.markdown.outline import Block, Outline
from reclaw_tui.sources.markdown.words import level_of, words_of
from reclaw_tui.text.phrases import quoted
from reclaw_tui.text.union import wording_of


def _blanks(lines: Sequence[str]) -> int:
    return len(list(takewhile(lambda line: not line.strip(), lines)))


def _own(lines: Sequence[str]) -> Lines:
    """Without the blank lines around them."""
    return bare(lines[_blanks(lines) : len(lines) - _blanks(lines[::-1])])


class Rebase:
    def __init__(self, content: Content) -> None:
        self.outline = Outline(content)
        self._path = content.path
        self._saying: dict[str, list[Block]] = {}
        self._named: dict[str, list[Block]] = {}
        for block in self.outline.entries:
            self._file(block)

    def _file(self, block: Block) -> None:
        self._saying.setdefault(wording_of(block.text), []).append(block)
        self._named.setdefault(name_of(block.text), []).append(block)

    @staticmethod
    def _under(blocks: Sequence[Block], under: tuple[str, ...]) -> list[Block]:
        return [block for block in blocks if block.new and tuple(map(name_of, block.subject)) == under]

    def _copies(self, hunk: Hunk, lines: Lines) -> list[Block]:
        """Under the hunk's headings; or if those were renamed, beside its neighbours."""
        wording = wording_of(words_of(lines))
        saying = [block for block in self._saying.get(wording, ()) if wording_of(block.text) == wording]
        if self._parents(hunk):
            return self._under(saying, hunk.under)
        neighbours = (*self._named.get(hunk.above, ()), *self._named.get(hunk.below, ()))
        parents = {block.parent for block in neighbours}
        return [block for block in saying if block.new and block.parent in parents]

    def _parents(self, hunk: Hunk) -> list[Block | None]:
        if not hunk.under:
            return [None]
        return [*self._under(self._named.get(hunk.under[-1], ()), hunk.under[:-1])]

    def has_reached(self, hunk: Hunk) -> bool:
        old, new = _own(hunk.removed), _own(hunk.added)
        if old == new:
            return True
        if new:
            copies = self._copies(hunk, new)
            same_words = bool(old) and wording_of(words_of(old)) == wording_of(words_of(new))
            return any(bare(b.new) == new for b in copies) if same_words else len(copies) > hunk.twins[1]
        return bool(level_of(old)) or len(self._copies(hunk, old)) <= hunk.twins[0]

    def carry_out(self, hunks: Sequence[Hunk], optional: bool) -> None:
        """Raises Stale with the cause. If it is `optional`, lines that are no longer there are let be."""
        removals = [hunk for hunk in hunks if _own(hunk.removed) and not _own(hunk.added)]
        # From below, so that an entry goes before what it is under.
        others = [hunk for hunk in hunks if _own(hunk.added) and not self.has_reached(hunk)]
        for hunk in (*reversed(removals), *others):
            if not _own(hunk.removed):
                self._insert(hunk)
                continue
            with suppress(Stale) if optional else nullcontext():
                self._rewrite(hunk)

    def _rewrite(self, hunk: Hunk) -> None:
        old, new = _own(hunk.removed), _own(hunk.added)
        copies = self._copies(hunk, old)
        if len(copies) <= (0 if new else hunk.twins[0]):
            raise Stale(f"{quoted(words_of(old))} has been changed or removed in {self._path} since.")
        block = min(copies, key=lambda copy: abs(copy.line - hunk.line))
        if new:
            self.outline.replace(block, new)
            self._file(block)
        elif not any(other.parent is block for other in self.outline.present()):
            self.outline.remove(block, _blanks(hunk.removed), _blanks(hunk.removed[::-1]))
        elif not block.is_heading:
            raise Stale(f"{quoted(block.text)} now has other entries under it in {self._path}.")

    def _insert(self, hunk: Hunk) -> None:
        lines = _own(hunk.added)
        if not (parents := self._parents(hunk)):
            raise Stale(
                f"the heading or bullet that {quoted(words_of(lines))} was under has changed in {self._path}."
            )

        def nearest(name: str, among: Sequence[Block | None]) -> Block | None:
            found = [
                block for block in self._named.get(name, ()) if name and block.new and block.parent in among
            ]
            return min(found, key=lambda block: abs(block.line - hunk.line), default=None)

        sibling = nearest(hunk.above, parents) or nearest(hunk.below, parents)
        parent = (
            sibling.parent if sibling else min(parents, key=lambda p: abs((p.line if p else 0) - hunk.line))
        )
        after, before = nearest(hunk.above, [parent]), nearest(hunk.below, [parent])
        if not hunk.above:
            before = next((block for block in self.outline.present() if block.parent is parent), None)
        block = self.outline.insert(lines, parent, after, before, hunk.gap)
        block.line = hunk.line
        self._file(block)
