"""What two sequences have in common, and which words differ between two texts."""

import re
from collections.abc import Hashable, Iterator, Sequence

Span = tuple[int, int]

_PIECE = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+(?:[./:-][^\W\u3040-\u9fff]+)*")
# Nobody compares more than this by eye.
_MOST_WORDS = 2000


def common(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The places, in each, of a longest common subsequence."""
    # Without what only one side has, the two are equal unless something has moved.
    numbers = {key: number for number, key in enumerate(set(old).intersection(new))}
    olds, news = ([place for place, key in enumerate(side) if key in numbers] for side in (old, new))
    left, right = [numbers[old[place]] for place in olds], [numbers[new[place]] for place in news]
    if left == right:
        return list(zip(olds, news, strict=True))
    from rapidfuzz.distance import LCSseq

    runs = LCSseq.editops(left, right).as_matching_blocks()
    return [(olds[run.a + n], news[run.b + n]) for run in runs for n in range(run.size)]


def between(pairs: Sequence[tuple[int, int]], old: range, new: range) -> Iterator[tuple[range, range]]:
    """The stretches of each side that lie between these pairs of places."""
    above = old.start - 1, new.start - 1
    for below in (*pairs, (old.stop, new.stop)):
        if below[0] > above[0] + 1 or below[1] > above[1] + 1:
            yield range(above[0] + 1, below[0]), range(above[1] + 1, below[1])
        above = below


def differing(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[range, range]]:
    """Each stretch of the old that must go, with the stretch of the new that takes its place."""
    return between(common(old, new), range(len(old)), range(len(new)))


def differing_spans(left: str, right: str) -> tuple[list[Span], list[Span]]:
    """The character ranges of each text that the other does not share."""
    sides = [list(_PIECE.finditer(text[: _MOST_WORDS * 40]))[:_MOST_WORDS] for text in (left, right)]
    spans: tuple[list[Span], list[Span]] = ([], [])
    for stretches in differing(*([piece[0] for piece in side] for side in sides)):
        for side, found, words in zip(sides, spans, stretches, strict=True):
            if words:
                found.append((side[words[0]].start(), side[words[-1]].end()))
    return spans


def spans_by_line(lines: Sequence[str], spans: Sequence[Span]) -> Iterator[list[Span]]:
    """The spans are of the lines, joined."""
    start = 0
    for line in lines:
        end = start + len(line)
        yield [(max(a, start) - start, min(b, end) - start) for a, b in spans if a < end and b > start]
        start = end + 1
