"""Time, as seconds since the epoch."""

import os
import re
import time
from datetime import UTC, date, datetime, timedelta

from reclaw_tui.model.errors import UsageError

DAY = 86400.0
_SPAN = re.compile(r"(\d{1,6}(?:\.\d+)?)\s*([a-z]+)")
_SECONDS = {
    name: seconds
    for names, seconds in (
        ("s sec second", 1.0),
        ("m min minute", 60.0),
        ("h hour", 3600.0),
        ("d day", DAY),
        ("w week", 7 * DAY),
        ("mo month", 30 * DAY),
        ("y year", 365 * DAY),
    )
    for name in names.split()
}
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MORNING = 9
_LATEST = datetime(9999, 1, 1, tzinfo=UTC).timestamp()


def now() -> float:
    """The present, unless RECLAW_NOW holds the clock at a given time."""
    if held := os.environ.get("RECLAW_NOW"):
        if (moment := parse_time(held)) is None:
            raise UsageError(f"RECLAW_NOW must be a time such as 2026-12-01T12:00:00Z, not {held!r}.")
        return moment
    return time.time()


def iso(moment: float) -> str:
    """The form that both plugins write: UTC, with milliseconds."""
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def local(moment: float) -> str:
    return datetime.fromtimestamp(moment).strftime("%Y-%m-%d %H:%M")


def parse_time(text: str) -> float | None:
    """Read a stored time. One without a zone is UTC."""
    try:
        parsed = datetime.fromisoformat(text.strip())
        moment = (parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        return None
    return moment if 0 <= moment < _LATEST else None


def parse_span(text: str) -> float | None:
    """Read `90m`, `4h` or `2 weeks` as seconds."""
    if not (match := _SPAN.fullmatch(text.strip().lower())):
        return None
    unit = _SECONDS.get(match[2]) or (len(match[2]) > 2 and _SECONDS.get(match[2].removesuffix("s")))
    return float(match[1]) * unit if unit else None


def parse_day(text: str) -> date | None:
    """A date, today, yesterday, or the latest of a weekday, in the host's time zone."""
    today = datetime.fromtimestamp(now()).date()
    days = {name: (today.weekday() - number) % 7 for number, name in enumerate(WEEKDAYS)}
    for name, back in {**days, "today": 0, "yesterday": 1}.items():
        if len(text) >= 3 and name.startswith(text):
            return today - timedelta(days=back)
    try:
        return date.fromisoformat(text) if re.fullmatch(r"[12]\d{3}-\d\d-\d\d", text) else None
    except ValueError:
        return None


def parse_since(text: str) -> float:
    """Read a past time as an operator types it: a span back from now, a day, or a moment."""
    if day := parse_day(text.strip().lower()):
        return datetime(day.year, day.month, day.day).timestamp()
    if (span := parse_span(text)) is not None:
        return now() - span
    if (moment := parse_time(text)) is None:
        raise UsageError(
            f"Cannot read {text!r} as a time. Use a span (4h, 3d), yesterday, a weekday or a date."
        )
    return moment


def parse_until(text: str) -> float:
    """Read a future time as an operator types it, in the host's time zone."""
    start = now()
    moment = _typed_moment(text.strip(), start)
    if moment is None or not 0 <= moment < _LATEST:
        raise UsageError(
            f"Cannot read {text!r} as a time. Use a span (4h, 3d, 2w), tomorrow, a weekday, "
            "17:30, 2027-01-15 or 2027-01-15 09:00."
        )
    if moment <= start:
        raise UsageError(f"{local(moment)} is not in the future.")
    return moment


def _typed_moment(text: str, start: float) -> float | None:
    if (span := parse_span(text)) is not None:
        return start + span
    today = datetime.fromtimestamp(start)
    morning = today.replace(hour=_MORNING, minute=0, second=0, microsecond=0)
    if text.lower() == "tomorrow":
        return (morning + timedelta(days=1)).timestamp()
    for number, weekday in enumerate(WEEKDAYS):
        if len(text) >= 3 and weekday.startswith(text.lower()):
            return (morning + timedelta(days=(number - today.weekday() - 1) % 7 + 1)).timestamp()
    try:
        if clock := re.fullmatch(r"(\d{1,2}):(\d\d)", text):
            at = morning.replace(hour=int(clock[1]), minute=int(clock[2]))
            return (at if at > today else at + timedelta(days=1)).timestamp()
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError):
        return None
