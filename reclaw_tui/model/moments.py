"""A past time, as an operator or an agent types it."""

import re
from datetime import date, datetime, time, timedelta

from reclaw_tui.model.clock import WEEKDAYS, iso, now, parse_span
from reclaw_tui.model.errors import UsageError

FORMS = "2026-05-02 08:00:01, 2026-05-02T08:00Z, 2026-05-02, 14:00, yesterday 14:00, monday, 2h ago or now"
_NOON = time(12)


def parse_moment(text: str) -> float:
    """Without a zone it is the host's time, and a day alone is its noon. Raises UsageError."""
    try:
        moment = _moment(" ".join(text.strip().strip("\"'").lower().split()))
        # Only a time that can be printed is of use.
        iso(moment), datetime.fromtimestamp(moment)
    except (ValueError, OverflowError, OSError):
        raise UsageError(f"Cannot read {text!r} as a time. Use a form such as {FORMS}.") from None
    return moment


def _moment(text: str) -> float:
    present = now()
    if text == "now":
        return present
    if (span := parse_span(re.sub(r"\Aan? ", "1 ", text.removesuffix(" ago")))) is not None:
        return present - span
    today = datetime.fromtimestamp(present).date()
    parts = re.fullmatch(r"(.*?) ?(?:\bat )?(?<![\w:+-])(\d\d?):(\d\d)(?::(\d\d))?", text)
    name = parts[1] if parts else text
    clock = time(int(parts[2]), int(parts[3]), int(parts[4] or 0)) if parts else _NOON
    if parts and not name:
        passed = datetime.combine(today, clock).timestamp() <= present
        name = "today" if passed else "yesterday"
    if day := _day(name, today):
        return datetime.combine(day, clock).timestamp()
    return datetime.fromisoformat(text.upper()).timestamp()


def _day(name: str, today: date) -> date | None:
    if name in ("today", "yesterday"):
        return today - timedelta(days=name == "yesterday")
    for number, weekday in enumerate(WEEKDAYS):
        if len(short := name.removeprefix("last ")) >= 3 and weekday.startswith(short):
            return today - timedelta(days=(today.weekday() - number - 1) % 7 + 1)
    return date.fromisoformat(name) if re.fullmatch(r"\d{4}-\d\d-\d\d", name) else None
