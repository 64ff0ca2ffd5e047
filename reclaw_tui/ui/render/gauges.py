"""Bars and sparklines. Each has its figure beside it, so nothing rests on the picture alone."""

from collections.abc import Sequence

from rich.text import Text

from reclaw_tui.model.entries import PromptUse
from reclaw_tui.ui.render.styled import in_tones, joined, styled

# Short of the full height, so that one row's does not run into the next.
_LEVELS = "▁▂▃▄▅▆"
_NEARLY_FULL = 0.9


def gauge(use: PromptUse, width: int = 10) -> Text:
    """Without a limit there is no bar."""
    if use.left_out or not use.limit:
        return in_tones([("left out", "danger") if use.left_out else (f"{use.size:,} chars", "muted")])
    share = use.size / use.limit
    tone = "danger" if use.is_over else "good" if share < _NEARLY_FULL else "warning"
    return joined(bar(share, tone, width), styled(f" {share:>4.0%}", tone))


def bar(share: float, tone: str, width: int = 10) -> Text:
    filled = min(max(round(share * width), 1), width)
    return in_tones([("█" * filled, tone), ("░" * (width - filled), "border")])


def sparkline(totals: Sequence[int]) -> str:
    most = max(totals, default=0) or 1
    return "".join(_LEVELS[round(total / most * (len(_LEVELS) - 1))] for total in totals)
