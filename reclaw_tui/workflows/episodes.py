"""Episodes: everything that happened around a moment, in order."""

from collections.abc import Iterator
from datetime import datetime
from itertools import chain

from reclaw_tui.capture.sync.credentials import redact_chat
from reclaw_tui.model.clock import iso, local, parse_time
from reclaw_tui.model.detail import Block, Heading, Line, section
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.events import Event
from reclaw_tui.model.items import Item, Progress
from reclaw_tui.model.moments import parse_moment
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.kinds.blocks import muted
from reclaw_tui.review.kinds.log import step_item
from reclaw_tui.sources.omegaclaw.items import TURNS
from reclaw_tui.sources.omegaclaw.source import OmegaClawHistory
from reclaw_tui.sources.openclaw.channels.source import Channels, message_index, message_item
from reclaw_tui.sources.openclaw.channels.transcripts import Transcripts
from reclaw_tui.text.safe import shorten

__all__ = [
    "Event",
    "catch_up",
    "episode",
    "episode_blocks",
    "event_blocks",
    "omegaclaw_history",
    "parse_moment",
    "pin_blocks",
]

_LONGEST = 2000
_LONGEST_SHOWN = 300
_SETTING = "omegaclaw.maxEpisodeRecallLines"
_MOST_LINES = 1_000_000


def catch_up(backend: Backend) -> Iterator[Progress]:
    """Read the turns that are new. `episode` does it too, but silently and in one go."""
    sources = (source for name, source in backend.sources.items() if name in (Channels.name, TURNS))
    return backend.in_turns(backend.memory.refresh(sources))


def omegaclaw_history(backend: Backend) -> OmegaClawHistory | None:
    return source if isinstance(source := backend.sources.get(TURNS), OmegaClawHistory) else None


def episode(backend: Backend, moment: float, lines: int | None = None, key: str = "") -> list[Event]:
    """The event nearest to the moment with `lines` on each side, oldest first and redacted.

    Of several that are as near, it is the item with this `key`, or else the first.
    """
    lines = min(max(0, backend.settings[_SETTING] if lines is None else lines), _MOST_LINES)
    for _ in catch_up(backend):
        pass
    with backend.lock:
        buffered = list(_buffered_turns(backend))
        if not (closest := _events(backend, moment, 1, buffered)):
            return []
        instant = min(closest, key=lambda event: abs(event.time - moment)).time
        # Enough that no gap is left, wherever among the events of that instant the middle turns out to be.
        events = _events(backend, instant, 2 * lines + 1, buffered)
    first = min(range(len(events)), key=lambda n: abs(events[n].time - instant))
    alike = (n for n, event in enumerate(events[first : first + lines + 1], first) if event.time == instant)
    at = next((n for n in alike if key and events[n].key == key), first)
    events[at] = events[at]._replace(nearest=True)
    return [
        event._replace(text=redact_chat(event.text[: _LONGEST * 2], backend.rules.secret)[:_LONGEST])
        for event in events[max(0, at - lines) : at + lines + 1]
    ]


def _events(backend: Backend, moment: float, count: int, buffered: list[Event]) -> list[Event]:
    """At least `count` of each sort on each side. The sort is stable, so an instant keeps this order."""
    readers = (_channel_turns, _omegaclaw_turns, _captures, _decisions)
    events = chain(buffered, *(read(backend, moment, count) for read in readers))
    return sorted(events, key=lambda event: event.time)


def _sides(column: str, tie: str) -> tuple[str, str]:
    """SQL for the rows before a moment, and for those from it on. Each takes the moment and a count."""
    return (
        f"{column} < ? ORDER BY {column} DESC, {tie} DESC LIMIT ?",
        f"{column} >= ? ORDER BY {column}, {tie} LIMIT ?",
    )


def _channel_turns(backend: Backend, moment: float, count: int) -> Iterator[Event]:
    select = message_index(backend.queues).select
    before, after = (select(f"WHERE time > 0 AND {side}", moment, count) for side in _sides("time", "doc"))
    for said in (*reversed(before), *after):
        who = f"{said.speaker or 'someone'} on {said.channel}" if said.channel else said.speaker
        yield Event(said.time, "turn", Channels.name, who, said.text, said.id, message_item(said).key)


def _buffered_turns(backend: Backend) -> Iterator[Event]:
    """A buffer knows only when it began and when it last grew, so a transcript is preferred to it."""
    items = backend.queues.item_cache.of_kind("buffer")
    sessions = Transcripts(backend.places).sessions() if items else []
    transcribed = {name for s in sessions if s.kind == "person" for name in (s.id, s.key)}
    for item in items:
        try:
            stored = backend.stores.buffers.load(item.path)
        except Unreadable:
            continue
        if stored is None or transcribed & {(buffer := stored.value).session_id, stored.value.session_key}:
            continue
        ended = parse_time(buffer.updated_at) or item.created
        for number, text in enumerate(buffer.texts or filter(None, [buffer.goal])):
            at = ended if number else parse_time(buffer.started_at) or ended
            role, _, said = text.partition("\n")
            who, said = (f"{role} in ", said) if role in ("user", "assistant") else ("", text)
            session = buffer.session_key
            yield Event(at, "turn", "buffers", who + session, said, item.id, item.key, session=session)


def _omegaclaw_turns(backend: Backend, moment: float, count: int) -> Iterator[Event]:
    if history := omegaclaw_history(backend):
        yield from history.events(moment, count)


def _captures(backend: Backend, moment: float, count: int) -> Iterator[Event]:
    sql = (
        "SELECT created, source, title, id, key FROM files WHERE kind IN ('draft', 'session') AND created > 0"
    )
    before, after = (
        backend.cache.run(f"{sql} AND {side}", [moment, count]) for side in _sides("created", "key")
    )
    for created, source, title, name, key in (*reversed(before), *after):
        yield Event(created, "capture", "drafts", source, title, name, key)


def _decisions(backend: Backend, moment: float, count: int) -> Iterator[Event]:
    before, after = (
        backend.stores.database.select(
            "reclaw_steps", f"SELECT id FROM reclaw_steps WHERE {side}", [iso(moment), count]
        )
        for side in _sides("at", "id")
    )
    for step in filter(None, (backend.journal.history.step(row[0]) for row in (*reversed(before), *after))):
        item = step_item(step)
        text = f"{item.title}: {step.reason}" if step.reason else item.title
        yield Event(item.created, "decision", "log", step.actor, text, item.id, item.key)


def episode_blocks(backend: Backend, item: Item, lines: int | None = None) -> list[Block]:
    """What happened around a row's time, with the row's own moment marked."""
    if not item.created:
        return [
            Heading(item.title),
            *section("", muted("It has no time, so nothing is known to be near it.")),
        ]
    events = episode(backend, item.created, lines, item.key)
    return [
        Heading(f"Around {local(item.created)}", (shorten(item.title, 80),)),
        *event_blocks(events, item),
        *pin_blocks(backend),
    ]


def pin_blocks(backend: Backend) -> list[Block]:
    """OmegaClaw's latest pin, if it has one."""
    with backend.lock:
        pin = history.latest_pin() if (history := omegaclaw_history(backend)) else None
    if pin is None:
        return []
    standing = "still" if pin.in_context else "no longer"
    said = f"Pinned on {local(pin.entry.time)}, and {standing} in the agent's context."
    return section("OmegaClaw's latest pin", pin.text, muted(said))


def event_blocks(events: list[Event], item: Item | None = None) -> list[Block]:
    """A section for each day. The mark is on the item, or without one on the nearest event."""
    if not events:
        return section("", muted("Nothing has happened yet: there are no turns, captures or decisions."))
    rows = [
        (
            e.time,
            f"{e.kind:<8}  {e.who}{': ' if e.who else ''}{shorten(e.text, _LONGEST_SHOWN)}",
            e.nearest and (item is None or e.key == item.key),
        )
        for e in events
    ]
    if item and not any(marked for _, _, marked in rows):
        rows.append((item.created, f"{'this':<8}  {item.title}", True))
    days: dict[str, list[Line]] = {}
    for time, text, marked in sorted(rows, key=lambda row: row[0]):
        at = datetime.fromtimestamp(time)
        line = Line(text, f"{'>' if marked else ' '} {at:%H:%M:%S}", "good" if marked else "")
        days.setdefault(f"{at:%A %Y-%m-%d}", []).append(line)
    return [block for day, shown in days.items() for block in section(day, *shown)]
