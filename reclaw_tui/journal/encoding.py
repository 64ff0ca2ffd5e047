"""Changes as the journal stores them. This is a stored format: add to it, never alter it."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from reclaw_tui.model.changes import FileChange, RemoteChange, RowChange
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.texts import decoded, encoded
from reclaw_tui.storage.sqlite.rows import row_from_json, row_to_json


class StoredText(NamedTuple):
    """A `TextChange`, by the id of its file and the numbers of its texts before and after."""

    of: int
    file: tuple[int, ...]
    reviewed: tuple[int, ...]
    optional: bool


Stored = RowChange | RemoteChange | FileChange | StoredText


def encode(changes: Iterable[Stored]) -> str:
    return json.dumps([_to_json(change) for change in changes])


def decode(text: str) -> list[Stored]:
    try:
        return [_from_json(change) for change in json.loads(text)]
    except (ValueError, TypeError, KeyError, AttributeError):
        raise Refused("its entry in the journal is damaged.") from None


def _to_json(change: Stored) -> dict[str, Any]:
    if isinstance(change, RowChange | RemoteChange):
        table = change.table if isinstance(change, RowChange) else change.service
        rows = (None if row is None else row_to_json(row) for row in (change.before, change.after))
        return {"table": table, "key": change.key, "before": next(rows), "after": next(rows)}
    if isinstance(change, StoredText):
        return change._asdict()
    # Escaped surrogates carry any bytes through JSON and leave ordinary text searchable.
    before, after = (None if side is None else decoded(side) for side in (change.before, change.after))
    return {
        "folder": change.folder,
        "path": change.path,
        "before": before,
        "after": after,
        "mode": change.mode,
    }


def _from_json(data: dict[str, Any]) -> Stored:
    if "of" in data:
        return StoredText(data["of"], tuple(data["file"]), tuple(data["reviewed"]), data["optional"])
    sides = (data["before"], data["after"])
    if "table" in data:
        rows = (None if side is None else row_from_json(side) for side in sides)
        # No table of ours has that column.
        kind = RemoteChange if any(side and "content" in side for side in sides) else RowChange
        return kind(data["table"], data["key"], next(rows), next(rows))
    before, after = (None if side is None else encoded(side) for side in sides)
    return FileChange(data["folder"], data["path"], before, after, data.get("mode"))
