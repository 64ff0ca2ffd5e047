"""What two statements are to each other, given how rare their words are in the store."""

import math
import re
from collections.abc import Callable
from itertools import pairwise
from typing import Protocol

from reclaw_tui.model.statements import APART, CONFLICT, SIMILAR, Origin, Statement, are_apart
from reclaw_tui.signals import lexicon
from reclaw_tui.signals.moments import is_momentary
from reclaw_tui.signals.pairs.assertions import Assertion, assertion_of
from reclaw_tui.signals.pairs.changed_facts import (
    OPPOSITE,
    VALUES,
    changed_fact,
    differing_amounts,
    name_different_things,
)
from reclaw_tui.signals.pairs.disagreement import disagreement
from reclaw_tui.signals.pairs.figures import differ_in_a_figure
from reclaw_tui.signals.pairs.tokens import PAUSE, Sort
from reclaw_tui.text.statements import is_fragment, is_task

# The weight of the words that two statements share, as a part of all their words.
_ALIKE = 0.74
# A draft may well repeat something, so this nearness is enough.
_LIKE_A_DRAFT = 0.22
# Nearness, times the root of the number of shared words. Two figures say more than a denial does.
_REWORDED = 0.75
_RIVAL = {VALUES: 0.38, OPPOSITE: 0.47}
_NEARLY = 0.7
_FEWEST_SHARED = 3
_REFRAIN = 5
_RIVAL_WRITES = "both would change one entry, and only one can"
_FIELD = re.compile(r"[^:\n]{1,30}:\W{0,2}(?: \S+){1,4}")
_LABEL = re.compile(r"\W{0,2}(\w[^:*\n]{0,30})\**:\** ")
_ROW_OR_CODE = ("|", "```", "~~~")
_CLOCK = re.compile(r"\d\d:\d\d")

Weight = Callable[[str], float]


class Rarity(Protocol):
    """Of words, in the store."""

    @property
    def weight(self) -> Weight: ...

    def is_rare(self, term: str) -> bool: ...


def is_reading(text: str) -> bool:
    """In a daily note, such a line holds for its day or its hour, and contradicts no other."""
    return _is_field(text) or _CLOCK.search(text) is not None


def _is_field(text: str) -> bool:
    """A label and a value. What it is about, only its headings say."""
    return _FIELD.fullmatch(text) is not None


def _are_filed(one: Statement, other: Statement) -> bool:
    """An entry of a file is among them, and no draft. It is memory already, so a flag must be surer."""
    return bool(one.scope or other.scope) and Origin.DRAFT not in (one.origin, other.origin)


def _may_meet(one: Statement, other: Statement) -> bool:
    """Two files that are read on demand are seldom given together, and a daily note was true on its day."""
    if any(is_task(side.text) or side.text.startswith("|") for side in (one, other)):
        return False
    origins = {one.origin, other.origin}
    return not origins <= {Origin.DAILY, Origin.NOTE} or (one.path == other.path and origins == {Origin.NOTE})


def _are_neighbours(one: Statement, other: Statement) -> bool:
    return (one.scope, one.path, one.section) == (other.scope, other.path, other.section)


def _overlap(one: Assertion, other: Assertion, weight: Weight) -> float:
    whole = sum(map(weight, one.terms)) + sum(map(weight, other.terms))
    return 2 * sum(map(weight, one.terms & other.terms)) / whole if whole else 0.0


def nearness(one: frozenset[str], other: frozenset[str], weight: Weight) -> float:
    """Kinder than the overlap to a short statement inside a long one, and less swayed by everyday words."""
    shared, first, second = (
        sum(map(weight, terms)) - sum(map(weight, terms & lexicon.EVERYDAY)) / 2
        for terms in (one & other, one, other)
    )
    return shared / math.sqrt(first * second) if shared else 0.0


def may_be_reworded(one: Statement, other: Statement) -> bool:
    return Origin.DRAFT in (one.origin, other.origin)


def relation(
    one: Statement, other: Statement, near: float, nearest: float, rarity: Rarity
) -> tuple[str, str] | None:
    """Its kind and its reason. `near` is their nearness, and `nearest` the first's greatest to any."""
    origins = {one.origin, other.origin}
    if Origin.REWRITE in origins:
        return (CONFLICT, _RIVAL_WRITES) if (one.origin, one.text) == (other.origin, other.text) else None
    if _are_filed(one, other) and not _may_meet(one, other):
        return None
    if Origin.SYNCED in origins and origins <= {Origin.SYNCED, Origin.RECORD, Origin.DRAFT}:
        return None
    if origins == {Origin.RECORD} and one.path == other.path != "":
        # The records of one session tell parts of one story.
        return None
    first, second = assertion_of(one.text), assertion_of(other.text)
    may_conflict = one.standing and other.standing and _share_a_subject(one, other)
    if may_conflict and (reason := changed_fact(first, second, rarity.is_rare, _are_filed(one, other))):
        return CONFLICT, reason
    shared = len(first.terms & second.terms)
    if shared < 2 or name_different_things(first, second):
        return None
    if (is_twin := _is_twin(first, second)) and not _differ_in_amounts_alone(first, second):
        return None
    # Only a draft is worth a look on so little. Its nearest may be a repeat of the one that it contradicts.
    is_rival = Origin.DRAFT in origins and near >= _NEARLY * nearest
    reason = disagreement(one.text, other.text) if is_rival and may_conflict else ""
    if reason and near * math.sqrt(shared) >= _RIVAL[reason]:
        return None if is_momentary(one.text) or is_momentary(other.text) else (CONFLICT, reason)
    if first.terms == second.terms and origins <= {Origin.DRAFT, Origin.RECORD} and first.row == second.row:
        # Copies are duplicates, and fold.
        return None
    if is_twin:
        return None
    if _overlap(first, second, rarity.weight) >= _ALIKE:
        agree = not (differing_amounts(first, second) or (first.negations + second.negations) % 2)
    else:
        agree = near == nearest and _is_reworded(one, other, near, shared)
    return (SIMILAR, "") if agree and _can_repeat(one, other) else None


def _is_reworded(one: Statement, other: Statement, near: float, shared: int) -> bool:
    """The more words two share, the smaller a part of them these need be."""
    if Origin.DRAFT in (one.origin, other.origin):
        is_near = near >= _LIKE_A_DRAFT
    else:
        is_near = (
            not _are_filed(one, other) and shared >= _FEWEST_SHARED and near * math.sqrt(shared) >= _REWORDED
        )
    return is_near and not differ_in_a_figure(assertion_of(one.text), assertion_of(other.text))


def may_mean_the_same(one: Statement, other: Statement) -> bool:
    """A model takes another figure, another host or the opposite for much the same."""
    first, second = assertion_of(one.text), assertion_of(other.text)
    if are_apart(one, other) or Origin.SYNCED in (one.origin, other.origin):
        return False
    differ = (
        differing_amounts(first, second) or name_different_things(first, second) or _is_twin(first, second)
    )
    return not differ and first.terms != second.terms and _can_repeat(one, other)


def _stands_alone(one: Statement) -> bool:
    """A daily note is the record of its day, and a fragment says nothing without what is around it."""
    is_part = _is_field(one.text) or is_fragment(one.text) or one.text.startswith(_ROW_OR_CODE)
    return bool(one.is_whole) and one.origin != Origin.DAILY and not (one.scope and is_part)


def _can_repeat(one: Statement, other: Statement) -> bool:
    """What says little by itself repeats only under the same subject, and a list's rows differ by design."""
    # Each agent needs a copy of its own.
    if one.reader != other.reader or not all(map(_stands_alone, (one, other))):
        return False
    if one.origin == other.origin == Origin.NOTE:
        # A repeat costs nothing until it is in a prompt.
        return False
    labels = {
        found[1].casefold() for side in (one, other) if side.scope and (found := _LABEL.match(side.text))
    }
    if len(labels) > 1:
        return False
    if one.path and _are_neighbours(one, other):
        return min(len(one.text), len(other.text)) > 12 and not _is_field(one.text)
    first, second = assertion_of(one.text), assertion_of(other.text)
    if one.path and one.path == other.path and one.text == other.text and len(first.terms) <= _REFRAIN:
        # A refrain of sections that are laid out alike.
        return False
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


def _differ_in_amounts_alone(first: Assertion, second: Assertion) -> bool:
    """The number of a room or a ticket is a name."""
    return all(
        token.sort is Sort.NUMBER and before.stem not in lexicon.LABELS
        for ours, theirs in ((first, second), (second, first))
        for before, token in pairwise((PAUSE, *ours.row))
        if token.stem in ours.terms - theirs.terms
    )


def _share_a_subject(one: Statement, other: Statement) -> bool:
    """What its author filed apart is apart. Between files, only hosts and the like tell subjects apart."""
    if not (one.scope or other.scope):
        # Titles have rules of their own.
        return not (one.topic and other.topic)
    if _are_neighbours(one, other):
        return True
    if _is_field(one.text) or _is_field(other.text):
        return one.topic == other.topic != ""
    first, second = (set(filter(None, side.topic.split(APART))) for side in (one, other))
    if first <= second or second <= first:
        return True
    return (one.scope, one.path) != (other.scope, other.path) and not name_different_things(
        assertion_of(one.topic), assertion_of(other.topic)
    )
