"""Whether what an entry of the journal holds is what a decision could have written."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from reclaw_tui.journal.encoding import Stored, StoredText, decode
from reclaw_tui.model.changes import FileChange, RemoteChange, Row, RowChange, Value
from reclaw_tui.model.errors import Refused, Stale
from reclaw_tui.storage.sqlite import schema

_SURROGATE = re.compile(r"[\ud800-\udfff]")
_NO_BYTE = re.compile(r"[\ud800-\udc7f\udd00-\udfff]")


class Damaged(Stale):
    """As with any stale entry, trying again cannot help, so a plain undo passes over it."""

    def __init__(self, how: str = "") -> None:
        super().__init__(f"its entry in the journal is damaged{how}.")


def sound_changes(stored: Value) -> list[Stored]:
    """Raises Damaged."""
    try:
        changes = decode(stored) if isinstance(stored, str) and stored.lstrip().startswith("[") else None
        if changes is None or not all(map(_is_sound, changes)):
            raise Damaged
    except (Refused, RecursionError, ValueError):
        raise Damaged from None
    for path in (PurePath(change.path) for change in changes if isinstance(change, FileChange)):
        if path.is_absolute() or ".." in path.parts or not path.name:
            raise Damaged(f": {path} is outside its store")
    return changes


def _is_text(value: object) -> bool:
    return isinstance(value, str) and not _SURROGATE.search(value)


def _from_files(values: Iterable[object]) -> bool:
    """A name or a line may hold bytes that are not UTF-8, as escapes."""
    return all(isinstance(value, str) and not _NO_BYTE.search(value) for value in values)


def _is_sound(change: Stored) -> bool:
    if isinstance(change, StoredText):
        sides = change.file, change.reviewed
        numbers = (change.of, *change.file, *change.reviewed)
        return all(len(side) in (0, 2) for side in sides) and all(
            type(n) is int and _is_cell(n) for n in numbers
        )
    if isinstance(change, RowChange | RemoteChange):
        rows = [row for row in (change.before, change.after) if row is not None]
        known = (
            str(change.table) in schema.KEYS if isinstance(change, RowChange) else _is_text(change.service)
        )
        return known and _is_text(change.key) and bool(rows) and all(map(_is_row, rows))
    if not _from_files((change.folder, change.path)) or "\0" in change.path:
        return False
    return change.mode is None or (isinstance(change.mode, int) and 0 <= change.mode <= 0o177777)


def _is_row(row: Row) -> bool:
    return bool(row) and all(map(_is_text, row)) and all(map(_is_cell, row.values()))


def _is_cell(value: object) -> bool:
    if isinstance(value, int):
        return -(2**63) <= value < 2**63
    return _is_text(value) or isinstance(value, float | bytes | None)
