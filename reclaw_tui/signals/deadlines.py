"""The day by which a statement says that something is due or ends."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from reclaw_tui.text.dates import MONTH, MONTH_NUMBERS, without_stamps
from reclaw_tui.text.patterns import lazy
from reclaw_tui.text.sentences import sentences

_DATE = lazy(
    rf"\b(?:(?P<iso>\d{{4}}-\d\d-\d\d)(?![\w/-]|\.\w)|(?:(?P<day>\d\d?)(?:st|nd|rd"
    rf"|th)? (?:of )?(?P<month>{MONTH})"
    rf"|(?P<month_first>{MONTH})\.? (?P<day_last>\d\d?)(?:st|nd|rd|th)?)\b(?:,? (?P<year>20\d\d))?)"
)
# Just before the date, these make it an end or a time to come.
_AHEAD = lazy(
    r"(?:\b(?:until|till|through|thru|by|before|up to|due|deadline|expires?|ends|lapses|runs out|renews"
    r"|starts|opens|closes|arrives|is|are"
    r"|will \w+(?: \w+){0,4}(?: from [\w -]{3,20} to)?|planned|scheduled|booked|next)\b"
    r"(?:[ :,(]+(?:on|for|at|the|this|is|end of|[a-z]+day|mon|tue|wed|thu|fri|sat|sun)\b)*[ :,(]*"
    r"|\d ?[–—-] ?)$"
)
# What holds from a day on is all the truer once that day has passed.
_BEGINS = lazy(
    r"\b(?:from|as of|as from|starting|beginning|effective)\b(?:[ :,]+(?:on|the|this|[a-z]+day)\b)*[ :,]*$"
)
_OVER = lazy(
    r"\b(?:was|were|had|did|done|been|expired|ended|ran|went|took|paid|sent|met|finished|completed|since"
    r"|every|each"
    r"|birthday|anniversary|yearly|annual\w*)\b|\[x\]|✅|~~"
)
_SOON = lazy(r"\b(?:tomorrow|next week)\b")
# A day without a year that lies further ahead than this is one that has passed.
_FURTHEST = timedelta(days=270)


def deadline_of(text: str, written: float) -> float | None:
    """The end of its last such day. `written` tells the year of a date that has none."""
    text, today = (
        without_stamps(text).casefold().replace("*", ""),
        datetime.fromtimestamp(max(written, 0)).date(),
    )
    if not ((any(map(str.isdigit, text)) and _DATE.regex.search(text)) or _SOON.regex.search(text)):
        return None
    days = []
    for sentence in (text[start:end] for start, end in sentences(text)):
        if _OVER.regex.search(sentence):
            continue
        for soon in _SOON.regex.finditer(sentence):
            if not _BEGINS.regex.search(_before(soon)):
                days.append(today + timedelta(1 if soon[0] == "tomorrow" else 14))
        for found in _DATE.regex.finditer(sentence):
            with suppress(ValueError):
                if _AHEAD.regex.search(_before(found)) and not _BEGINS.regex.search(_before(found)):
                    days.append(_day(found, today))
    is_dated = days and 1970 < max(days).year < 3000
    return datetime.combine(max(days), datetime.max.time()).timestamp() if is_dated else None


def _before(found: re.Match[str]) -> str:
    return found.string[max(found.start() - 60, 0) : found.start()]


def _day(found: re.Match[str], today: date) -> date:
    if found["iso"]:
        return date.fromisoformat(found["iso"])
    month = MONTH_NUMBERS[(found["month"] or found["month_first"])[:3]]
    day = int(found["day"] or found["day_last"])
    if found["year"]:
        return date(int(found["year"]), month, day)
    return max(
        one for years in (-1, 0, 1) if (one := date(today.year + years, month, day)) <= today + _FURTHEST
    )
