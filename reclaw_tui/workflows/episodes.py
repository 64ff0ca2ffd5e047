"""Episodes: everything that happened around a moment, in order."""

from collections.abc import Iterator
from datetime import datetime
from itertools import chain

from reclaw_tui.capture.sync.credentials import redact_chat
from reclaw_tui.model.clock import iso, local, parse_time
from reclaw_tui.model.detail import Block, Heading, Line, section
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.items import Item, Progress
from reclaw_tui.model.logs.events import Event, sides
from reclaw_tui.review.abilities import Spoken
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.kinds.blocks import muted
from reclaw_tui.review.kinds.log import step_item
from reclaw_tui.review.registry import transcripts_of
from reclaw_tui.text.safe import shorten

_LONGEST = 2000
_LONGEST_SHOWN = 300
_SETTING = "omegaclaw.maxEpisodeRecallLines"
_MOST_LINES = 1_000_000


def catch_up(backend: Backend) -> Iterator[Progress]:
    """Read the turns that are new. `episode` does it too, but silently and in one go."""
    sources = (source for source in backend.sources.values() if not source.is_memory)
    return backend.in_turns(backend.memory.refresh(sources))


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
    turns = (source.events(moment, count) for source in backend.context.able(Spoken))
    events = chain(buffered, *turns, _captures(backend, moment, count), _decisions(backend, moment, count))
    return sorted(events, key=lambda event: event.time)


def _buffered_turns(backend: Backend) -> Iterator[Event]:
    """A buffer knows only when it began and when it last grew, so a transcript is preferred to it."""
    items = backend.queues.item_cache.of_kind("buffer")
    sessions = transcripts_of(backend.places).sessions() if items else []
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


def _captures(backend: Backend, moment: float, count: int) -> Iterator[Event]:
    sql = (
        "SELECT created, source, title, id, key FROM files WHERE kind IN ('draft', 'session') AND created > 0"
    )
    before, after = (
        backend.cache.run(f"{sql} AND {side}", [moment, count]) for side in sides("created", "key")
    )
    for created, source, title, name, key in (*reversed(before), *after):
        yield Event(created, "capture", "drafts", source, title, name, key)


def _decisions(backend: Backend, moment: float, count: int) -> Iterator[Event]:
    conditions = (side.removesuffix(" LIMIT ?") for side in sides("s.at", "s.id"))
    before, after = (backend.journal.history.steps(count, side, iso(moment)) for side in conditions)
    for step in (*reversed(before), *after):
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
    with backend.lock:
        return [block for source in backend.context.able(Spoken) for block in source.episode_blocks()]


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
