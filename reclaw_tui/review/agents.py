"""What the agent's tools add to review: kinds of item, and sources of memory."""

from reclaw_tui.review.kinds.base import Kind
from reclaw_tui.review.kinds.forget_requests import ForgetRequestKind
from reclaw_tui.review.kinds.session_memories import SessionMemoryKind
from reclaw_tui.review.sources.base import Source
from reclaw_tui.review.sources.session import SessionSource

KINDS: dict[str, type[Kind]] = {"forget-request": ForgetRequestKind, "session-memory": SessionMemoryKind}
SOURCES: tuple[type[Source], ...] = (SessionSource,)
