"""Finding and redacting secrets."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from reclaw_tui.text.diff import Span

_PATTERNS = (
    ("password", re.compile(r"://[^\s:/@]{1,64}:([^\s@<$\[]{1,128})@")),
    ("token", re.compile(r"\b((?:sk-|gh[pousr]_|github_pat_|xox[abp]-)[\w-]{20,})")),
)


@dataclass(frozen=True, slots=True)
class Secret:
    kind: str
    # Of the value alone, without the name that it is assigned to.
    span: Span


def find_secrets(text: str, extra: Sequence[re.Pattern[str]] = ()) -> list[Secret]:
    """In order, and never overlapping. `extra` are the operator's own patterns."""
    patterns = (*_PATTERNS, *(("secret", pattern) for pattern in extra))
    found = (
        Secret(kind, m.span(m.lastindex or 0)) for kind, pattern in patterns for m in pattern.finditer(text)
    )
    kept: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.span):
        if not kept or kept[-1].span[1] <= secret.span[0]:
            kept.append(secret)
    return kept


def redact(text: str, extra: Sequence[re.Pattern[str]] = ()) -> str:
    """Each secret becomes a marker that starts `[REDACTED`."""
    parts, position = [], 0
    for secret in find_secrets(text, extra):
        parts += [text[position : secret.span[0]], f"[REDACTED_{secret.kind.upper()}]"]
        position = secret.span[1]
    return "".join((*parts, text[position:]))
