"""The entries of a Markdown file, each with its subject and its time."""

import re
from collections import Counter
from datetime import date, tzinfo
from typing import NamedTuple

from reclaw_tui.model.entries import Entry, Lines, Role
from reclaw_tui.sources.markdown import times
from reclaw_tui.sources.markdown.spans import GENERATED_EDGE, spans_of
from reclaw_tui.sources.markdown.words import BULLET, is_promoted, level_of, words_of

# "user: postgres" is a setting, and "User: Kim Lee" may be a profile, unless an assistant answers.
_TURN = re.compile(r"(?:\*\*)?(?:([Aa]ssistant)|(User)|user)(?::\*\*|\*\*:|:) \S+( +\S)?")
_SESSION_FACT = re.compile(r"\*\*(?:Session Key|Session ID|Source)\*\*:")
_CHANNEL = re.compile(r"\[([A-Za-z][\w-]{1,30})\] ")
# These say how an entry came to be there, and not what it is about.
_ORIGIN = re.compile(r"promoted from short-term memory|session sync|from the channels")
_LEAD_IN = re.compile(r"(?s:.*):[*_]*|\*\*[^*]+\*\*")
_LONGEST_SUBJECT = 200
_LOG_LINES = 3


class _Context(NamedTuple):
    """What an entry hands down to those under it."""

    place: int | None = None
    subject: tuple[str, ...] = ()
    heading: str = ""
    topic: tuple[str, ...] = ()
    stated: times.Stated = times.Stated()
    shape: str = ""
    level: int = 0


def entries_in(lines: Lines, day: date | None = None, zone: tzinfo | None = None) -> tuple[Entry, ...]:
    """`day` is that of a daily note."""
    spans = spans_of(lines)
    parents = {id(span.parent) for span in spans}
    headings = [_Context(stated=times.Stated(day))]
    contexts: dict[int, _Context] = {}
    entries: list[Entry] = []
    moments: dict[times.Stated, float | None] = {}
    lead_in: tuple[str, ...] = ()
    for place, span in enumerate(spans):
        own = lines[span.start : span.end]
        text, level = words_of(own), level_of(own) if span.role is Role.HEADING else 0
        while level and headings[-1].level >= level:
            headings.pop()
        outer = contexts.get(id(span.parent), headings[-1])
        stamp = times.of_heading(text) if level else times.of_line(text, own[0] + own[-1])
        # These are a log if enough of them have one shape.
        is_log = (
            times.opens_with_clock(text)
            if level
            else times.has_clock(text) or (day and id(span) not in parents)
        )
        # A date in a daily note is most often one that it speaks of.
        stated = (stamp if stamp.clock or not day else times.Stated()).within(outer.stated)
        shape = outer.shape or (re.sub(r"\d+", "0", text[:_LONGEST_SUBJECT]) if is_log else "")
        is_listed = bool(BULLET.match(own[0]))
        topic = outer.topic + (lead_in if is_listed and span.parent is None else ())
        if stated not in moments:
            moments[stated] = stated.timestamp(zone)
        channel = tag[1].lower() if (tag := _CHANNEL.match(text)) else ""
        subject = (outer.place, outer.subject, outer.heading, topic)
        when = (moments[stated], stated.clock is not None)
        entries.append(
            Entry(text, own, span.start, span.role, *subject, *when, shape, channel, is_promoted(own))
        )
        if not is_listed:
            lead_in = _topic(text) if not level and _LEAD_IN.fullmatch(text) else ()
        if level or id(span) in parents:
            name, about = text.partition("\n")[0][:_LONGEST_SUBJECT], topic + _topic(text)
            heading = text if level else outer.heading
            context = _Context(place, (*outer.subject, name), heading, about, stated, shape, level)
            if level:
                headings.append(context)
            else:
                contexts[id(span)] = context
    return _with_roles(entries)


def _topic(text: str) -> tuple[str, ...]:
    words = " ".join(re.findall(r"[\w.-]*\w", times.without_times(text[:_LONGEST_SUBJECT]).casefold()))
    return (words,) if words and not _ORIGIN.match(words) else ()


def _is_said(turn: re.Match[str], entry: Entry, dialogue: bool) -> bool:
    if dialogue:
        return bool(turn[1] or turn[3]) or not BULLET.match(entry.lines[0])
    return bool(turn[3] and not turn[2])


def _with_roles(entries: list[Entry]) -> tuple[Entry, ...]:
    """What only the whole file tells: its dialogues, its generated blocks, and which lines are a log."""
    turns = {n: turn for n, entry in enumerate(entries) if (turn := _TURN.match(entry.text))}
    dialogue = any(turn[1] for turn in turns.values())
    roles: dict[int, Role] = {}
    last_turn = opened = None
    for place, entry in enumerate(entries):
        if edge := GENERATED_EDGE.fullmatch(entry.lines[0]):
            if edge[1] == "end" and opened is not None:
                inside = range(opened + 1, place)
                roles |= {n: Role.GENERATED for n in inside if entries[n].role.is_content}
            opened = place if edge[1] == "start" else None
        elif entry.role is Role.HEADING:
            last_turn = None
        elif (turn := turns.get(place)) and _is_said(turn, entry, dialogue):
            # What stands between two turns is the rest of the first.
            said = range(place if last_turn is None else last_turn, place + 1)
            roles |= {n: Role.TURN for n in said if entries[n].role is Role.STATEMENT}
            last_turn = None if BULLET.match(entry.lines[0]) else place
        elif _SESSION_FACT.match(entry.text) and entry.heading.startswith("Session"):
            roles[place] = Role.GENERATED
    records = Counter(
        entry.shape for entry in entries if entry.parent is None or not entries[entry.parent].shape
    )
    return tuple(
        entry._replace(
            role=roles.get(place, entry.role), shape=entry.shape * (records[entry.shape] >= _LOG_LINES)
        )
        if entry.shape or place in roles
        else entry
        for place, entry in enumerate(entries)
    )
