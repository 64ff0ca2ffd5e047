"""Finding the claims of a list that contradict one another, without comparing all pairs."""

from collections.abc import Sequence

from reclaw_tui.model.guard import Guard
from reclaw_tui.model.limits import MET_PER_KEY
from reclaw_tui.model.records import Record
from reclaw_tui.signals.pairs.claims import Claim, claim_of
from reclaw_tui.signals.pairs.relation import Relation, compare


def rivals_among(texts: Sequence[str]) -> tuple[dict[int, int], dict[int, str]]:
    """By a text's place: the latest that it contradicts, and why it is unchecked. Give the oldest first."""
    rivals: dict[int, int] = {}
    failures: dict[int, str] = {}
    claims: dict[int, Claim] = {}
    filed: dict[str, list[int]] = {}
    for number, text in enumerate(texts):
        with Guard() as guard:
            claim = claims[number] = claim_of(Record("environment_state", text, text))
            own, sought = claim.keys()
            for other in sorted({n for key in sought for n in filed.get(key, [])[-MET_PER_KEY:]}):
                if compare(claim, claims[other]).relation is Relation.CONFLICT:
                    rivals |= {number: other, other: number}
            for key in own:
                filed.setdefault(key, []).append(number)
        if guard.failure:
            failures[number] = guard.failure
    return rivals, failures


def contradicting(record: Record, others: Sequence[Record]) -> list[Record]:
    """As comparing the whole store would find them."""
    found = []
    for other in others:
        with Guard():
            ours, theirs = claim_of(record), claim_of(other)
            meet = not set(ours.keys()[1]).isdisjoint(theirs.keys()[0])
            found += [other] * (meet and compare(ours, theirs).relation is Relation.CONFLICT)
    return found
