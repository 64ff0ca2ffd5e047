"""Database rows as JSON, for the journal and the archive."""

from typing import Any

from reclaw_tui.model.changes import Row


def row_to_json(row: Row) -> dict[str, Any]:
    return {name: {"hex": value.hex()} if isinstance(value, bytes) else value for name, value in row.items()}


def row_from_json(row: dict[str, Any]) -> Row:
    return {
        name: bytes.fromhex(value["hex"]) if isinstance(value, dict) else value for name, value in row.items()
    }
