"""Named regular expressions that cost next to nothing on a text that cannot match them."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from reclaw_tui.text.diff import Span


def fold(text: str) -> str:
    """Lower case, with every character where it was."""
    # The dotted capital I is the only letter whose lower case is longer.
    return text.replace("İ", "i").lower()


@dataclass(frozen=True)
class Pattern:
    name: str
    reason: str
    # The folded text must hold one of these literals for the expression to be tried, or even compiled.
    hints: tuple[str, ...]
    source: str
    # Whether it reads the text as written. The others read the folded text, which is quicker than IGNORECASE.
    cased: bool = False
    # A closer look at a match, given the text as written.
    confirm: Callable[[re.Match[str], str], bool] | None = None

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.source, re.MULTILINE)

    def spans(self, text: str, folded: str) -> Iterator[Span]:
        """Of each match, or of its last group if it has any."""
        for match in self.regex.finditer(text if self.cased else folded):
            if not self.confirm or self.confirm(match, text):
                yield match.span(match.lastindex or 0)


@dataclass(frozen=True)
class Search(Pattern):
    """A pattern that takes more than one expression."""

    source: str = ""
    find: Callable[[str], Iterator[Span]] = field(kw_only=True)

    def spans(self, text: str, folded: str) -> Iterator[Span]:
        return self.find(text)


def lazy(source: str) -> Pattern:
    """An expression that is only a part of some rule, compiled on first use."""
    return Pattern("", "", (), source, cased=True)


class PatternSet:
    def __init__(self, *patterns: Pattern) -> None:
        self.all = patterns
        self._hinted: dict[str, list[int]] = {}
        for index, pattern in enumerate(patterns):
            for hint in pattern.hints:
                self._hinted.setdefault(hint, []).append(index)

    def worth_trying(self, folded: str, off: Collection[str] = ()) -> list[Pattern]:
        indexes = {
            index for hint in filter(folded.__contains__, self._hinted) for index in self._hinted[hint]
        }
        return [self.all[index] for index in sorted(indexes) if self.all[index].name not in off]


def without(text: str, spans: Iterable[Span]) -> str:
    """Cut the spans out, which may overlap. What was on two lines stays on two lines."""
    parts: list[str] = []
    position, gap = 0, ""
    for start, end in (*sorted(spans), (len(text), len(text))):
        piece = text[position:start]
        if kept := piece.strip():
            if parts:
                gap += piece[: len(piece) - len(piece.lstrip())]
                parts.append("\n" if "\n" in gap else "" if kept[0] in ".,;:" else " ")
            parts.append(kept)
            gap = piece[len(piece.rstrip()) :]
        elif "\n" in piece:
            gap = "\n"
        if end > position:
            if text.find("\n", max(start, position), end) >= 0:
                gap = "\n"
            position = end
    return "".join(parts)
