"""Whether two texts are duplicates, in conflict or independent. Similar is not the same."""

from dataclasses import dataclass
from enum import Enum

from reclaw_tui.signals.claims import Claim
from reclaw_tui.text.words import overlap

# Events and obstacles pile up under one title without contradicting each other.
_EPISODIC = frozenset({"outcome", "blocker"})
# The plugin guesses between these two from single words, so they are compared as one.
_STANDING = frozenset({"decision", "environment_state"})


class Relation(Enum):
    DUPLICATE = "duplicate"
    CONFLICT = "conflict"
    INDEPENDENT = "independent"


@dataclass(frozen=True, slots=True)
class Verdict:
    relation: Relation
    reason: str = ""


_INDEPENDENT = Verdict(Relation.INDEPENDENT)


def compare(first: Claim, second: Claim) -> Verdict:
    categories = {first.category, second.category}
    if first.qualifiers != second.qualifiers or (len(categories) > 1 and not categories <= _STANDING):
        return _INDEPENDENT
    same_title = len(first.subject ^ second.subject) <= 1 and bool(first.subject & second.subject)
    same_frame = bool(first.frame) and first.frame == second.frame
    if first.terms == second.terms:
        return Verdict(Relation.DUPLICATE, "they say the same") if same_title else _INDEPENDENT
    if not same_title and not (same_frame and (first.untitled or second.untitled)):
        return _INDEPENDENT
    if same_frame and (reason := _differing_value(first, second)):
        return Verdict(Relation.CONFLICT, reason)
    if categories & _EPISODIC or (first.untitled and second.untitled):
        return _INDEPENDENT
    return _compare_wordings(first, second)


def _differing_value(first: Claim, second: Claim) -> str:
    if first.negated != second.negated:
        return "one says the opposite of the other"
    if (
        first.values
        and second.values
        and not (first.values <= second.values or second.values <= first.values)
    ):
        return "they give different values"
    return ""


def _compare_wordings(first: Claim, second: Claim) -> Verdict:
    ours, theirs = frozenset(first.terms), frozenset(second.terms)
    if ours == theirs:
        return Verdict(Relation.CONFLICT, "they give a different order")
    related = first.subject == second.subject or overlap(ours, theirs) >= 0.3
    if related and (reason := _differing_value(first, second)) and first.category != "failure_fix":
        return Verdict(Relation.CONFLICT, reason)
    if not related or ours < theirs or theirs < ours:
        return _INDEPENDENT
    what = "fixes" if first.category == "failure_fix" else "answers"
    return Verdict(Relation.CONFLICT, f"they give different {what}")
