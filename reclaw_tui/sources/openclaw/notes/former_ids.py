"""The ids that the first format gave to entries. It cut notes otherwise, so this must not change."""

import re
from collections import Counter
from collections.abc import Iterator

from reclaw_tui.model.entries import Content, Lines
from reclaw_tui.review.entries.ids import entry_id

_HEADING = re.compile(r" {0,3}#{1,6}(?:\s++(.*))?")
_BULLET = re.compile(r" ?(?:[-*+•]|\d{1,3}[.)])\s+")
_TURN = re.compile(r"(?:user|assistant): ")
_RULE = re.compile(r"\s*([-*_=])(?:\s*\1){2,}\s*")
_COMMENT = re.compile(r"<!--.{0,2000}?-->", re.DOTALL)
_MARKER = re.compile(r"\s*<!--\s*(?:openclaw-memory-promotion:|observed:)")
_MANAGED = re.compile(r"\s*<!--\s*openclaw:dreaming:\w+:(start|end)\s*-->")


def former_ids(folder: str, content: Content) -> dict[str, range]:
    copies: Counter[str] = Counter()
    found = {}
    for text, span in _entries(content.lines):
        copies[text] += 1
        found[entry_id(folder, content.path, text, copies[text])] = span
    return found


def _entries(lines: Lines) -> Iterator[tuple[str, range]]:
    managed, start = False, 0
    while start < len(lines):
        line, end = lines[start], start + 1
        if block := _MANAGED.match(line):
            managed = block[1] == "start"
        elif line.strip() and not (managed or _HEADING.fullmatch(line) or _RULE.fullmatch(line)):
            end = _end_of(lines, start)
            text = _COMMENT.sub("", "\n".join(lines[start:end])).strip()
            yield text[bullet.end() :] if (bullet := _BULLET.match(text + " ")) else text, range(start, end)
        start = end


def _end_of(lines: Lines, start: int) -> int:
    marked = _MARKER.match(lines[start]) and lines[start].rstrip().endswith("-->")
    first = start + 1 if marked and start + 1 < len(lines) and _BULLET.match(lines[start + 1]) else start
    turn, bullet = _TURN.match(lines[first]), _BULLET.match(lines[first])
    fenced, end = lines[first].lstrip().startswith("```"), first + 1
    for number in range(first + 1, len(lines)):
        line = lines[number]
        if not line.strip():
            if not (fenced or turn):
                break
            continue
        indented = line.startswith(("  ", "\t"))
        own = _TURN.match(line) or _HEADING.fullmatch(line) or _MARKER.match(line) or _MANAGED.match(line)
        if not fenced and (own or (not turn and not indented and (bullet or _BULLET.match(line)))):
            break
        fenced ^= line.lstrip().startswith("```")
        end = number + 1
    return end
