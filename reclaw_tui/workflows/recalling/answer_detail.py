"""An answer and its scores, as blocks."""

from reclaw_tui.model.detail import Block, Line, section
from reclaw_tui.recall.scoring import WEIGHTS, Grounds, Match
from reclaw_tui.review.kinds.blocks import muted
from reclaw_tui.text.phrases import quoted
from reclaw_tui.workflows.recalling.given import Given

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
    weak = "" if match.relevant else muted(_why_not(match))
    return section(f"Score {match.score:.3f}", *bars, weak)


def _why_not(match: Match) -> str:
    if match.other_subject:
        return f"It is not about {quoted(match.other_subject)}, so the agent is not given it."
    return "Too little of the prompt is in it for the agent to be given it."


def block_blocks(given: Given) -> list[Block]:
    notes = (Line(note, tone="warning") for note in given.notes)
    return section("For this prompt, the agent receives", muted(given.block or "Nothing."), *notes)
