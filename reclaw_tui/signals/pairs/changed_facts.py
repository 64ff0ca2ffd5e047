"""Whether one statement changes what another says, told by laying their words side by side."""

from collections.abc import Callable, Sequence

from reclaw_tui.signals import lexicon
from reclaw_tui.signals.pairs.assertions import Assertion, is_content, terms_of
from reclaw_tui.signals.pairs.figures import figures_in
from reclaw_tui.signals.pairs.tokens import PAUSE, Sort, Token

OPPOSITE = "one says the opposite of the other"
VALUES = "they give different values"
SWITCHED = "one says that the other's value was given up"

_LONGEST_VALUE = 8
_AMOUNTS = (Sort.NUMBER, Sort.DATE)
_NAMES = (*_AMOUNTS, Sort.NAME, Sort.LITERAL, Sort.ALTERNATIVE)
_FINITE = lexicon.COPULAS | {"was", "were", "has", "have", "will", "must", "should", "can"}

IsRare = Callable[[str], bool]


def changed_fact(one: Assertion, other: Assertion, is_rare: IsRare, strict: bool = False) -> str:
    """Why the two cannot both hold, if they cannot. `is_rare` tells a term that few statements have.

    Files are full of lists whose items open alike, so with `strict` a subject and its verb must be evident.
    """
    if _gives_up(one, other) or _gives_up(other, one):
        return SWITCHED
    if (one.negations + other.negations) % 2:
        denying, asserting = (one, other) if one.negations % 2 else (other, one)
        return OPPOSITE if _denies(denying, asserting) else ""
    if one.terms == other.terms and one.ruled_out and other.ruled_out and one.ruled_out != other.ruled_out:
        return OPPOSITE
    return (
        VALUES
        if not (one.is_vague or other.is_vague) and _fills_one_slot(one, other, is_rare, strict)
        else ""
    )


def differing_amounts(one: Assertion, other: Assertion) -> set[str]:
    """What both count, without agreeing on any figure."""
    units = {unit for unit, _ in one.amounts} & {unit for unit, _ in other.amounts}
    return units - {unit for unit, _ in one.amounts & other.amounts}


def name_different_things(one: Assertion, other: Assertion) -> bool:
    """Each has a host, a ticket or an environment that the other lacks."""
    own = [sort for name, sort in one.names if name not in other.terms]
    return any(sort in own and name not in one.terms for name, sort in other.names)


def _denies(denying: Assertion, asserting: Assertion) -> bool:
    """A denial with a condition of its own, such as "on Fridays", leaves the rest standing."""
    if denying.row[-1].word == "?" or asserting.row[-1].word == "?" or denying.ruled_out:
        return False
    is_sentence = len(denying.terms) > 1 or any(token.word in _FINITE for token in denying.row)
    extra = len(asserting.terms - denying.terms)
    return (
        is_sentence
        and bool(denying.terms)
        and denying.terms <= asserting.terms
        and extra * 3 <= len(denying.terms)
    )


def _gives_up(newer: Assertion, older: Assertion) -> bool:
    if newer.terms.isdisjoint(lexicon.CHANGING) or newer.negations or older.negations:
        return False
    place = next((n for n, token in enumerate(newer.row) if token.word in lexicon.LEAVING), 0)
    subject, values = (
        [token.stem for token in part if is_content(token) and token.stem not in lexicon.CHANGING]
        for part in (newer.row[:place], newer.row[place + 1 :])
    )
    if len(values) < 2 or values[0] not in older.terms or older.terms.issuperset(values):
        return False
    if not place or not older.terms.isdisjoint(lexicon.CHANGING):
        return False
    # "We switched from X to Y for billing" has its subject last, if it has one at all.
    shared = older.terms.intersection(subject or values[1:])
    return len(shared) * 3 >= len(subject) * 2 if subject else bool(shared) or len(older.terms) <= 2


def _shared(first: Sequence[Token], second: Sequence[Token]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((n for n, (a, b) in pairs if a.stem != b.stem), min(len(first), len(second)))


def _fills_one_slot(one: Assertion, other: Assertion, is_rare: IsRare, strict: bool) -> bool:
    """The same opening, which has a subject and its verb, and then one short stretch that differs."""
    start = _shared(one.row, other.row)
    end = _shared(one.row[start:][::-1], other.row[start:][::-1])
    opening, ending = one.row[:start], one.row[len(one.row) - end :]
    values = [side.row[start : len(side.row) - end] for side in (one, other)]
    contents = [[token for token in value if is_content(token)] for value in values]
    if not (opening and all(contents)) or max(map(len, values)) > _LONGEST_VALUE:
        return False
    # What has a verb or a colon in it is more than a value.
    if any(token.word in _FINITE for value in values for token in value) or all(
        PAUSE in value for value in values
    ):
        return False
    if {token.stem for token in contents[0]} & {token.stem for token in contents[1]} and not all(
        any(token.capital for token in content) for content in contents
    ):
        return False
    sorts = [{token.sort for token in content} for content in contents]
    is_amount = all(found & {*_AMOUNTS} for found in sorts)
    if not _has_its_verb(opening, ending, is_amount, strict) or (sorts[0] | sorts[1]) & {
        Sort.TICKET,
        Sort.ENVIRONMENT,
    }:
        return False
    if is_amount:
        if (figures := figures_in(one)) and figures == figures_in(other) and one.amounts != other.amounts:
            return False
        # "30s for the app role" and "15min for the analyst role" are figures of two things.
        if all(any(token.word == "for" for token in value[1:]) for value in values):
            return False
        is_event = any(token.word in lexicon.PAST for token in one.row)
        return (
            not is_event and opening[-1].stem not in lexicon.LABELS - lexicon.VERBS and not one.negations % 2
        )
    # With a figure beside it, a name says what that figure is of.
    if (
        one.negations
        or any(token.sort is Sort.NUMBER for token in ending)
        or (Sort.NAME in sorts[0] and one.amounts)
    ):
        return False
    is_named = all(any(t.capital or t.sort in _NAMES for t in content) for content in contents)
    subject = (t for t in (*opening, *ending) if is_content(t) and t.stem not in lexicon.CHOOSING)
    return _takes_one_value(opening, is_named) and any(is_rare(term) for t in subject for term in terms_of(t))


def _has_its_verb(opening: Sequence[Token], ending: Sequence[Token], is_amount: bool, strict: bool) -> bool:
    """Otherwise what differs is the subject, or the line is a step or a report of something done."""
    first, words = opening[0], sum(map(is_content, opening))
    if not words or (first.word.endswith("ed") and not any(token.word in _FINITE for token in opening)):
        return False
    for place, token in enumerate(opening[1:], 1):
        if token.word in _FINITE:
            return not any(after.text.endswith("ing") for after in opening[place + 1 : place + 2])
        is_verb = token.stem in lexicon.VERBS and not (
            strict and (token.capital or token.text.endswith(("ing", "ed")))
        )
        if is_verb and not any(later.word in _FINITE for later in (*opening, *ending)):
            return True
    if any(token.word in _FINITE or token.stem in lexicon.CHOOSING for token in ending):
        return False
    if strict:
        return words >= 2 and (is_amount or (first.word.isalpha() and not first.word.isascii()))
    is_chosen = first.stem in lexicon.CHOOSING and any(map(is_content, ending))
    return is_chosen or words >= 4 or (words >= 2 and is_amount) or (words >= 2 and not first.word.isascii())


def _takes_one_value(opening: Sequence[Token], is_named: bool) -> bool:
    """ "The wiki is slow" and "the wiki is public" both hold."""
    if not lexicon.MANY_VALUED.isdisjoint(token.stem for token in opening[-2:]):
        return False
    link = opening[-1]
    if is_named or link.stem in lexicon.CHOOSING:
        return True
    if link.word in lexicon.COPULAS:
        return not link.word.isascii() or any(t.word == "of" or t.stem in lexicon.ATTRIBUTES for t in opening)
    return link.sort is Sort.FUNCTION and link.word not in ("and", "or", "to", "for", "has", "have")
