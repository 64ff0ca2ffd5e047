"""What Backboard adds to review: kinds of item, and sources of memory."""

from reclaw_tui.review.kinds.backboard import BackboardKind
from reclaw_tui.review.kinds.base import Kind
from reclaw_tui.review.sources.backboard import Backboard
from reclaw_tui.review.sources.base import Source

KINDS: dict[str, type[Kind]] = {"backboard": BackboardKind}
SOURCES: tuple[type[Source], ...] = (Backboard,)
