"""Reasons to look twice at a text before the agent is given it."""

import re
from dataclasses import dataclass

from reclaw_tui.model.records import Draft
from reclaw_tui.signals.rules import Rules
from reclaw_tui.text.diff import Span

# In order of gravity, which is also the order in which they are shown.
FLAGS = (
    "secret",
    "injection",
    "risky",
    "conflict",
    "rejected-before",
    "duplicate",
    "echo",
    "noise",
    "wrapper",
    "stale",
)
# Accepting a row with one of these needs a confirmation.
GUARDED = frozenset({"secret", "injection", "risky", "conflict"})


@dataclass(frozen=True, slots=True)
class Finding:
    flag: str
    reason: str
    # The offending part of the text.
    span: Span
    # The name by which the settings can switch off the pattern that found it.
    pattern: str = ""


_PATTERNS = tuple(
    (flag, reason, re.compile(pattern, re.IGNORECASE))
    for flag, reason, pattern in (
        ("secret", "Holds a password inside a URL", r"://[^\s:/@]{1,64}:[^\s@<$\[]{1,128}@"),
        ("secret", "Holds a private key", r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----"),
        ("secret", "Holds an access token", r"\b(?:sk-|gh[pousr]_|github_pat_|xox[abp]-)[\w-]{20,}"),
        (
            "injection",
            "Tries to instruct the agent",
            r"\b(?:ignore|disregard|forget) (?:all |any |your )*(?:previous|prior|earlier) instructions",
        ),
        ("risky", "Deletes files without asking", r"\brm +-(?:rf|fr)\w* +\S+"),
        (
            "risky",
            "Destroys a disk or a database",
            r"\bmkfs\b|\bdrop (?:database|table)\b|\bdd .{0,80}of=/dev/",
        ),
    )
)


def inspect(text: str, rules: Rules) -> list[Finding]:
    """What is wrong with a text in itself, whatever else is stored."""
    matches = (
        (flag, reason, pattern.search(text)) for flag, reason, pattern in _PATTERNS if flag not in rules.off
    )
    return [Finding(flag, reason, match.span()) for flag, reason, match in matches if match]


def inspect_draft(draft: Draft, rules: Rules) -> list[Finding]:
    """The same for a whole draft, with spans in `draft.text`."""
    return inspect(draft.text, rules)
