"""What OmegaClaw adds to review: kinds of item, and sources of memory."""

from reclaw_tui.review.kinds.base import Kind
from reclaw_tui.review.kinds.omegaclaw import OmegaClawMemoryKind, OmegaClawTurnKind
from reclaw_tui.review.omegaclaw_rows import MEMORY_KIND, TURN_KIND
from reclaw_tui.review.sources.base import Source
from reclaw_tui.review.sources.omegaclaw import OmegaClawHistory, OmegaClawMemories

KINDS: dict[str, type[Kind]] = {MEMORY_KIND: OmegaClawMemoryKind, TURN_KIND: OmegaClawTurnKind}
SOURCES: tuple[type[Source], ...] = (OmegaClawMemories, OmegaClawHistory)
