"""Finding and redacting secrets."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from reclaw_tui.text.diff import Span
from reclaw_tui.text.patterns import fold
from reclaw_tui.text.secrets.patterns import KINDS, SECRETS
from reclaw_tui.text.secrets.values import is_unlike_a_word, is_wallet_address

# Stands for the whole of a text on which a rule has failed.
UNREDACTABLE = "[REDACTED_UNCHECKED]"
_SENTENCE_END = re.compile(r"\n|\.(?:\s|$)")
_ANOTHER = re.compile(r"(?:['’]s|\b(?:one|mine|hers|his|ours|theirs)) is ([^\s,;]+)")
# The end of a line, between a label and a value that stands alone below it.
_WRAPPED_VALUE = re.compile(r"(?m)(?<=:)\n(?=[ \t]*[^\s`#*|-]\S*[^\s:][ \t]*$)")
_MARKER = re.compile(r"\[REDACTED[^\[\]\n]{0,40}\]")


@dataclass(frozen=True, slots=True)
class Secret:
    kind: str
    # Of the value alone, without the name that it is assigned to.
    span: Span
    # The built-in pattern that found it; blank for one of the operator's.
    pattern: str = ""


def find_secrets(text: str, extra: Sequence[re.Pattern[str]] = (), off: Collection[str] = ()) -> list[Secret]:
    """In order, and never overlapping. `extra` are the operator's patterns; `off` names ours to skip."""
    if ":\n" in text:
        text = _WRAPPED_VALUE.sub(" ", text)
    folded = fold(text)
    found = [
        Secret(KINDS[pattern.name], span, pattern.name)
        for pattern in SECRETS.worth_trying(folded, off)
        for span in pattern.spans(text, folded)
        if KINDS[pattern.name] != "secret" or not is_public(text, span)
    ]
    found += [other for secret in found for other in _told_alike(text, secret)]
    if extra:
        found += _operators(text, extra)
    kept: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.span[0]):
        if not kept or kept[-1].span[1] <= secret.span[0]:
            kept.append(secret)
        elif secret.span[1] > kept[-1].span[1]:
            kept[-1] = replace(kept[-1], span=(kept[-1].span[0], secret.span[1]))
    return kept


def _told_alike(text: str, first: Secret) -> Iterator[Secret]:
    """In "my PIN is 1234, and hers is 5678", the label holds for both."""
    if first.pattern in ("pin", "password-in-prose"):
        end = _SENTENCE_END.search(text, first.span[1])
        for match in _ANOTHER.finditer(
            text, first.span[1], min(end.start() if end else len(text), first.span[1] + 200)
        ):
            if is_unlike_a_word(match[1]) or (
                first.pattern == "pin" and len(match[1]) > 3 and match[1].isdigit()
            ):
                yield replace(first, span=match.span(1))


def is_public(text: str, span: Span) -> bool:
    """Whether what is called a token, or is random, is the address of a wallet."""
    start, end = span
    return is_wallet_address(text[start:end], text[max(start - 48, 0) : start].rpartition("\n")[2])


def _operators(text: str, patterns: Sequence[re.Pattern[str]]) -> Iterator[Secret]:
    markers = [match.span() for match in _MARKER.finditer(text)]
    for pattern in patterns:
        for match in pattern.finditer(text):
            start, end = match.span(match.lastindex or 0)
            before = bisect_right(markers, (start, len(text)))
            if start < end and not (before and end <= markers[before - 1][1]):
                yield Secret("secret", (start, end))


def redact(text: str, extra: Sequence[re.Pattern[str]] = (), off: Collection[str] = ()) -> str:
    """Each secret becomes a marker that starts `[REDACTED`."""
    parts, position = [], 0
    for secret in find_secrets(text, extra, off):
        parts += [text[position : secret.span[0]], f"[REDACTED_{secret.kind.upper()}]"]
        position = secret.span[1]
    return "".join((*parts, text[position:]))
