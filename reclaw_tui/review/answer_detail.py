"""An answer and its scores, as blocks."""

from reclaw_tui.model.detail import Block, Line, section
from reclaw_tui.recall.scoring import WEIGHTS, Grounds, Match
from reclaw_tui.review.kinds.blocks import muted
from reclaw_tui.stores.totalreclaw.settings import PluginSettings

_BAR = 20
_PART_NAMES = ("relevance", "evidence", "recency", "overlap")
VERDICT_TONES = {
    "prior_fix_found": "good",
    "context_found": "good",
    "conflicting_memory": "danger",
    "no_match": "muted",
}


def _bar(part: float) -> str:
    return f"{'█' * round(part * _BAR):░<{_BAR}} {part:.2f}"


def _grounds_bars(grounds: Grounds) -> list[Line]:
    """What relevance is made of, unless that is the text alone."""
    parts = {"text": grounds.text, "meaning": grounds.semantic, "session": grounds.neighbours or None}
    bars = [Line(_bar(part), f"  {name:<7}", "muted") for name, part in parts.items() if part is not None]
    return bars if len(bars) > 1 else []


def score_blocks(match: Match) -> list[Block]:
    bars = [
        Line(f"{_bar(part)} x {weight:.2f}", f"{name:<9}")
        for name, part, weight in zip(_PART_NAMES, match.parts, WEIGHTS[match.document.kind], strict=True)
    ]
    if grounds := match.grounds:
        bars[1:1] = _grounds_bars(grounds)
    weak = "" if match.relevant else muted("Too little of the prompt is in it for the agent to be given it.")
    return section(f"Score {match.score:.3f}", *bars, weak)


def block_blocks(block: str, settings: PluginSettings) -> list[Block]:
    nothing = "Nothing." if settings.auto_recall else "Nothing: recall is switched off in the settings."
    return section("For this prompt, the agent receives", muted(block or nothing))
