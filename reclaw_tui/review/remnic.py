"""What Remnic adds to review: its kinds of item, and its sources of memory."""

from reclaw_tui.review.kinds.base import Kind
from reclaw_tui.review.kinds.procedures import ProcedureKind
from reclaw_tui.review.sources.base import Source

KINDS: dict[str, type[Kind]] = {"procedure": ProcedureKind}
SOURCES: tuple[type[Source], ...] = ()
