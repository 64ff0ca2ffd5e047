"""Finding the claims of a list that contradict one another, without comparing all pairs."""

from collections.abc import Sequence

from reclaw_tui.signals.claims import Claim
from reclaw_tui.signals.relation import Relation, compare

# Under one subject a claim meets only the latest few. A crowd then costs linear time, and settling
# one of its pairs brings up the next.
MET_PER_KEY = 6


def rivals_among(claims: Sequence[Claim]) -> dict[int, int]:
    """For each claim that contradicts others, by its place, the latest of those. Give the oldest first."""
    rivals: dict[int, int] = {}
    filed: dict[str, list[int]] = {}
    for number, claim in enumerate(claims):
        own, sought = claim.keys()
        for other in sorted({n for key in sought for n in filed.get(key, [])[-MET_PER_KEY:]}):
            if compare(claim, claims[other]).relation is Relation.CONFLICT:
                rivals |= {number: other, other: number}
        for key in own:
            filed.setdefault(key, []).append(number)
    return rivals
