"""How well a procedure fits a request. They must share what is acted on: a verb alone is no match."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from reclaw_tui.capture.procedures import gate
from reclaw_tui.capture.procedures.body import parse_procedure
from reclaw_tui.capture.procedures.clusters import MINED_TITLE, MINER
from reclaw_tui.capture.procedures.commands import ENVIRONMENTS
from reclaw_tui.capture.procedures.verbs import families, meant, opposed, verb_of
from reclaw_tui.model.memories import Memory
from reclaw_tui.recall.index.fts import terms, words
from reclaw_tui.text.word_lists import WordLists

_LISTS = WordLists("procedures")
_INCIDENTAL = _LISTS.text("incidental")
_SHORT_FORMS = {short: " ".join(long) for short, *long in _LISTS.groups("short-forms")}
_DESCRIBING = _LISTS.text("describing")
_TAGS_OF_ORIGIN = (MINER, "causal-trajectory", "transcript")
_FLOOR = 0.3
# A runner-up is given only if it is nearly as good as the best.
_NEAR_THE_BEST = 0.8


@cache
def _fixed(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _things(text: str, verbs: Iterable[str] = ()) -> frozenset[str]:
    """What a text names, its verbs aside."""
    named = frozenset(terms(" ".join(word for word in words(text) if (verb_of(word) or word) not in verbs)))
    spelled = (_fixed(_SHORT_FORMS[term]) if term in _SHORT_FORMS else {term} for term in named)
    return frozenset(term for group in spelled for term in group if not term.isdigit()) - _fixed(_INCIDENTAL)


def _qualifiers(text: str, verbs: tuple[str, ...]) -> dict[str, set[str]]:
    """Which one of each thing is meant: "the billing database", "a backup of the wiki"."""
    found: dict[str, set[str]] = defaultdict(set)
    said = [word for word in words(text) if word not in ("the", "our", "a", "an", "my")]
    named = [_things(word, verbs) - _fixed(_DESCRIBING) - _fixed(ENVIRONMENTS) for word in said]
    for place, things in enumerate(named):
        for thing in things:
            if place and not said[place - 1].endswith("ed") and not verb_of(said[place - 1]):
                found[thing] |= named[place - 1]
            if said[place + 1 : place + 2] in (["of"], ["for"], ["on"], ["in"]):
                found[thing].update(*named[place + 2 : place + 3])
    return dict(found)


def _deed(title: str) -> tuple[str, ...]:
    """A title's verb as it is written, and as it is meant."""
    said = words(title)
    for place, word in enumerate(said[:4]):
        if verb := verb_of(word):
            return verb, meant(verb, said[place + 1 :])
    # No list holds every verb: "lock the account".
    return (said[0], said[0]) if said[1:2] in (["the"], ["a"], ["an"]) else ()


def _fit(verbs: Sequence[str], asked: frozenset[str], which: dict[str, set[str]], memory: Memory) -> float:
    procedure = parse_procedure(memory.body)
    title = procedure.title.removeprefix(MINED_TITLE)
    own_verbs = _deed(title)
    subject = _things(title, own_verbs)
    tags = _things(" ".join(tag for tag in memory.tags if tag not in _TAGS_OF_ORIGIN), own_verbs)
    known = subject | tags | _things(procedure.text)
    places = _fixed(ENVIRONMENTS)
    if asked & places and subject & places and not asked & known & places:
        return 0.0
    named, mentioned = (asked & (subject | tags)) - places, (asked & known) - places
    wanted, offered = families(verbs), families(own_verbs[1:])
    same_deed = bool(wanted & offered) or not set(terms(" ".join(verbs))).isdisjoint(terms(title))
    if wanted and offered and not same_deed:
        return 0.0
    if not mentioned or (own_verbs and all(opposed(verb, own_verbs[1]) for verb in verbs)):
        return 0.0
    # Both say which database, and they do not agree.
    if any(map(which.get, subject)):
        for thing, own in _qualifiers(title, own_verbs).items():
            if own and which.get(thing) and not own & asked and not which[thing] & known:
                return 0.0
    covered = len(asked & subject) / max(len(subject), 1)
    explained = len(asked & known) / len(asked)
    # What only its steps mention counts for less: many jobs reload nginx.
    if not named and len(mentioned) < 2 and not (same_deed and explained > 0.5):
        return 0.0
    return 0.45 * covered + 0.4 * explained + 0.15 * same_deed


def scores(prompt: str, procedures: Sequence[Memory]) -> list[float]:
    """From 0 to 1, and zero for one that does not fit."""
    verbs = gate.requested(prompt)
    written, deed = _deed(prompt[:2000]) or ("", "")
    spoken = (*verbs, written) if deed in verbs else tuple(verbs)
    asked, which = _things(prompt[:2000], spoken), _qualifiers(prompt[:2000], spoken)
    fits = [_fit(verbs, asked, which, memory) for memory in procedures]
    floor = max(_FLOOR, _NEAR_THE_BEST * max(fits, default=0))
    return [fit if fit >= floor else 0.0 for fit in fits]
