"""What Remnic adds to review: its kinds of item, and its sources of memory."""

from reclaw_tui.review.kinds.base import Kind
from reclaw_tui.review.kinds.contradictions import ContradictionKind
from reclaw_tui.review.kinds.memories import MemoryKind
from reclaw_tui.review.kinds.procedures import ProcedureKind
from reclaw_tui.review.sources.base import Source
from reclaw_tui.review.sources.remnic import RemnicSource

KINDS: dict[str, type[Kind]] = {
    "memory": MemoryKind,
    "procedure": ProcedureKind,
    "contradiction": ContradictionKind,
}
SOURCES: tuple[type[Source], ...] = (RemnicSource,)
