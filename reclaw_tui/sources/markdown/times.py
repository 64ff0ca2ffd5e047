"""When a note says that it was written."""

import re
from datetime import date, datetime, time, tzinfo
from typing import NamedTuple

_DAY = r"(?P<day>[12]\d{3}-[01]\d-[0-3]\d)"
_CLOCK = r"(?P<clock>(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d)?)(?:\.\d+)?(?P<offset>Z|[+-]\d\d:\d\d(?=\W|$))?"
_MOMENT = re.compile(rf"\b{_DAY}[T ]{_CLOCK}")
_ANY_DAY, _ANY_CLOCK = re.compile(rf"\b{_DAY}\b"), re.compile(rf"\b{_CLOCK}(?!\d)")
_OPENING_DAY, _OPENING_CLOCK = re.compile(rf"\W{{0,6}}{_DAY}\b"), re.compile(rf"\W{{0,6}}{_CLOCK}(?![\d-])")
# A promoted line is as old as the note that it came from.
_OBSERVED = re.compile(rf"(?:<!--\s*observed: ?|openclaw-memory-promotion:\w+:memory/| source=memory/){_DAY}")
# A time further on in a line is what it speaks of.
_STAMP_WITHIN = 48


class Stated(NamedTuple):
    day: date | None = None
    clock: time | None = None

    def within(self, outer: "Stated") -> "Stated":
        return self if self.day else Stated(outer.day, self.clock or outer.clock)

    def timestamp(self, zone: tzinfo | None) -> float | None:
        if self.day is None:
            return None
        clock = self.clock or time()
        return datetime.combine(self.day, clock, clock.tzinfo or zone).timestamp()


def _stated(*matches: re.Match[str] | None) -> Stated:
    parts = {name: value for match in matches if match for name, value in match.groupdict().items() if value}
    try:
        day = date.fromisoformat(parts["day"]) if "day" in parts else None
        # Without a day, what looks like an offset is the end of a range.
        clock = parts.get("clock", "") + (parts.get("offset", "") if day else "")
        return Stated(day, time.fromisoformat(clock) if clock else None)
    except ValueError:
        return Stated()


def of_heading(text: str) -> Stated:
    return _stated(_MOMENT.search(text) or _ANY_DAY.search(text), _ANY_CLOCK.search(text))


def of_line(text: str, raw: str) -> Stated:
    if (moment := _MOMENT.search(text, 0, _STAMP_WITHIN + 30)) and moment.start() < _STAMP_WITHIN:
        return _stated(moment)
    found = _OPENING_DAY.match(text) or _OPENING_CLOCK.match(text) or _OBSERVED.search(raw)
    return _stated(found) if found else Stated()


def has_clock(text: str) -> bool:
    return bool(_ANY_CLOCK.search(text) or _MOMENT.search(text))


def opens_with_clock(text: str) -> bool:
    return bool(_OPENING_CLOCK.match(text) or _MOMENT.match(text.lstrip("[")))


def without_times(text: str) -> str:
    return _ANY_CLOCK.sub("", _ANY_DAY.sub("", _MOMENT.sub("", text)))
