"""Whether two statements on one subject disagree, though their words cannot be laid side by side.

This is weaker evidence than an alignment, so it is asked only of a draft and what is most like it.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from reclaw_tui.signals import lexicon
from reclaw_tui.signals.pairs.assertions import Assertion, assertion_of, is_content, terms_of
from reclaw_tui.signals.pairs.changed_facts import OPPOSITE, VALUES
from reclaw_tui.signals.pairs.figures import differ_in_a_figure
from reclaw_tui.signals.pairs.tokens import Sort, Token
from reclaw_tui.text.patterns import lazy
from reclaw_tui.text.words import stem

# How many words a denial covers, as in "no dead-letter queue".
_REACH = 3
_JOINT = lazy(r"(?i)[,;:.!?](?!\S)|\s[-–—]\s|\s(?=(?:and|but|so|because|since|if|when|unless|until)\s)")
_CONDITIONS = frozenset(("if", "when", "unless", "until", "without"))
_CONTRASTS = frozenset(("instead", "rather"))
_PRESENT = lexicon.COPULAS | {"has", "have", "get", "gets", "must", "should", "can"}
_NAME = lazy(r"(?<=[a-z,] )[A-Z][a-z]+\b")


class _Stance(NamedTuple):
    # The words that each denial covers. One in a condition covers none.
    denials: list[set[str]]
    # The words of the clauses that deny nothing.
    stated: set[str]


def disagreement(one: str, other: str) -> str:
    """Why they seem not both to hold, if so."""
    first, second = assertion_of(one), assertion_of(other)
    if _is_event(first) and _is_event(second):
        return ""
    if _has_own_subject(first, second) and _has_own_subject(second, first):
        return ""
    if differ_in_a_figure(first, second):
        return "" if _qualify_differently(first, second) else VALUES
    if _one_denies(one, other):
        return OPPOSITE
    return VALUES if _names_its_own(one, second) and _names_its_own(other, first) else ""


def _is_event(assertion: Assertion) -> bool:
    words = [token.word for token in assertion.row]
    is_past = any(word in lexicon.PAST or word.endswith("ed") for word in words[:_REACH])
    return is_past and _PRESENT.isdisjoint(words)


def _has_own_subject(ours: Assertion, theirs: Assertion) -> bool:
    """The first word that both have is the verb, and what stands before it is ours alone."""
    row = ours.row
    place = next((n for n, token in enumerate(row) if not theirs.terms.isdisjoint(terms_of(token))), 0)
    subject = [token for token in row[:place] if is_content(token)]
    if not subject or subject[0].stem in lexicon.VERBS or not row[place].text.endswith("s"):
        return False
    return row[place].stem in lexicon.VERBS or any(
        t.word in lexicon.PREPOSITIONS for t in row[place + 1 : place + 2]
    )


def _qualify_differently(one: Assertion, other: Assertion) -> bool:
    """As "for the app role" and "for the analyst role" do, which may well have different figures."""
    first, second = (
        {
            noun.stem
            for place, (word, noun) in enumerate(pairwise(ours.row))
            if (not place or ours.row[place - 1].word in lexicon.PREPOSITIONS | {","})
            and word.sort is Sort.WORD
            and noun.sort is Sort.WORD
            and word.stem not in lexicon.VERBS
            and theirs.terms.isdisjoint(terms_of(word))
        }
        for ours, theirs in ((one, other), (other, one))
    )
    return bool(first & second)


def _one_denies(one: str, other: str) -> bool:
    """One rules out what the other states."""
    first, second = _stance(one, assertion_of(other)), _stance(other, assertion_of(one))
    hits = _rules_out(first, second), _rules_out(second, first)
    if first.denials and second.denials:
        # They may only be putting one ban in two ways.
        return all(hits) or max(hits) > 1
    return any(hits)


def _rules_out(denying: _Stance, stating: _Stance) -> int:
    """How many words of a denial the other states, if they are half of it."""
    counts = ((len(denied & stating.stated), len(denied)) for denied in denying.denials)
    return max((shared for shared, whole in counts if 2 * shared >= whole), default=0)


def _stance(text: str, other: Assertion) -> _Stance:
    stance = _Stance([], set())
    for clause in map(assertion_of, filter(str.strip, _JOINT.regex.split(text))):
        row = clause.row
        places = [place for place in range(len(row)) if _is_denial(row, place, other)]
        is_condition = any(token.word in _CONDITIONS for token in row)
        stance.denials.extend(set() if is_condition else _covered(row, place) for place in places)
        if not places and lexicon.WARNING.isdisjoint(clause.terms):
            stance.stated.update(clause.terms)
        elif places and row[places[0]].word in _CONTRASTS:
            stance.stated.update(term for token in row[: places[0]] for term in terms_of(token))
    stance.stated.difference_update(*stance.denials)
    return stance


def _is_denial(row: Sequence[Token], place: int, other: Assertion) -> bool:
    token, following = row[place], row[place + 1 : place + 2]
    if following and following[0].stem != stem(following[0].word) and following[0].sort is Sort.WORD:
        # "Manual" stands as "not automatic", which matters only beside "automatic".
        return token.sort is Sort.NEGATION and following[0].stem in other.terms
    if any(after.word == "than" for after in row[place + 2 : place + 3]):
        # "No more than" is a limit.
        return False
    if token.word == "off":
        return not following or (place > 0 and row[place - 1].word in lexicon.COPULAS)
    return token.sort is Sort.NEGATION or token.word in _CONTRASTS


def _covered(row: Sequence[Token], place: int) -> set[str]:
    before, after = (
        [token for token in part if is_content(token)] for part in (row[:place], row[place + 1 :])
    )
    is_passive = any(token.word in lexicon.COPULAS for token in row[max(place - 1, 0) : place])
    # "Swap is disabled" and "dogs are not allowed" deny their subject.
    covered = (
        before[-_REACH:] if not after else before[-1:] + after[:_REACH] if is_passive else after[:_REACH]
    )
    return {term for token in covered for term in terms_of(token)}


def _names_its_own(text: str, other: Assertion) -> bool:
    names = {stem(name) for name in _NAME.regex.findall(text) if name.lower() not in lexicon.DATES}
    own = {token.stem for token in assertion_of(text).row if token.sort is Sort.WORD}
    return bool(names & own - other.terms)
