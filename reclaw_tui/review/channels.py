"""What OpenClaw's channels and notes add to review: their kinds of item, and their sources."""

from reclaw_tui.review.kinds.base import Kind
from reclaw_tui.review.kinds.messages import MessageKind
from reclaw_tui.review.kinds.notes import NoteKind
from reclaw_tui.review.sources.base import Source
from reclaw_tui.review.sources.channels import Channels
from reclaw_tui.review.sources.notes import NoteSource

KINDS: dict[str, type[Kind]] = {"message": MessageKind, "note": NoteKind}
SOURCES: tuple[type[Source], ...] = (NoteSource, Channels)
