"""For `blame`: what a record or a summary says, and where it says that it came from."""

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.records import Draft, Record, Summary
from reclaw_tui.model.traces import Origin


def said_in(value: Record | Summary) -> str:
    parts = (value.summary, value.details) if isinstance(value, Record) else (value.goal, value.outcome)
    return "\n".join(parts).strip()


def origin_of(value: Record | Summary) -> Origin | None:
    if isinstance(value, Summary):
        return Origin(value.session_id, "its summary", parse_time(value.started_at), key=value.session_key)
    return Origin(value.session_id, "its record") if value.session_id else None


def origin_of_draft(draft: Draft) -> Origin | None:
    if draft.origin is None:
        return origin_of(draft.content)
    who = f"{draft.origin.speaker or 'someone'} on {draft.origin.channel}"
    return Origin(
        draft.content.session_id, f"synced from {who}", draft.said, "person", said_in(draft.content)
    )
