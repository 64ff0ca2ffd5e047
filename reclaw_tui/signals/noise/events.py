"""OpenClaw's `System:` lines. They are nobody's words, yet one may be the only report of a failure."""

import re
from collections.abc import Collection

from reclaw_tui.signals.noise.chatter import chatter_words
from reclaw_tui.text.chat.wrappers import SYSTEM_EVENT, unwrap
from reclaw_tui.text.patterns import lazy
from reclaw_tui.text.sentences import sentences

_ROUTINE = lazy(
    r"(?:\w+ gateway connected(?: as \S+)?|Model (?:switched|set) to \S+(?: \(\S+\))?"
    r"|\w+ reaction (?:added|removed): \S+ by [^\n.]{1,80})\.?"
)


def unwrap_keeping_news(text: str, off: Collection[str]) -> str:
    """As `unwrap`, but an event that says something loses only its prefix."""
    if "System" in text and "runtime-context" not in off:
        text = SYSTEM_EVENT.regex.sub(_news_or_whole, text)
    return unwrap(text, off)


def _news_or_whole(event: re.Match[str]) -> str:
    said = event[0].partition("]")[2].strip()
    routine = _ROUTINE.regex.fullmatch(said) or all(
        chatter_words(said[start:end]) is not None for start, end in sentences(said)
    )
    return event[0] if routine else said
