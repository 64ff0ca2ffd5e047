"""Joining texts so that nothing is dropped and nothing is said twice."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from reclaw_tui.text.safe import collapse

T = TypeVar("T")


def distinct(values: Iterable[str]) -> tuple[str, ...]:
    """Trimmed, without blanks or repeats, in order."""
    return tuple(dict.fromkeys(stripped for value in values if (stripped := value.strip())))


def wording_of(text: str) -> str:
    """Without case, spacing or a final stop. Stored ids are made from it, so it must not change."""
    return collapse(text).casefold().rstrip(".!")


def union_of_texts(texts: Sequence[str]) -> str:
    """The first text, then as a paragraph each the lines that the later ones add."""
    seen: set[str] = set()
    paragraphs = []
    for text in texts:
        lines = text.strip().splitlines()
        paragraphs.append("\n".join(line for line in lines if wording_of(line) not in seen).strip())
        seen.update(filter(None, map(wording_of, lines)))
    return "\n\n".join(filter(None, paragraphs))


def union_in_order(first: Sequence[T], second: Sequence[T], combine: Callable[[T, T], T | None]) -> list[T]:
    """Weave two sequences. `combine` gives the one element that stands for two alike, else None."""
    woven = list(first)
    position = 0
    waiting: list[T] = []
    for element in second:
        for index in range(position, len(woven)):
            if (both := combine(woven[index], element)) is not None:
                woven[index : index + 1] = [*waiting, both]
                position = index + len(waiting) + 1
                waiting = []
                break
        else:
            waiting.append(element)
    return woven + waiting
