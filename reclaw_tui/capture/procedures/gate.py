"""Whether a prompt asks for a task to be done, as against a question, a report or talk."""

import re

from reclaw_tui.capture.procedures.verbs import meant, past_of, verb_of
from reclaw_tui.recall.index.fts import STOP_WORDS
from reclaw_tui.text.word_lists import WordLists

_CLAUSE = re.compile(r"(?<=[.!?;:,])\s+|\n|\s+[-–—]\s+")
_FILLER = re.compile(
    r"(?:(?:@\S+|ok|okay|hey|hi|so|now|then|and|also|just|right|yes|quickly|first|next)\b\W*)*"
)
_REQUEST = re.compile(
    r"(?:(?:please|pls|kindly|let'?s|let us|go ahead and|help me(?: to)?|just|now"
    r"|(?:can|could|would|will) (?:you|u|we)|(?:it'?s )?time to|i(?:'d| would)? (?:like|want|need) you to"
    r"|(?:(?:i|we|you)(?:'m|'re| am| are)? )?(?:(?:need|have|want|going|about|ready) to|gonna|gotta)"
    r"|(?:i(?:'d| would) like|we(?:'d| would) like) to|(?:would |do )?you mind|if you could|^mind"
    r"|(?:we|you) (?:should|must))\s+)+"
)
_QUESTION = re.compile(
    r"(?:what|when|where|who|which|why|how|did|is|are|was|were|has|have|had|does|should"
    r"|do (?:we|you|i|they))\b"
)
_LOOKING_BACK = re.compile(r"\b(?:last (?:time|week)|what did|(?:do|can) you (?:remember|recall))\b")
_LISTS = WordLists("procedures")
_NOT_A_TASK = _LISTS["talk"]
_REPORTS = _LISTS["reporting"]
_STARTS_AN_OBJECT = _LISTS["determiners"]
_NEEDED = re.compile(
    r"\b(?:needs?(?: to be| an?)?|(?:has|have) to be|must be|(?:is|are) due for(?: an?)?) (\w+)"
)
_NEGATED = re.compile(r"\b(?:don't|doesn't|do not|does not|never|no need|no longer|nothing)\b")
_URGED = re.compile(r"\b(?:please|pls|go)\W*\Z")
_LONGEST = 2000


def requested(prompt: str) -> list[str]:
    """The verb of each request in a prompt. None means that it starts no task."""
    text = prompt[:_LONGEST].casefold().replace("’", "'").strip()
    if _LOOKING_BACK.search(text):
        return []
    verbs = list(filter(None, map(_request_in, _CLAUSE.split(text))))
    if verbs or not _URGED.search(text) or _NEGATED.search(text) or _QUESTION.match(text):
        return verbs
    # The task is named by a noun: "gateway deploy please".
    named = re.findall(r"[\w'-]+", text)
    return list(filter(None, map(verb_of, named)))[:1] if _NOT_A_TASK.isdisjoint(named) else []


def _request_in(clause: str) -> str:
    clause = _FILLER.sub("", clause, count=1)
    if _QUESTION.match(clause):
        return ""
    negated = _NEGATED.search(clause)
    needed = None if negated else _NEEDED.search(clause)
    if needed and (verb := verb_of(needed[1]) or past_of(needed[1])) and not _REQUEST.match(clause):
        return meant(verb, clause[needed.end() :].split())
    lead = None if negated else _REQUEST.search(clause)
    if lead and lead[0].strip() in ("just", "now"):
        lead = None
    first, *rest = re.findall(r"[\w'-]+", clause[lead.end() if lead else 0 :]) or [""]
    if first in _NOT_A_TASK or rest[:1] == ["not"]:
        return ""
    if lead:
        return meant(verb_of(first) or first, rest)
    reports = rest and rest[0] not in _STARTS_AN_OBJECT and _REPORTS.intersection(rest[:3])
    if reports:
        return ""
    # No list holds every verb: "warm the cache".
    plain = first.isalpha() and first not in STOP_WORDS and not first.endswith(("ed", "ly", "ing", "s"))
    before_object = rest[:1] in (["the"], ["our"], ["all"]) and _REPORTS.isdisjoint(rest)
    if plain and not verb_of(first) and rest[:1] == ["and"]:
        return verb_of("".join(rest[1:2]))
    return meant(verb_of(first) or (first if plain and before_object else ""), rest)
