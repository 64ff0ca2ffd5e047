"""The plugin's field names. Its drafts and its tables use the same ones."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from reclaw_tui.model.records import Buffer, Record, Summary
from reclaw_tui.storage.disk.json_files import share_of, text_of, texts_of

T = TypeVar("T")


def _confidence(value: object) -> float:
    return share_of(value, 0.5)


def _trust(value: object) -> str:
    return text_of(value) or "manual"


@dataclass(frozen=True)
class Shape(Generic[T]):
    make: Callable[..., T]
    # The plugin's name for a field, then our attribute and the reader of its value.
    fields: Mapping[str, tuple[str, Callable[[object], object]]]

    def read(self, source: Mapping[str, Any]) -> T:
        return self.make(
            **{ours: reader(source.get(theirs)) for theirs, (ours, reader) in self.fields.items()}
        )

    def write(self, value: T) -> dict[str, Any]:
        pairs = ((theirs, getattr(value, ours)) for theirs, (ours, _) in self.fields.items())
        return {name: list(field) if isinstance(field, tuple) else field for name, field in pairs}

    def changed(self, before: T, after: T) -> dict[str, Any]:
        old = self.write(before)
        return {name: value for name, value in self.write(after).items() if value != old[name]}

    @property
    def lists(self) -> list[str]:
        return [name for name, (_, reader) in self.fields.items() if reader is texts_of]


# What a manual draft holds: a record without what accepting gives it.
PAYLOAD = Shape(
    Record,
    {
        "category": ("category", text_of),
        "summary": ("summary", text_of),
        "details": ("details", text_of),
        "commands_involved": ("commands", texts_of),
        "files_involved": ("files", texts_of),
        "tools_involved": ("tools", texts_of),
        "source_pointer": ("source", text_of),
        "session_id": ("session_id", text_of),
        "channel_id": ("channel_id", text_of),
        "trust_class": ("trust", _trust),
        "confidence": ("confidence", _confidence),
    },
)
RECORD = Shape(
    Record,
    {
        "record_id": ("id", text_of),
        **PAYLOAD.fields,
        "created_at": ("created_at", text_of),
        "last_validated_at": ("validated_at", text_of),
        "supersedes": ("supersedes", texts_of),
        "conflicts_with": ("conflicts_with", texts_of),
        "resolution_note": ("resolution_note", text_of),
    },
)
_SESSION = {
    "session_id": ("session_id", text_of),
    "session_key": ("session_key", text_of),
    "channel_id": ("channel_id", text_of),
    "source_surface": ("surface", text_of),
    "started_at": ("started_at", text_of),
}
SUMMARY = Shape(
    Summary,
    {
        **_SESSION,
        "ended_at": ("ended_at", text_of),
        "goal": ("goal", text_of),
        "outcome": ("outcome", text_of),
        "decisions": ("decisions", texts_of),
        "blockers": ("blockers", texts_of),
        "notable_commands": ("commands", texts_of),
        "notable_files": ("files", texts_of),
        "notable_tools": ("tools", texts_of),
        "linked_record_ids": ("linked_ids", texts_of),
        "summary_text": ("summary_text", text_of),
        "source_pointer": ("source", text_of),
        "confidence": ("confidence", _confidence),
    },
)
BUFFER = Shape(
    Buffer,
    {
        **_SESSION,
        "updated_at": ("updated_at", text_of),
        "goal": ("goal", text_of),
        "texts": ("texts", texts_of),
        "commands": ("commands", texts_of),
        "files": ("files", texts_of),
        "tools": ("tools", texts_of),
        "source_pointer": ("source", text_of),
    },
)
