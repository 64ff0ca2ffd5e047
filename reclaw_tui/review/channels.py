"""What OpenClaw's channels and notes add to review: their kinds of item, and their sources."""

from reclaw_tui.review.kinds.base import Kind
from reclaw_tui.review.sources.base import Source

KINDS: dict[str, type[Kind]] = {}
SOURCES: tuple[type[Source], ...] = ()
