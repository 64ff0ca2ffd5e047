"""What kind of statement a sentence of chat is, by the way that it is put. English only."""

import re
from functools import cache

from reclaw_tui.capture.sync.phrasings import PHRASINGS

# With no cue, a plain statement about a thing is still kept if it has a name, a number or an address in it.
_STATES = (
    r"^(?:the|our|my|all|each|every|\S*[\d./-]\S*) (?:\S+ ){0,4}"
    r"(?:is|are|has|have|will|uses|needs|requires|owns|handles|costs|starts|ends|goes|moves|takes|points)\b"
)
_SPECIFIC = r"\d|\w[./@]\w|(?<=[a-z] )(?!I\b)[A-Z]"
_CHATTER = (
    r"\b(?:weather|lol|haha\w*|lovely|beautiful|amazing|awesome|funny|hilarious|great|nice|cool|fun|crazy"
    r"|boring)\b"
)
# Wondering, supposing and joking state nothing.
_UNSURE = (
    r"^(?:if|what if|suppose|imagine|maybe|perhaps|i wonder|i wish|not sure|hopefully|i hope|let me know)\b"
    r"|\b(?:might|not sure|no idea|undecided|just kidding|jk|thinking (?:about|of)|considering)\b"
    r"|\b(?:not|never) (?:yet |really )?(?:decided|agreed|chosen)\b"
)
_QUESTION = (
    r"\?\W*$|^(?:what|why|how|who|which|where|when) (?:is|are|was|do|does|did|should|can|will|would|about)\b"
    r"|^(?:should|shall|did|does|is|are|can|could|would|have|has|do(?= (?:you|we|i)\b)) (?:i|we|you|it|the"
    r"|there|any)"
)
_REQUEST = r"^(?:(?:can|could|would|will) you|please)\b"
_CONTRACTIONS = (
    (r"\blet'?s\b", "let us"),
    (r"\bcan'?t\b|\bcan not\b", "cannot"),
    (r"\bwon'?t\b", "will not"),
    (r"\b(do|does|did|is|are|was|has|have|should|could|would)n'?t\b", r"\1 not"),
    (r"\bi'?m\b", "i am"),
    (r"'re\b", " are"),
    (r"'ll\b", " will"),
    (r"'ve\b|(?<=\bi)ve\b", " have"),
    (r"'d\b", " would"),
    (r"\b(it|that|there|here|what|name|birthday)'s\b", r"\1 is"),
    (r"'s(?= (?:down|broken|done|live|stuck|blocked|failing|still|due)\b)", " is"),
    (r"\bgonna\b", "going to"),
    (r"\b(?:have )?gotta\b", "need to"),
    (r"\bpl[sz]\b", "please"),
    (r"[*`]", ""),
)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def plain(sentence: str) -> str:
    """In lower case, with contractions spelt out."""
    text = sentence.casefold().replace("’", "'")
    for pattern, replacement in _CONTRACTIONS:
        text = _compiled(pattern).sub(replacement, text)
    return text


def topic_of(sentence: str) -> str:
    """decision, task, preference, personal, blocker, progress, fix or context; blank for anything else."""
    text = plain(sentence)
    topic = next((topic for topic, cue in PHRASINGS if _compiled(cue).search(text)), "")
    if not topic and _compiled(_STATES).match(text) and _compiled(_SPECIFIC).search(sentence):
        topic = "" if _compiled(_CHATTER).search(text) else "context"
    if not topic or (topic != "task" and _compiled(_UNSURE).search(text)):
        return ""
    asked_of_agent = topic in ("task", "preference") and _compiled(_REQUEST).match(text)
    return topic if asked_of_agent or not _compiled(_QUESTION).search(text) else ""
