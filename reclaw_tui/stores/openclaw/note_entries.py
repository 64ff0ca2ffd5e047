"""Cutting a Markdown note into its entries."""

import re
from collections.abc import Iterator
from dataclasses import replace

from reclaw_tui.model.notes import NoteEntry

_HEADING = re.compile(r" {0,3}#{1,6}(?:\s++(.*))?")
_BULLET = re.compile(r" ?(?:[-*+•]|\d{1,3}[.)])\s+")
_TURN = re.compile(r"(?:user|assistant): ")
# An entry's text has lost its bullet. "user: postgres" is a setting, and "User: Kim Lee" may be a profile.
_BULLETED_TURN = re.compile(r"(?:\*\*)?(?:([Aa]ssistant)|(User)|user)(?::\*\*|\*\*:|:) \S+ +\S")
_RULE = re.compile(r"\s*([-*_=])(?:\s*\1){2,}\s*")
_COMMENT = re.compile(r"<!--.{0,2000}?-->", re.DOTALL)
_MARKER = re.compile(r"\s*<!--\s*(?:openclaw-memory-promotion:|observed:)")
_MANAGED = re.compile(r"\s*<!--\s*openclaw:dreaming:\w+:(start|end)\s*-->")
_SESSION_FACT = re.compile(r"\*\*(?:Session Key|Session ID|Source)\*\*:")
_CHANNEL = re.compile(r"\[([A-Za-z][\w-]{1,30})\] ")


def entries_in(lines: list[str]) -> Iterator[NoteEntry]:
    return _with_bulleted_turns(list(_entries(lines)))


def _with_bulleted_turns(entries: list[NoteEntry]) -> Iterator[NoteEntry]:
    turns = [_BULLETED_TURN.match(entry.text) for entry in entries]
    dialogue = any(turn and turn[1] for turn in turns)
    for entry, turn in zip(entries, turns, strict=True):
        yield replace(entry, raw_turn=True) if turn and (dialogue or not turn[2]) else entry


def _entries(lines: list[str]) -> Iterator[NoteEntry]:
    heading, managed, start = "", False, 0
    while start < len(lines):
        line, end = lines[start], start + 1
        if block := _MANAGED.match(line):
            managed = block[1] == "start"
        elif title := _HEADING.fullmatch(line):
            heading = (title[1] or "").strip()
        elif line.strip() and not managed and not _RULE.fullmatch(line):
            end = _end_of(lines, start)
            text = _COMMENT.sub("", "\n".join(lines[start:end])).strip()
            text = text[bullet.end() :] if (bullet := _BULLET.match(text + " ")) else text
            if text and not _SESSION_FACT.match(text):
                channel = tag[1].lower() if (tag := _CHANNEL.match(text)) else ""
                yield NoteEntry(text, heading, start, end, channel, raw_turn=bool(_TURN.match(line)))
        start = end


def _end_of(lines: list[str], start: int) -> int:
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
        # An unindented line after a bullet may be someone else's append, so it is an entry of its own.
        if not fenced and (own or (not turn and not indented and (bullet or _BULLET.match(line)))):
            break
        fenced ^= line.lstrip().startswith("```")
        end = number + 1
    return end
