"""Changes as the journal stores them. This is a stored format: add to it, never alter it."""

import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from reclaw_tui.model.changes import Change, FileChange, Hunk, LineChange, RemoteChange, RowChange
from reclaw_tui.model.errors import Refused
from reclaw_tui.storage.rows import row_from_json, row_to_json


def encode(changes: Iterable[Change]) -> str:
    return json.dumps([_to_json(change) for change in changes])


def decode(text: str) -> list[Change]:
    try:
        return [_from_json(change) for change in json.loads(text)]
    except (ValueError, TypeError, KeyError, AttributeError):
        raise Refused("its entry in the journal is damaged.") from None


def _to_json(change: Change) -> dict[str, Any]:
    if isinstance(change, RowChange | RemoteChange):
        table = change.table if isinstance(change, RowChange) else change.service
        rows = (None if row is None else row_to_json(row) for row in (change.before, change.after))
        return {"table": table, "key": change.key, "before": next(rows), "after": next(rows)}
    if isinstance(change, LineChange):
        hunks = [{name: value for name, value in asdict(hunk).items() if value} for hunk in change.hunks]
        return {**asdict(replace(change, hunks=())), "hunks": hunks}
    # Escaped surrogates carry any bytes through JSON and leave ordinary text searchable.
    sides = (change.before, change.after)
    before, after = (None if side is None else side.decode("utf-8", "surrogateescape") for side in sides)
    return {
        "folder": change.folder,
        "path": change.path,
        "before": before,
        "after": after,
        "mode": change.mode,
    }


def _from_json(data: dict[str, Any]) -> Change:
    sides = (data["before"], data["after"])
    if "table" in data:
        rows = (None if side is None else row_from_json(side) for side in sides)
        # No table of ours has that column.
        kind = RemoteChange if any(side and "content" in side for side in sides) else RowChange
        return kind(data["table"], data["key"], next(rows), next(rows))
    if "hunks" in data:
        return LineChange(
            data["folder"], data["path"], tuple(map(_hunk, data["hunks"])), *sides, data["optional"]
        )
    before, after = (None if side is None else side.encode("utf-8", "surrogateescape") for side in sides)
    return FileChange(data["folder"], data["path"], before, after, data.get("mode"))


def _hunk(data: dict[str, Any]) -> Hunk:
    """What is empty is not stored."""
    given = {name: tuple(value) if isinstance(value, list) else value for name, value in data.items()}
    return replace(Hunk(0, (), ()), **given)  # type: ignore[arg-type]
