"""What the kinds of TotalReClaw's items share."""

from reclaw_tui.review.kinds.base import Kind
from reclaw_tui.sources.totalreclaw.conflicts import Conflicts
from reclaw_tui.sources.totalreclaw.source import TotalReClawSource


class TotalReClawKind(Kind):
    redacts = True

    @property
    def conflicts(self) -> Conflicts:
        return self.context.source(TotalReClawSource).conflicts
