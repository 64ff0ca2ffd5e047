"""What two statements are to each other, given how rare their words are in the store."""

import re
from collections.abc import Callable

from reclaw_tui.model.statements import APART, CONFLICT, SIMILAR, Origin, Statement
from reclaw_tui.signals.assertions import Assertion, assertion_of
from reclaw_tui.signals.changed_facts import (
    changed_fact,
    differing_amounts,
    name_different_things,
)
from reclaw_tui.signals.disagreement import disagreement
from reclaw_tui.signals.moments import is_momentary
from reclaw_tui.signals.tokens import Sort

# The weight of the words that two statements share, as a part of all their words.
_ALIKE = 0.74
# A draft may well repeat something, and a file that is in every prompt is made by repeating.
_LIKE_A_DRAFT = 0.22
_LOOSELY_ALIKE = 0.3
_NEARLY = 0.7
_FEWEST_SHARED = 3
_FIELD = re.compile(r"[^:\n]{1,30}:\W{0,2}(?: \S+){1,4}")
_CLOCK = re.compile(r"\d\d:\d\d")

Weight = Callable[[str], float]


def is_reading(text: str) -> bool:
    """In a daily note, such a line holds for its day or its hour, and contradicts no other."""
    return _is_field(text) or _CLOCK.search(text) is not None


def _is_field(text: str) -> bool:
    """A label and a value. What it is about, only its headings say."""
    return _FIELD.fullmatch(text) is not None


def overlap(one: Assertion, other: Assertion, weight: Weight) -> float:
    whole = sum(map(weight, one.terms)) + sum(map(weight, other.terms))
    return 2 * sum(map(weight, one.terms & other.terms)) / whole if whole else 0.0


def may_be_reworded(one: Statement, other: Statement) -> bool:
    origins = one.origin, other.origin
    return Origin.DRAFT in origins or origins.count(Origin.LOADED) == 1


def relation(
    one: Statement, other: Statement, alike: float, nearest: float, is_rare: Callable[[str], bool]
) -> tuple[str, str] | None:
    """Its kind and its reason. `nearest` is how alike the first is to the statement that is most like it."""
    origins = {one.origin, other.origin}
    if Origin.SYNCED in origins and origins <= {Origin.SYNCED, Origin.RECORD, Origin.DRAFT}:
        return None
    if origins == {Origin.RECORD} and one.path == other.path != "":
        # The records of one session tell parts of one story.
        return None
    first, second = assertion_of(one.text), assertion_of(other.text)
    may_conflict = one.standing and other.standing and _share_a_subject(one, other)
    if may_conflict and (reason := changed_fact(first, second, is_rare)):
        return CONFLICT, reason
    if name_different_things(first, second):
        return None
    shared, amounts = len(first.terms & second.terms), differing_amounts(first, second)
    least, fewest = (_LIKE_A_DRAFT, 2) if Origin.DRAFT in origins else (_LOOSELY_ALIKE, _FEWEST_SHARED)
    is_loose = alike == nearest and alike >= least and shared >= fewest and may_be_reworded(one, other)
    # Only a draft is worth a look on so little. Its nearest may be a repeat of the one that it contradicts.
    is_near = alike >= max(_LOOSELY_ALIKE, _NEARLY * nearest) or (is_loose and shared >= _FEWEST_SHARED)
    is_rival = is_near and shared > 1 and may_conflict and Origin.DRAFT in origins
    if is_rival and not _is_twin(first, second) and (reason := disagreement(one.text, other.text)):
        return None if is_momentary(one.text) or is_momentary(other.text) else (CONFLICT, reason)
    if amounts:
        return None
    if first.terms == second.terms and origins <= {Origin.DRAFT, Origin.RECORD} and first.row == second.row:
        # Copies are duplicates, and fold.
        return None
    if alike >= _ALIKE and (first.negations + second.negations) % 2:
        return None
    if _is_twin(first, second) or not _can_repeat(one, other):
        return None
    return (SIMILAR, "") if is_loose or (alike >= _ALIKE and shared >= 2) else None


def may_mean_the_same(one: Statement, other: Statement) -> bool:
    """A model takes another figure, another host or the opposite for much the same."""
    first, second = assertion_of(one.text), assertion_of(other.text)
    if (one.scope and other.scope and one.scope != other.scope) or Origin.SYNCED in (
        one.origin,
        other.origin,
    ):
        return False
    differ = (
        differing_amounts(first, second) or name_different_things(first, second) or _is_twin(first, second)
    )
    return not differ and first.terms != second.terms and _can_repeat(one, other)


def _can_repeat(one: Statement, other: Statement) -> bool:
    """What says little by itself repeats only under the same subject, and a list's rows differ by design."""
    if one.path and (one.path, one.section) == (other.path, other.section):
        return min(len(one.text), len(other.text)) > 12 and not _is_field(one.text)
    first, second = assertion_of(one.text), assertion_of(other.text)
    says_little = min(len(first.terms), len(second.terms)) <= _FEWEST_SHARED
    if not (says_little and one.scope and other.scope):
        return True
    has_address = any(len(term) > 8 and "/" in term for term in first.terms & second.terms)
    return has_address or (one.section == other.section and one.standing and other.standing)


def _is_twin(first: Assertion, second: Assertion) -> bool:
    """One sentence said of two things: all that differs is a name on each side, in the same place."""
    own = [
        [
            (n, token)
            for n, token in enumerate(ours.row)
            if token.stem not in theirs.terms and token.stem in ours.terms
        ]
        for ours, theirs in ((first, second), (second, first))
    ]
    if not all(own) or own[0][0][0] != own[1][0][0]:
        return False
    return all(token.capital or token.sort is not Sort.WORD for side in own for _, token in side)


def _share_a_subject(one: Statement, other: Statement) -> bool:
    """What its author filed apart is apart. Between files, only hosts and the like tell subjects apart."""
    if not (one.scope or other.scope):
        # Titles have rules of their own.
        return not (one.topic and other.topic)
    if (one.path, one.section) == (other.path, other.section):
        return True
    if _is_field(one.text) or _is_field(other.text):
        return one.topic == other.topic != ""
    first, second = (set(filter(None, side.topic.split(APART))) for side in (one, other))
    if first <= second or second <= first:
        return True
    return one.path != other.path and not name_different_things(
        assertion_of(one.topic), assertion_of(other.topic)
    )
