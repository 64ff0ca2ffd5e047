"""How well a procedure fits a request. They must share what is acted on: a verb alone is no match."""

from collections.abc import Iterable, Sequence
from functools import cache

from reclaw_tui.model.memories import Memory
from reclaw_tui.procedures import gate
from reclaw_tui.procedures.clusters import MINED_TITLE, MINER
from reclaw_tui.recall.fts import terms, words
from reclaw_tui.stores.remnic.procedure_body import parse_procedure

_INCIDENTAL = """whenever always each time recipe workflow follow step run go ahead going now today tonight
    tomorrow yesterday new latest fresh next last out up over off onto back ok okay pls kindly should must
    help like"""
_SHORT_FORMS = {
    "pr": "pull request",
    "db": "database",
    "cert": "certificate",
    "prod": "production",
    "config": "configuration",
    "repo": "repository",
    "k8s": "kubernetes",
    "doc": "documentation",
    "app": "application",
}
_ENVIRONMENTS = "production staging development sandbox canary qa"
_TAGS_OF_ORIGIN = (MINER, "causal-trajectory", "transcript")
_FLOOR = 0.3
# A runner-up is given only if it is nearly as good as the best.
_NEAR_THE_BEST = 0.8


@cache
def _fixed(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def _things(text: str, verbs: Iterable[str] = ()) -> frozenset[str]:
    """What a text names, its verbs aside."""
    named = frozenset(
        terms(" ".join(word for word in words(text) if (gate.verb_of(word) or word) not in verbs))
    )
    spelled = (_fixed(_SHORT_FORMS[term]) if term in _SHORT_FORMS else {term} for term in named)
    return frozenset(term for group in spelled for term in group if not term.isdigit()) - _fixed(_INCIDENTAL)


def _families(verbs: Iterable[str]) -> set[int]:
    return {number for verb in verbs for number, family in enumerate(gate.FAMILIES) if verb in family}


def _fit(verbs: Sequence[str], asked: frozenset[str], memory: Memory) -> float:
    procedure = parse_procedure(memory.body)
    title = procedure.title.removeprefix(MINED_TITLE)
    own_verbs = list(filter(None, map(gate.verb_of, words(title)[:4])))[:1]
    subject = _things(title, own_verbs)
    tags = _things(" ".join(tag for tag in memory.tags if tag not in _TAGS_OF_ORIGIN), own_verbs)
    known = subject | tags | _things(procedure.text)
    places = _fixed(_ENVIRONMENTS)
    if asked & places and subject & places and not asked & known & places:
        return 0.0
    named, mentioned = (asked & (subject | tags)) - places, (asked & known) - places
    wanted, offered = _families(verbs), _families(own_verbs)
    same_deed = bool(wanted & offered) or not set(terms(" ".join(verbs))).isdisjoint(terms(title))
    if wanted and offered and not same_deed:
        return 0.0
    if not mentioned:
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
    asked = _things(prompt[:2000], verbs)
    fits = [_fit(verbs, asked, memory) for memory in procedures]
    floor = max(_FLOOR, _NEAR_THE_BEST * max(fits, default=0))
    return [fit if fit >= floor else 0.0 for fit in fits]
