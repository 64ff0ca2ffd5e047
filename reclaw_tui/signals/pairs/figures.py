"""The figures of a statement, in units that can be compared: 72 hours are three days, and 2pm is 14:00."""

from collections.abc import Sequence
from typing import NamedTuple

from reclaw_tui.signals import lexicon
from reclaw_tui.signals.pairs.assertions import Assertion, is_content
from reclaw_tui.signals.pairs.tokens import Sort, Token

_BESIDE = 3
_PERIODS = {
    "hourly": "h",
    "daily": "d",
    "nightly": "d",
    "weekly": "week",
    "monthly": "month",
    "yearly": "year",
}
_RECURRING = ("every", "once")


class _Figure(NamedTuple):
    # Blank for a bare number. Then only the words beside it tell what it counts.
    measure: str
    value: str
    beside: frozenset[str] = frozenset()


def differ_in_a_figure(one: Assertion, other: Assertion) -> bool:
    """Each has one that the other lacks, and the two measure the same."""
    first, second = _figures(one), _figures(other)
    agreed = {figure.value for figure in first} & {figure.value for figure in second}
    return any(
        ours.measure == theirs.measure and (ours.measure or ours.beside & theirs.beside)
        for ours in first
        for theirs in second
        if agreed.isdisjoint((ours.value, theirs.value))
    )


def figures_in(assertion: Assertion) -> list[tuple[str, str]]:
    """The same for "1 day" and "24h"."""
    return [figure[:2] for figure in _figures(assertion)]


def _figures(assertion: Assertion) -> list[_Figure]:
    return list(filter(None, (_figure(assertion.row, place) for place in range(len(assertion.row)))))


def _figure(row: Sequence[Token], place: int) -> _Figure | None:
    word, sort = row[place].word, row[place].sort
    before = row[place - 1].word if place else ""
    if sort is Sort.DATE:
        return (
            _Figure("weekday", word) if word.endswith("day") and word not in ("today", "yesterday") else None
        )
    if word in _PERIODS or (before in _RECURRING and _is_time(word)):
        return _Figure("period", _days(1, _PERIODS.get(word, word)))
    if sort is not Sort.NUMBER:
        return None
    # A word may stand before a unit of time: "ten working days".
    unit, further = [*(token.word for token in row[place + 1 : place + 3]), "", ""][:2]
    unit = further if _is_time(further) and unit not in lexicon.UNITS and is_content(row[place + 1]) else unit
    measure = lexicon.UNITS.get(unit, ("", 0))[0]
    if word[0] in "$€£":
        return _Figure(word[0], word[1:])
    if ":" in word or measure == "clock":
        hour, minutes = word.partition(":")[::2]
        if measure == "clock" and hour.isdecimal() and len(hour) <= 2:
            hour = str(int(hour) % 12 + 12 * (unit == "pm"))
        return _Figure("clock", f"{hour}:{minutes or '00'}")
    if _is_time(unit) and word.replace(".", "", 1).isdecimal():
        return _Figure("period" if before in _RECURRING else measure, _days(float(word), unit))
    return _Figure(measure if measure == "size" else unit, word) if measure else _count(row, place)


def _is_time(unit: str) -> bool:
    return lexicon.UNITS.get(unit, ("", 0))[0] == "time"


def _days(count: float, unit: str) -> str:
    return f"{count * lexicon.UNITS[unit][1] / 86400:.3g} days"


def _count(row: Sequence[Token], place: int) -> _Figure:
    # "One" is seldom a count, unless the other statement counts the very same thing.
    start, reach = (place, 1) if row[place].text == "one" else (0, _BESIDE)
    before, after = (
        [token.stem for token in part if is_content(token) and token.sort is not Sort.NUMBER]
        for part in (row[start:place], row[place + 1 :])
    )
    return _Figure("", row[place].word.lstrip("~.v"), frozenset(before[-reach:] + after[:reach]))
