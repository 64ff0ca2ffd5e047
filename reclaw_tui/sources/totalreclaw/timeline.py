"""What happened in a session, in order."""

from collections.abc import Iterator
from dataclasses import dataclass

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.records import Buffer, Record, Summary
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.chat.roles import without_leading_role


@dataclass(frozen=True, slots=True)
class Event:
    at: str
    # started, message, ended, or a record's category.
    kind: str
    id: str
    text: str


def _in_order(events: list[Event]) -> list[Event]:
    return sorted(events, key=lambda event: parse_time(event.at) or 0.0)


def _of_record(record: Record) -> Event:
    return Event(record.created_at, record.category, record.id, record.details or record.summary)


def summary_timeline(summary: Summary, records: list[Record]) -> list[Event]:
    name = summary.session_id
    ended = Event(summary.ended_at, "ended", name, summary.outcome)
    return _in_order(
        [Event(summary.started_at, "started", name, summary.title), *map(_of_record, records), ended]
    )


def stored_timeline(stores: Stores, session_id: str) -> list[Event]:
    """Of an accepted summary, or of the records that name the session."""
    records = {record.id: record for record in stores.records.of_session(session_id)} if session_id else {}
    if (summary := stores.summaries.get(session_id)) is None:
        return _in_order(list(map(_of_record, records.values())))
    records.update((record.id, record) for record in map(stores.records.get, summary.linked_ids) if record)
    return summary_timeline(summary, list(records.values()))


def buffer_timeline(buffer: Buffer) -> Iterator[Event]:
    """A buffer keeps no time for each message."""
    yield Event(buffer.started_at, "started", buffer.session_id, without_leading_role(buffer.goal))
    yield from (Event("", "message", buffer.session_id, text) for text in buffer.texts)
