"""Small pieces of English for messages."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from reclaw_tui.text.safe import shorten

_UNITS = (
    (365 * 86400, "y", "year"),
    (30 * 86400, "mo", "month"),
    (86400, "d", "day"),
    (3600, "h", "hour"),
    (60, "m", "minute"),
)


def counted(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun[:-1]}ies" if noun.endswith(("ry", "py")) else f"{count:,} {noun}s"


def listed(values: Iterable[str], conjunction: str = "and") -> str:
    *others, last = values
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def first_few(sentences: Sequence[str], shown: int = 3) -> str:
    more = [f"And {len(sentences) - shown:,} more."] if len(sentences) > shown else []
    return " ".join((*sentences[:shown], *more))


def quoted(title: str) -> str:
    return f'"{shorten(title, 48)}"'


def brief_span(seconds: float) -> str:
    """`3d`, for a narrow column."""
    return next((f"{int(seconds // size)}{unit}" for size, unit, _ in _UNITS if seconds >= size), "now")


def relative(seconds_ago: float) -> str:
    """`3 days ago`, or `in 3 days` for a negative span."""
    # Half a minute of slack, so that a day from now does not read as 23 hours a moment later.
    seconds = abs(seconds_ago) + (30 if seconds_ago < 0 else 0)
    for size, _, noun in _UNITS:
        if seconds >= size:
            span = counted(int(seconds // size), noun)
            return f"{span} ago" if seconds_ago > 0 else f"in {span}"
    return "just now"


def needs_extra(what: str, extra: str) -> str:
    """It never names the distribution: on a package index, that name may be a stranger's."""
    return (
        f'{what} needs the extra {extra}: install reclaw again from its clone as ".[{extra}]", '
        f"or with `reclaw install HOST --extras {extra}`."
    )


def changes_in_words(entries: int, files: int) -> str:
    """As every screen and command counts what waits in Changes."""
    return counted(entries, "entry") + f" in {counted(files, 'file')}" * bool(files)


def abbreviated(path: Path) -> str:
    home = Path.home()
    return (
        str(Path("~", path.relative_to(home)))
        if path.is_relative_to(home) and home != home.parent
        else str(path)
    )
