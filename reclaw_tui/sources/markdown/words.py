"""From an entry's lines to its words, and back."""

import re
from textwrap import dedent

from reclaw_tui.model.entries import Lines
from reclaw_tui.text.lines import indentation

BULLET = re.compile(r"[ \t]*(?:[-*+•]|\d{1,9}[.)])(?:[ \t]+|$)")
HEADING = re.compile(r"[ \t]*(#{1,6})(?:[ \t]+|$)")
RULE = re.compile(r"[ \t]*+([-*_=])(?:[ \t]*+\1){2,}+[ \t]*+")
# OpenClaw's bookkeeping: a line above the entry, and trailers at its end.
MARKER = re.compile(r"[ \t]*<!--\s*(?:openclaw-memory-promotion|observed):(?:(?!-->).)*+-->[ \t]*")
_TRAILER = re.compile(
    r"(?:\[score=[\d.]++(?: \w++=[^\s\]]*+){1,8}\]|<!-- ?(?:trigger|importance|project|observed):[^>]*+>)\Z"
)
_LONGEST_TRAILER = 1000


def _without_trailers(text: str) -> str:
    text = text.rstrip()
    while text.endswith(("]", "-->")) and (found := _TRAILER.search(text, len(text) - _LONGEST_TRAILER)):
        text = text[: found.start()].rstrip()
    return text


def _markers(lines: Lines) -> int:
    """How many of its first lines are markers. One that stands alone is an entry like any other."""
    return next((n for n, line in enumerate(lines[:-1]) if not MARKER.fullmatch(line)), len(lines) - 1)


def _is_underlined(lines: Lines) -> bool:
    return len(lines) == 2 and bool(re.fullmatch(r"\s*+(?:=++|-++)\s*+", lines[1]))


def is_promoted(lines: Lines) -> bool:
    return (
        "openclaw-memory-promotion:" in lines[0]
        or "[score=" in lines[-1][len(_without_trailers(lines[-1])) :]
    )


def level_of(lines: Lines) -> int:
    """Of a heading; 0 for anything else."""
    if len(lines) == 1:
        return len(found[1]) if (found := HEADING.match(lines[0])) else 0
    return (1 if "=" in lines[1] else 2) if _is_underlined(lines) and not BULLET.match(lines[0]) else 0


def words_of(lines: Lines) -> str:
    first, *rest = lines[_markers(lines) :]
    if level_of(lines):
        return re.sub(
            r"(?<=\s)#+$", "", first[found.end() if (found := HEADING.match(first)) else 0 :]
        ).strip()
    if (bullet := BULLET.match(first)) and not RULE.fullmatch(first):
        first = first[bullet.end() :]
    text = "\n".join((first.strip(), dedent("\n".join(map(str.rstrip, rest))))) if rest else first
    return (_without_trailers(text) or text).strip()


def reworded(lines: Lines, text: str) -> Lines:
    """The same bullet, markers and trailers around other words."""
    skipped = _markers(lines)
    first, last = lines[skipped], lines[-1]
    # Or the words could pass for one of OpenClaw's markers.
    text = re.sub(r"<!--(?=\s*(?:openclaw|observed))", "<! --", text)
    if _is_underlined(lines):
        return text, last
    lead = found[0] if (found := BULLET.match(first) or HEADING.match(first)) else indentation(first)
    lead += " " * bool(lead.strip() and not lead[-1].isspace())
    # Whoever types the bullet too does not mean two.
    head, *rest = (text.removeprefix("- ") if BULLET.match(first) else text).split("\n")
    hanging = re.sub(r"\S", " ", lead)
    written = [lead + head, *(line and hanging + line for line in rest)]
    written[-1] += last[len(_without_trailers(last)) :]
    return *lines[:skipped], *written
