"""Which words differ between two texts."""

import re
from difflib import SequenceMatcher

Span = tuple[int, int]

_PIECE = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+(?:[./:-][^\W\u3040-\u9fff]+)*")
# The matcher is quadratic at worst, and nobody compares more than this by eye.
_MOST_WORDS = 600


def differing_spans(left: str, right: str) -> tuple[list[Span], list[Span]]:
    """The character ranges of each text that the other does not share."""
    sides = [list(_PIECE.finditer(text[: _MOST_WORDS * 40]))[:_MOST_WORDS] for text in (left, right)]
    first, second = ([piece[0].casefold() for piece in side] for side in sides)
    spans: tuple[list[Span], list[Span]] = ([], [])
    for tag, *bounds in SequenceMatcher(None, first, second, autojunk=False).get_opcodes():
        for side, found, start, end in zip(sides, spans, bounds[::2], bounds[1::2], strict=True):
            if tag != "equal" and end > start:
                found.append((side[start].start(), side[end - 1].end()))
    return spans
