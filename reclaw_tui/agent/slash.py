"""What `/reclaw` in a chat may run. It decides nothing, and names no file."""

import re
from typing import NamedTuple

from reclaw_tui.model.errors import UsageError
from reclaw_tui.text.phrases import listed


class _Form(NamedTuple):
    takes_text: bool
    switches: tuple[str, ...] = ()
    valued: tuple[str, ...] = ()


# Flags are allowed by name, so one that a command gains later is refused until it is listed here.
_FORMS = {
    "check": _Form(True, valued=("--ranking",)),
    "recall": _Form(True, valued=("--ranking",)),
    "explain": _Form(True, valued=("--ranking",)),
    "capture": _Form(True, ("--stdin",)),
    "sessions": _Form(True),
    "summary": _Form(False, ("--latest",), ("--session",)),
    "timeline": _Form(True, valued=("--session",)),
    "session close": _Form(False, ("--current",), ("--session",)),
    "session import": _Form(False, valued=("--limit", "--conversation", "--session")),
    "sync": _Form(False, ("--dry-run",), ("--since", "--limit", "--channel")),
}


def arguments_for(typed: str, session_key: str = "") -> list[str]:
    """The command line for what follows `/reclaw`. Flags come first; the rest is text, however it looks."""
    name, rest = _first_word(typed)
    if name == "session":
        second, rest = _first_word(rest)
        name = f"{name} {second}"
    if not (form := _FORMS.get(name)):
        raise UsageError(f"/reclaw takes {listed(list(_FORMS), 'or')}. Decisions are made in the console.")
    allowed, flags = (*form.switches, *form.valued, "--json"), []
    while re.match(r"--\w", rest):
        given, rest = _first_word(rest)
        flag, _, value = given.partition("=")
        if flag not in allowed:
            raise UsageError(f"/reclaw {name} does not take {flag}. It takes {listed(allowed)}.")
        if flag in form.valued and not value:
            value, rest = _first_word(rest)
        flags.append(f"{flag}={_unquoted(value)}" if flag in form.valued else flag)
    if rest and not form.takes_text:
        raise UsageError(f"/reclaw {name} takes no text, only {listed(allowed)}.")
    if name == "capture" and not rest:
        raise UsageError("/reclaw capture needs the text of the note.")
    # In a chat, the current session is the one that is speaking.
    if name == "session close" and session_key and not any(flag.startswith("--session") for flag in flags):
        flags = [f"--session={session_key}", *(flag for flag in flags if flag != "--current")]
    return [*name.split(), *flags, *(("--", _unquoted(rest)) if rest else ())]


def _first_word(text: str) -> tuple[str, str]:
    first, rest, *_ = *text.strip().split(maxsplit=1), "", ""
    return first, rest


def _unquoted(text: str) -> str:
    return match[1] if (match := re.fullmatch(r'["“]([^"“”]*)["”]', text)) else text
