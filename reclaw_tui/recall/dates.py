"""The day that something was recorded, as index terms, so that "in March" finds what is from then."""

import re
from collections.abc import Sequence
from datetime import datetime

from reclaw_tui.text.dates import MONTH_NUMBERS

_BEFORE_A_TIME = frozenset(("in", "of", "during", "last", "since", "early", "late", "from"))


def terms_of(moment: float | None) -> list[str]:
    """No word starts with `@`, so these match nothing else."""
    if moment is None:
        return []
    day = datetime.fromtimestamp(moment)
    return [f"@{day.year}", f"@m{day.month}", f"@m{day.month}d{day.day}", f"@{day:%Y-%m-%d}"]


def named_in(words: Sequence[str]) -> dict[str, str]:
    """The words of a query that name a year, a month or a day, each with its term."""
    found = {}
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        if month := MONTH_NUMBERS.get(word):
            days = [(near, day) for near in (before, after) if (day := _day(near))]
            # "May" and "march" are verbs too.
            if days or before in _BEFORE_A_TIME or _is_year(after):
                found[word] = f"@m{month}"
                found.update((near, f"@m{month}d{day}") for near, day in days[:1])
        elif (_is_year(word) and (before in _BEFORE_A_TIME or before in found)) or (
            word[0].isdigit() and re.fullmatch(r"\d{4}-\d\d-\d\d", word)
        ):
            found[word] = f"@{word}"
    return found


def _is_year(word: str) -> bool:
    return len(word) == 4 and word.isdecimal() and word[:2] in ("19", "20")


def _day(word: str) -> int:
    digits = word[:-2] if word.endswith(("st", "nd", "rd", "th")) else word
    return int(digits) if digits.isdecimal() and int(digits) <= 31 else 0
