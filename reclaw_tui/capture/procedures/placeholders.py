"""Several spellings of one step as one, with a placeholder for what varies."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import reduce

PLACEHOLDER = "<value>"
# A commit, a version, a date, a host's number: what changes from one run of a job to the next.
_NUMBER = re.compile(r"\b(?=[a-f]*\d)[0-9a-f]{7,64}\b|\d+(?:[.:_T-]\d+)*")
_PIECE = re.compile(rf"{PLACEHOLDER}|{_NUMBER.pattern}|[^\W\d]+|.")


def without_numbers(text: str) -> str:
    return _NUMBER.sub(PLACEHOLDER, text)


def generalised(texts: Sequence[str]) -> str:
    return " ".join(reduce(_merged, (text.split() for text in dict.fromkeys(texts))))


def _merged(one: list[str], other: list[str]) -> list[str]:
    if len(one) == len(other):
        return list(map(_merged_word, one, other))
    merged = []
    for kind, start, end, _, _ in SequenceMatcher(None, one, other, autojunk=False).get_opcodes():
        if kind == "equal":
            merged += one[start:end]
        elif merged[-1:] != [PLACEHOLDER]:
            merged.append(PLACEHOLDER)
    return merged


def _merged_word(one: str, other: str) -> str:
    """`/b/monday.sql` and `/b/friday.sql` as `/b/<value>.sql`."""
    if one == other:
        return one
    first, second = _PIECE.findall(one), _PIECE.findall(other)
    start, end = [], []
    while first and second and first[0] == second[0]:
        start.append(first.pop(0))
        second.pop(0)
    while first and second and first[-1] == second[-1]:
        end.append(first.pop())
        second.pop()
    return re.sub(f"(?:{PLACEHOLDER})+", PLACEHOLDER, "".join((*start, PLACEHOLDER, *reversed(end))))


def fits(pattern: str, text: str) -> bool:
    """Whether a text is the pattern with its placeholders filled in, or left empty."""
    if PLACEHOLDER not in pattern:
        return pattern == text
    first, *middle, last = (piece.strip() for piece in pattern.split(PLACEHOLDER))
    rest = text[len(first) :]
    for piece in filter(None, middle):
        _, found, rest = rest.partition(piece)
        if not found:
            return False
    return text.startswith(first) and rest.endswith(last)
