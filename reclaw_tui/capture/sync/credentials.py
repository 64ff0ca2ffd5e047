"""Credentials as people tell them in chat, where a value need not look like a secret."""

import re
from collections.abc import Sequence

from reclaw_tui.model.guard import Guard
from reclaw_tui.text.secrets.finding import UNREDACTABLE, is_public, redact

_TOLD = re.compile(
    r"(\b(?:pass(?:word|phrase|code|wd)|pw|pin|api.?key|secret|token|credentials?|(?:door|alarm|2fa) code)"
    r"(?: (?:for|to|of|on) [^\n.]{1,40}?)?(?: (?:is|are|was)(?: now)?:? | ?[:=] ?))"
    # These begin a statement about the credential, and not its value.
    r"(?!\s|\[REDACTED|(?:\w{2,}(?:ed|ing|ly)|due|kept|in|on|at|an?|the|not|no|now|still|too|about|only|valid"
    r"|invalid|wrong|broken|down|done|set|fine|ok|missing)(?:[\s,]|[.!?]*$|[.!?]\s))[^\n]+?(?=[.!?]?(?:$"
    r"|\n)|[.!?]\s)",
    re.IGNORECASE,
)


def redact_chat(text: str, extra: Sequence[re.Pattern[str]] = ()) -> str:
    """A password may have spaces in it, so the rest of the sentence goes. If a rule fails, all of it goes."""
    with Guard():
        return _TOLD.sub(_redacted, redact(text, extra))
    return UNREDACTABLE


def _redacted(told: re.Match[str]) -> str:
    is_token = told[1].lower().startswith("token")
    value = told.string[told.end(1) : told.end()].split()[0].rstrip(",;")
    public = is_token and is_public(told.string, (told.end(1), told.end(1) + len(value)))
    return told[0] if public else f"{told[1]}[REDACTED_SECRET]"
