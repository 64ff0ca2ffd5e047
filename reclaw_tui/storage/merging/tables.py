"""Merging one database into another: its memory, its log and whatever else we keep there."""

import heapq
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from reclaw_tui.storage import schema
from reclaw_tui.storage.database import Database

if TYPE_CHECKING:
    import sqlite_utils

_STEPS, _ENTRIES, _SUBJECTS = _LOG = ("reclaw_steps", "reclaw_entries", "reclaw_subjects")
_DECISIONS = f"SELECT s.at, s.actor, e.changes FROM {_ENTRIES} e JOIN {_STEPS} s ON s.id = e.step"

Rows = list[dict[str, Any]]


def shares_log(source: Database, target: Database) -> bool:
    """Then one is a copy of the other, or they were merged before. Its rows could revive what was undone."""
    same = f"{_DECISIONS} WHERE s.at = ? AND s.actor = ? AND e.changes = ?"
    first = source.select(_ENTRIES, f"{_DECISIONS} ORDER BY e.id LIMIT 1")
    return any(target.select(_ENTRIES, same, tuple(decision)) for decision in first)


def merge_tables(source: Database, target: Database) -> None:
    """In one transaction. Where both have a row of the same key, the target's stays."""
    names = [name for name in source.tables() if name in schema.PLUGIN_TABLES or name.startswith("reclaw_")]
    tables = {name: _rows(source, name) for name in names if name.isidentifier() and name != "reclaw_meta"}
    with target.transaction() as db:
        archived = set(map(tuple, db.execute(f"SELECT source, source_id FROM {schema.ARCHIVE}")))
        _merge_log(db, _rows(target, _STEPS), *(tables.pop(name, []) for name in _LOG))
        _merge_histories(db, tables.pop(schema.DOCUMENTS, []), tables.pop(schema.VERSIONS, []))
        for name, rows in tables.items():
            key = schema.KEYS.get(name, "")
            _insert(db, name, (row for row in rows if (name, row.get(key)) not in archived))


def _rows(database: Database, table: str) -> Rows:
    return list(map(dict, database.select(table, f"SELECT * FROM {table} NOT INDEXED")))


def _insert(db: "sqlite_utils.Database", table: str, rows: Iterable[dict[str, Any]]) -> None:
    columns = {column[1] for column in db.execute(f"PRAGMA table_info({table})")}
    for row in rows:
        if kept := {f'"{name}"': value for name, value in row.items() if name in columns}:
            sql = f"INSERT OR IGNORE INTO {table} ({', '.join(kept)}) VALUES ({', '.join('?' * len(kept))})"
            db.execute(sql, list(kept.values()))


def _merge_log(db: "sqlite_utils.Database", own: Rows, steps: Rows, entries: Rows, subjects: Rows) -> None:
    """Undo goes by the number of a step, so the steps of both are numbered in the order of time."""
    moved: dict[int, int] = {}
    added: dict[int, int] = {}
    sides = ([(step, added) for step in steps], [(step, moved) for step in own])
    in_order = list(heapq.merge(*sides, key=lambda pair: str(pair[0]["at"])))
    number = 0
    for step, numbers in in_order:
        numbers[step["id"]] = number = max(number + 1, step["id"])
    db.execute(f"DELETE FROM {_STEPS}")
    _insert(db, _STEPS, (_renumbered(step, numbers, "id", "reverts") for step, numbers in in_order))
    # Numbers only rise, so from the top down none is changed twice.
    for old, new in reversed(moved.items()):
        for column in ("step", "last_step") if old != new else ():
            db.execute(f"UPDATE {_ENTRIES} SET {column} = ? WHERE {column} = ?", [new, old])
    (last,) = db.execute(f"SELECT coalesce(max(id), 0) FROM {_ENTRIES}").fetchone()
    ids = {entry["id"]: last + entry["id"] for entry in entries}
    placed = (_renumbered(entry, added, "step", "last_step") for entry in entries)
    _insert(db, _ENTRIES, (_renumbered(entry, ids, "id", "reverts") for entry in placed))
    _insert(db, _SUBJECTS, (_renumbered(subject, ids, "entry") for subject in subjects))


def _merge_histories(db: "sqlite_utils.Database", documents: Rows, versions: Rows) -> None:
    """Of a file that both have watched, the older history stays: the other began by trusting its changes."""
    seen: dict[int, Rows] = {}
    for version in versions:
        seen.setdefault(version["document"], []).append(version)
    sql = f"""SELECT id, revision, (SELECT min(at) FROM {schema.VERSIONS} WHERE document = d.id)
        FROM {schema.DOCUMENTS} d WHERE folder = ? AND path = ?"""
    for document in documents:
        place, history = [document["folder"], document["path"]], seen.get(document["id"], [])
        _insert(db, schema.DOCUMENTS, [{**document, "id": None}])
        number, revision, began = db.execute(sql, place).fetchone()
        if history and (began is None or history[0]["at"] < began):
            db.execute(f"DELETE FROM {schema.VERSIONS} WHERE document = ?", [number])
            _insert(db, schema.VERSIONS, ({**version, "id": None, "document": number} for version in history))
            update = f"UPDATE {schema.DOCUMENTS} SET entries = ?, revision = ? WHERE id = ?"
            db.execute(update, [document["entries"], revision + 1, number])


def _renumbered(row: dict[str, Any], numbers: dict[int, int], *columns: str) -> dict[str, Any]:
    return {**row, **{column: numbers.get(row[column]) for column in columns}}
