"""Whether two texts are duplicates, in conflict or independent. Similar is not the same."""

from dataclasses import dataclass
from enum import Enum

from reclaw_tui.signals import lexicon
from reclaw_tui.signals.pairs import rewording
from reclaw_tui.signals.pairs.claims import EPISODIC, STANDING, Claim


class Relation(Enum):
    DUPLICATE = "duplicate"
    CONFLICT = "conflict"
    INDEPENDENT = "independent"


@dataclass(frozen=True, slots=True)
class Verdict:
    relation: Relation
    reason: str = ""
    # Everything that the first text says is said by the second.
    covers: bool = False


_INDEPENDENT = Verdict(Relation.INDEPENDENT)
_OPPOSITE = "one says the opposite of the other"
_VALUES = "they give different values"
_ORDER = "they give a different order"
# Sorts of value that can answer the same question.
_RIVALS = {"host": "name", "version": "number", "daily": "time", "once": "time"}


def compare(first: Claim, second: Claim) -> Verdict:
    if first.fingerprint == second.fingerprint:
        return Verdict(Relation.DUPLICATE, "they say the same", covers=True)
    if rewording.repeats(first, second):
        return Verdict(Relation.DUPLICATE, "they say the same", rewording.adds_nothing(first, second))
    if rewording.is_excerpt(first, second):
        return Verdict(Relation.INDEPENDENT, covers=True)
    if (first.session and first.session == second.session) or rewording.is_excerpt(second, first):
        return _INDEPENDENT
    reason = _conflict(_Side(first, second), _Side(second, first))
    return Verdict(Relation.CONFLICT, reason) if reason else _INDEPENDENT


def _questions(words: set[str]) -> set[str]:
    return {lexicon.QUESTIONS.get(word, word) for word in words - lexicon.GENERAL}


class _Side:
    """What one claim has that the other has not."""

    def __init__(self, claim: Claim, other: Claim) -> None:
        title, body = claim.title, claim.body
        self.claim, self.terms = claim, body.terms
        stated = {*other.body.terms}
        known = stated | {*other.title.terms}
        self.subject = claim.subject - known
        # What its title asks about the subject, and the other's does not.
        self.asks = _questions(title.frame - other.title.frame) - _questions(other.title.frame)
        self.words = body.frame - known - lexicon.SLIGHT
        self.values = {term: sort for term, sort in body.values.items() if term not in stated}
        self.values |= {term: sort for term, sort in title.values.items() if term not in known}
        self.named = {term: sort for term, sort in title.qualifiers.items() if term not in known}
        self.qualifiers = {term: sort for term, sort in body.qualifiers.items() if term not in known}
        self.qualifiers |= self.named
        # A denial counts only if the other text speaks of what is denied: "tabs, not spaces" is "tabs".
        self.denials = sum(
            2 * len(known.intersection(clause)) >= len(set(clause)) + (len(clause) == 2)
            for clause in body.denials
        )
        # Words of its own before the verb, which make it a statement about something else.
        self.leading = self.words.intersection(body.terms[: body.lead])

    @property
    def sorts(self) -> set[str]:
        return {_RIVALS.get(sort, sort) for sort in self.values.values()}


def _conflict(ours: _Side, theirs: _Side) -> str:
    first, second = ours.claim, theirs.claim
    categories = {first.category, second.category}
    titled = first.titled and second.titled
    if titled and not categories & EPISODIC and _qualifier_is_answer(ours) and _qualifier_is_answer(theirs):
        return _VALUES
    if _about_different_things(ours, theirs):
        return ""
    if not (first.body.frame or second.body.frame or titled):
        return ""
    same_frame = not (ours.words or theirs.words)
    # Under titles that ask different things, only one sentence with two values is still a conflict.
    other_attribute = titled and bool(ours.asks and theirs.asks)
    sentence = (first.body.frame & second.body.frame) - lexicon.CHOOSING - lexicon.PEOPLE
    if other_attribute and sentence <= first.subject | second.subject:
        return ""
    if same_frame and (reason := _differing_detail(ours, theirs)):
        return reason
    one_question = (
        titled
        and not other_attribute
        and not categories & EPISODIC
        and (len(categories) == 1 or categories <= STANDING)
        and _same_title(ours, theirs)
    )
    return _differing_answer(ours, theirs) if one_question else ""


def _qualifier_is_answer(side: _Side) -> bool:
    """Whether all that differs is a date, or a label that the title asks for ("Printer VLAN")."""
    sorts = set(side.qualifiers.values())
    if len(sorts) != 1 or side.named or side.subject or side.words or side.values:
        return False
    asked = side.claim.title.frame
    if sorts == {"date"} and asked & lexicon.DAYS:
        return True
    leads = not side.qualifiers.keys().isdisjoint(side.terms[: max(2, side.claim.body.lead)])
    return not leads and sorts <= (asked - {"host"} | {"date"})


def _about_different_things(ours: _Side, theirs: _Side) -> bool:
    if ours.named or theirs.named or set(ours.qualifiers.values()) & set(theirs.qualifiers.values()):
        return True
    names = [side.subject - lexicon.ATTRIBUTES for side in (ours, theirs)]
    if all(names) or any(
        name.intersection(side.terms) for name, side in zip(names, (ours, theirs), strict=True)
    ):
        return True
    # "Runs on db-1 at 02:00" and "runs on db-2 at 03:00" are two jobs.
    return all("host" in side.values.values() and side.sorts & {"clock", "time"} for side in (ours, theirs))


def _same_title(ours: _Side, theirs: _Side) -> bool:
    first, second = ours.claim, theirs.claim
    if not (first.subject & second.subject or (first.title.qualifiers and first.subject == second.subject)):
        return False
    # "Mail provider" is "Mail vendor".
    synonyms = not (ours.asks or theirs.asks)
    if not synonyms and len(ours.subject | theirs.subject) > 1:
        return False
    # "Sync from A to B" is not "Sync from B to A".
    return not (
        _swapped(first.title.terms, second.title.terms) and "to" in _spelled(first) & _spelled(second)
    )


def _spelled(claim: Claim) -> set[str]:
    return {token.word for token in claim.title_tokens}


def _differing_detail(ours: _Side, theirs: _Side) -> str:
    """The conflict between two texts that have the same plain words."""
    first, second = ours.claim, theirs.claim
    if bool(ours.qualifiers) != bool(theirs.qualifiers) and not (first.titled and second.titled):
        return ""
    rivals = ours.sorts & theirs.sorts
    if ours.denials != theirs.denials:
        # "Is on 80" and "is not on 443" can both hold.
        return "" if rivals else _OPPOSITE
    if rivals:
        if ours.denials and rivals <= {"name", "date"}:
            return ""
        shared = [[term for term in side.terms if term not in side.values] for side in (ours, theirs)]
        mirrored = rivals <= lexicon.REVERSIBLE and shared[0] != shared[1]
        return "" if mirrored else _VALUES
    if ours.terms != theirs.terms and sorted(ours.terms) == sorted(theirs.terms):
        return _ORDER if _order_matters(first, second) else ""
    if ours.terms == theirs.terms and first.commands and second.commands and not first.session:
        differ = not ({*first.commands} <= {*second.commands} or {*second.commands} <= {*first.commands})
        if differ and first.category not in EPISODIC:
            return "they give different commands"
    return ""


def _order_matters(first: Claim, second: Claim) -> bool:
    words = [
        [token.word for token in claim.tokens if token.word not in lexicon.FILLER]
        for claim in (first, second)
    ]
    if first.category == "procedure" or all(lexicon.SEQUENCING.intersection(side) for side in words):
        return True
    between = _swapped(*words)
    return bool(between) and not set(between) <= {"and", "or", ",", "."}


def _swapped(ours: list[str], theirs: list[str]) -> list[str]:
    """If two runs of words have changed places around others, those others."""
    differing = [index for index, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b]
    if not differing or len(ours) != len(theirs):
        return []
    ours, theirs = (side[differing[0] : differing[-1] + 1] for side in (ours, theirs))
    for left in range(1, 5):
        for right in range(1, 5):
            between = ours[left:-right]
            if between and ours[-right:] + between + ours[:left] == theirs:
                return between
    return []


def _differing_answer(ours: _Side, theirs: _Side) -> str:
    """The conflict between two texts that answer one title in different words."""
    first, second = ours.claim, theirs.claim
    shared = {*ours.terms} & {*theirs.terms}
    likeness = len(shared) / max(1, min(len({*ours.terms}), len({*theirs.terms})))
    both_differ = all(side.words or side.values for side in (ours, theirs))
    agreed = first.body.values.keys() & second.body.values.keys()
    if ours.leading and theirs.leading and _kept(ours) == _kept(theirs) != []:
        # "Caddy serves the intranet" answers the title; "billing listens on 80" has a subject of its own.
        if first.body.values and second.body.values:
            return ""
        return _VALUES if first.subject & shared and ours.denials == theirs.denials else ""
    if ours.denials != theirs.denials and likeness >= 0.5:
        return _OPPOSITE
    # "Backup encryption" is only a part of "Backups", so the answers must show that they are rivals.
    narrower = ours.asks | theirs.asks
    rivals = (ours.sorts & theirs.sorts) - (set() if narrower <= lexicon.IMPLIED else {"name"})
    if narrower and likeness < 0.5 and not rivals:
        return ""
    asks = any(claim.title.frame & (lexicon.ATTRIBUTES | lexicon.VAGUE) for claim in (first, second))
    if ours.sorts & theirs.sorts and (asks or likeness >= 0.5 or first.category != "environment_state"):
        return "they give different fixes" if first.category == "failure_fix" else _VALUES
    same_values = agreed and not (ours.values or theirs.values)
    exchanged = _parallel(ours, theirs) and not ours.words | theirs.words <= lexicon.VERBS
    if not both_differ or (same_values and not exchanged):
        return ""
    if first.category == "failure_fix":
        return "they give different fixes" if likeness < 0.6 or _parallel(ours, theirs) else ""
    open_question = first.category != "environment_state" and likeness < 0.6
    if _parallel(ours, theirs) or open_question or (asks and ours.sorts == theirs.sorts and likeness < 0.6):
        return "they give different answers"
    return ""


def _parallel(ours: _Side, theirs: _Side) -> bool:
    """Whether the two are one sentence with a word or two exchanged."""
    kept = _kept(ours)
    return kept == _kept(theirs) != [] and max(len(ours.words), len(theirs.words)) <= min(2, len(kept))


def _kept(side: _Side) -> list[str]:
    return [term for term in side.terms if term not in side.words and term not in side.values]
