"""For `blame`: what a record or a summary says, and where it says that it came from."""

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.logs.traces import NamedSession
from reclaw_tui.model.records import Draft, Record, Summary


def said_in(value: Record | Summary) -> str:
    parts = (value.summary, value.details) if isinstance(value, Record) else (value.goal, value.outcome)
    return "\n".join(parts).strip()


def origin_of(value: Record | Summary) -> NamedSession | None:
    if isinstance(value, Summary):
        return NamedSession(
            value.session_id, "its summary", parse_time(value.started_at), key=value.session_key
        )
    return NamedSession(value.session_id, "its record") if value.session_id else None


def origin_of_draft(draft: Draft) -> NamedSession | None:
    if draft.origin is None:
        return origin_of(draft.content)
    who = f"{draft.origin.speaker or 'someone'} on {draft.origin.channel}"
    return NamedSession(
        draft.content.session_id, f"synced from {who}", draft.said, "person", said_in(draft.content)
    )
