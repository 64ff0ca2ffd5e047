"""A transcript is a tree of events. This finds its active branch, at a few bytes of memory an event."""

import json
import re
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from reclaw_tui.storage.disk.json_files import parse_json

Event = dict[str, Any]
Report = Callable[[str], None]
# An event as it is stored; None for one that could not be fetched, which has been reported.
Raw = bytes | str | None

_METADATA = re.compile(
    r"^(?:Conversation info|Sender)\b[^\n]{0,60}\n```json\s(.{0,4000}?)```", re.DOTALL | re.MULTILINE
)
_ENVELOPE = re.compile(r"\[([A-Z][A-Za-z]+) (.{1,80}?)(?: \+\d+\w)? (?:[A-Z][a-z]{2} )?\d{4}-\d\d-\d\d[ T]")
_FORWARDED = re.compile(r"^Forwarded message context\b", re.MULTILINE)
_WEEKDAYS = frozenset(("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"))
# Some channels begin a chat id with the kind of chat and not with their own name.
_CHAT_KINDS = frozenset(("channel", "user", "group", "room", "chat", "conversation", "direct", "dm"))
_ROOT, _PREVIOUS = 0, 1
_LENIENT = json.JSONDecoder(strict=False)


class Sender(NamedTuple):
    channel: str = ""
    name: str = ""
    # Whether they passed on somebody else's words.
    forwarded: bool = False


def text_in(content: object) -> str:
    if isinstance(content, str):
        return content
    blocks = content if isinstance(content, list) else []
    texts = (block.get("text") for block in blocks if isinstance(block, dict) and block.get("type") == "text")
    return "\n".join(text for text in texts if isinstance(text, str))


def sender_in(text: str) -> Sender:
    """What the wrappers of a message say about where it came from."""
    forwarded = "Forwarded " in text and bool(_FORWARDED.search(text))
    if (envelope := _ENVELOPE.match(text)) and envelope[1] not in _WEEKDAYS:
        return Sender(envelope[1].lower(), envelope[2], forwarded)
    facts: Event = {}
    for block in _METADATA.findall(text[:20_000]) if "```json" in text else ():
        facts = (_object(block) or {}) | facts
    prefix, colon, _ = str(facts.get("chat_id", "")).lower().partition(":")
    named = colon and prefix.isalpha() and prefix not in _CHAT_KINDS
    return Sender(prefix if named else "", str(facts.get("sender") or facts.get("name") or ""), forwarded)


def _object(raw: bytes | str) -> Event | None:
    try:
        value = parse_json(raw if isinstance(raw, str) else raw.decode(errors="replace"), decoder=_LENIENT)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def parsed(raws: Iterable[Raw], report: Report) -> Iterator[tuple[int, Event]]:
    """Each event that can be read, with its place."""
    for place, raw in enumerate(raws):
        if raw is None or not raw.strip():
            continue
        if (event := _object(raw)) is not None:
            yield place, event
        elif isinstance(raw, bytes) and not raw.endswith(b"\n"):
            report("its last line is half written")
        else:
            report("it has an event that is not valid JSON, or is nested too deeply")


def active_branch(read: Callable[[], Iterable[Raw]], report: Report) -> Iterator[tuple[Event, Sender]]:
    """The branch's events in order, each with what an abandoned wrapped copy says of its sender.

    `read` is called twice: for the shape of the tree, and then for the events that are wanted.
    """
    places, ids, parents, senders = array("q"), array("q"), array("q"), array("I")
    known = {Sender(): 0}
    wrapped: tuple[object, int] = (None, 0)
    tip = -1
    for place, event in parsed(read(), report):
        if event.get("type") == "session":
            yield event, Sender()
            continue
        message, sender = event.get("message"), 0
        if isinstance(message, dict) and message.get("role") == "user":
            # The clean copy of a turn follows the wrapped one, and shares its time.
            if any(found := sender_in(text_in(message.get("content")))):
                wrapped = (message.get("timestamp"), known.setdefault(found, len(known)))
            sender = wrapped[1] if wrapped[0] and wrapped[0] == message.get("timestamp") else 0
        link = "targetId" if event.get("type") == "leaf" else "parentId"
        if event.get("appendMode") != "side":
            tip = len(places)
        places.append(place)
        ids.append(hash(str(event.get("id"))))
        parents.append(_PREVIOUS if link not in event else hash(str(event[link])) if event[link] else _ROOT)
        senders.append(sender)
    active = _ancestry(ids, parents, tip, report)
    by_number = list(known)
    wanted = ((places[index], senders[index]) for index, kept in enumerate(active) if kept)
    raws = enumerate(read())
    for place, sender in wanted:
        raw = next((raw for at, raw in raws if at == place), None)
        if raw and (again := _object(raw)) is not None:
            yield again, by_number[sender]


def _ancestry(ids: "array[int]", parents: "array[int]", tip: int, report: Report) -> bytearray:
    """Marks the tip and its ancestors. Past a broken link, the event before stands in for the parent."""
    active = bytearray(len(ids))
    last = len(ids) - 1
    # A parent is nearly always just before its child, and an array searches only forwards.
    ids.reverse()
    index = tip
    # Made at the first broken link, since each would otherwise cost a search of the whole.
    earliest: dict[int, int] = {}
    while index >= 0:
        active[index] = True
        if (parent := parents[index]) == _ROOT:
            break
        if parent != _PREVIOUS and (not earliest or earliest.get(parent, index) < index):
            with suppress(ValueError):
                index = last - ids.index(parent, last - index + 1)
                continue
            earliest = {name: last - place for place, name in enumerate(ids)}
        if parent in earliest:
            report("its events name each other as parents, in a loop")
        index -= 1
    return active
