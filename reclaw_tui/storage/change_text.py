"""A change to a store, in words."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from reclaw_tui.model.changes import FileChange, RemoteChange, RowChange
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage.disk.folder import Folder
from reclaw_tui.storage.sqlite import schema
from reclaw_tui.text.safe import shorten

_ROWS = {
    schema.RECORDS: "the record {key}",
    schema.SUMMARIES: "the summary {key}",
    schema.META: "the plugin's mark {key}",
    schema.ARCHIVE: "{source_id} in the archive",
    schema.DEFERRALS: "a deferral until {until}",
    schema.PAIRS: "the pair's outcome: {outcome}",
}


def describe_change(
    change: RowChange | RemoteChange | FileChange, folder: Folder[Any] | None
) -> tuple[str, list[str]]:
    """What was changed, and for an update, each field with its old and new value."""
    if isinstance(change, RemoteChange):
        said = f"in {change.service.title()}: {(change.after or change.before or {})['content']!s}"
        return said, list(_differences(change.before, change.after)) if change.before and change.after else []
    if isinstance(change, RowChange):
        row = {
            "source_id": "",
            "until": "",
            "outcome": "",
            **(change.after or change.before or {}),
            "key": change.key,
        }
        name = _ROWS.get(change.table, "{key}").format_map(row)
        return name, list(_differences(change.before, change.after)) if change.before and change.after else []
    try:
        if folder and change.before and change.after:
            return change.path, list(_differences(folder.fields(change.before), folder.fields(change.after)))
    except Unreadable:
        pass
    return change.path, []


def _differences(before: Mapping[str, object], after: Mapping[str, object]) -> Iterator[str]:
    for name in {**before, **after}:
        old, new = before.get(name), after.get(name)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from _differences(old, new)
        elif old != new:
            yield f"{name}: {_shown(old)} → {_shown(new)}"


def _shown(value: object) -> str:
    if value is None:
        return "none"
    return shorten(
        value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=repr), 120
    )
