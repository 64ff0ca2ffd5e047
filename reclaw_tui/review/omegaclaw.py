"""What OmegaClaw adds to review: kinds of item, and sources of memory."""

from reclaw_tui.review.kinds.base import Kind
from reclaw_tui.review.sources.base import Source

KINDS: dict[str, type[Kind]] = {}
SOURCES: tuple[type[Source], ...] = ()
