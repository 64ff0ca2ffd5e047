"""Database rows as JSON, for the journal and the archive."""

import json
from typing import Any

from reclaw_tui.model.changes import Row
from reclaw_tui.model.errors import StoreError


def row_to_json(row: Row) -> dict[str, Any]:
    return {name: {"hex": value.hex()} if isinstance(value, bytes) else value for name, value in row.items()}


def row_from_json(row: dict[str, Any]) -> Row:
    return {
        name: bytes.fromhex(value["hex"]) if isinstance(value, dict) else value for name, value in row.items()
    }


def archived_row(stored: object) -> Row:
    """The row that a cell of the archive holds."""
    try:
        row = row_from_json(json.loads(str(stored)))
        if not any(isinstance(value, list) for value in row.values()):
            return row
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass
    raise StoreError("A row in the database's table reclaw_archive is damaged; restore it from a backup.")
