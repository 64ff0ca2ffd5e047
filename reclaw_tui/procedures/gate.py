"""Whether a prompt asks for a task to be done, as against a question, a report or talk."""

import re

from reclaw_tui.recall.fts import STOP_WORDS

# Verbs that mean much the same to an operator. A verb can be in several families.
_FAMILIES = (
    "deploy ship release publish push roll launch promote cut upload land",
    "restart reboot bounce reload recycle cycle kick",
    "renew rotate refresh replace reissue regenerate",
    "fix repair debug resolve troubleshoot sort handle investigate mend unblock",
    "patch upgrade update bump",
    "clear flush purge clean empty free prune drain delete remove wipe drop vacuum compact trim",
    "add create make set setup provision register onboard generate issue install enable invite spin",
    "open raise file submit send",
    "restore recover revert rollback undo",
    "backup snapshot dump archive export back",
    "stop disable shut kill pause revoke block close decommission offboard tear",
    "migrate move switch failover fail transfer swap",
    "test check verify validate audit review inspect scan lint",
    "build compile package render",
    "implement write code wire hook refactor",
    "merge rebase",
    "scale resize grow shrink expand extend",
    "sync copy mirror import load pull fetch download",
    "configure change edit tune rename reset",
    "index reindex",
)
FAMILIES = [frozenset(family.split()) for family in _FAMILIES]
# They start a task without saying of which kind.
_VAGUE = frozenset(
    ("run", "do", "get", "put", "start", "begin", "bring", "take", "apply", "execute", "prepare")
)
VERBS = _VAGUE.union(*FAMILIES)

_CLAUSE = re.compile(r"(?<=[.!?;:,])\s+|\n|\s+[-–—]\s+")
_FILLER = re.compile(
    r"(?:(?:@\S+|ok|okay|hey|hi|so|now|then|and|also|just|right|yes|quickly|first|next)\b\W*)*"
)
_REQUEST = re.compile(
    r"(?:(?:please|pls|kindly|let'?s|let us|go ahead and|help me(?: to)?|just|now"
    r"|(?:can|could|would|will) (?:you|u|we)|(?:it'?s )?time to|i(?:'d| would)? (?:like|want|need) you to"
    r"|(?:(?:i|we|you)(?:'m|'re| am| are)? )?(?:(?:need|have|want|going|about|ready) to|gonna|gotta)"
    r"|(?:we|you) (?:should|must))\s+)+"
)
_QUESTION = re.compile(
    r"(?:what|when|where|who|which|why|how|did|is|are|was|were|has|have|had|does|should"
    r"|do (?:we|you|i|they))\b"
)
_LOOKING_BACK = re.compile(r"\b(?:last (?:time|week)|what did|(?:do|can) you (?:remember|recall))\b")
_TALK = """tell explain remind describe say know think talk discuss chat see remember recall summarize
    summarise like love hate show list hope be not never wait"""
_NOT_A_TASK = frozenset(_TALK.split())
# After one of these the first word was a noun: "deploy failed", "release notes look fine".
_REPORTING = """is was are were has have had looks look looked seems seem went failed fails finished
    succeeded passed broke worked works completed done isn't wasn't didn't"""
_REPORTS = frozenset(_REPORTING.split())
_STARTS_AN_OBJECT = frozenset(
    ("the", "a", "an", "my", "our", "it", "this", "that", "all", "what", "if", "whether")
)
_LONGEST = 2000


def verb_of(word: str) -> str:
    """The known verb that a word is, or is the doing or redoing of; else nothing."""
    for form in (word, word.removeprefix("re").lstrip("-")):
        root = form.removesuffix("ing")
        forms = (form, root, root + "e", root[:-1]) if root != form else (form,)
        if verb := next((verb for verb in forms if verb in VERBS), ""):
            return verb
    return ""


def requested(prompt: str) -> list[str]:
    """The verb of each request in a prompt. None means that it starts no task."""
    text = prompt[:_LONGEST].casefold().replace("’", "'").strip()
    if _LOOKING_BACK.search(text):
        return []
    return list(filter(None, map(_request_in, _CLAUSE.split(text))))


def _request_in(clause: str) -> str:
    clause = _FILLER.sub("", clause, count=1)
    if _QUESTION.match(clause):
        return ""
    lead = _REQUEST.search(clause) if not re.search(r"\b(?:don't|do not|never|no need)\b", clause) else None
    if lead and lead[0].strip() in ("just", "now"):
        lead = None
    first, *rest = re.findall(r"[\w'-]+", clause[lead.end() if lead else 0 :]) or [""]
    if first in _NOT_A_TASK or rest[:1] == ["not"]:
        return ""
    if lead:
        return verb_of(first) or first
    reports = rest and rest[0] not in _STARTS_AN_OBJECT and _REPORTS.intersection(rest[:3])
    if reports:
        return ""
    # No list holds every verb: "warm the cache".
    plain = first.isalpha() and first not in STOP_WORDS and not first.endswith(("ed", "ly", "ing", "s"))
    before_object = rest[:1] in (["the"], ["our"], ["all"]) and _REPORTS.isdisjoint(rest)
    return verb_of(first) or (first if plain and before_object else "")
