"""What the kinds of Remnic's items share."""

from reclaw_tui.review.kinds.base import Kind
from reclaw_tui.sources.remnic.source import RemnicSource


class RemnicKind(Kind):
    @property
    def remnic(self) -> RemnicSource:
        return self.context.source(RemnicSource)
