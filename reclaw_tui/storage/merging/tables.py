"""Merging one store's database into another's."""

import sqlite3
from collections.abc import Iterable
from typing import Any

from reclaw_tui.storage.sqlite import schema
from reclaw_tui.storage.sqlite.database import Database, set_meta

Rows = list[dict[str, Any]]


def merged_mark(source: Database) -> str:
    """Under this key, a store notes that it has all of that one."""
    return f"merged:{source.meta('token')}"


def is_copy(source: Database, target: Database) -> bool:
    """Or they were merged before. Its rows could then revive what was undone."""
    token = source.meta("token")
    return bool(token and (token == target.meta("token") or target.meta(merged_mark(source))))


def merge_tables(source: Database, target: Database) -> None:
    """In one transaction. Where both have a row of the same key, the target's stays."""
    names = [name for name in source.tables() if name in schema.PLUGIN_TABLES or name.startswith("reclaw_")]
    tables = {name: _rows(source, name) for name in names if name.isidentifier() and name != schema.OUR_META}
    with target.transaction() as db:
        archived = set(map(tuple, db.execute(f"SELECT source, source_id FROM {schema.ARCHIVE}")))
        for name, rows in tables.items():
            key = schema.KEYS.get(name, "")
            _insert(db, name, (row for row in rows if (name, row.get(key)) not in archived))
        set_meta(db, merged_mark(source), "yes")


def _rows(database: Database, table: str) -> Rows:
    return list(map(dict, database.select(table, f"SELECT * FROM {table} NOT INDEXED")))


def _insert(db: sqlite3.Connection, table: str, rows: Iterable[dict[str, Any]]) -> None:
    columns = {column[1] for column in db.execute(f"PRAGMA table_info({table})")}
    for row in rows:
        if kept := {f'"{name}"': value for name, value in row.items() if name in columns}:
            sql = f"INSERT OR IGNORE INTO {table} ({', '.join(kept)}) VALUES ({', '.join('?' * len(kept))})"
            db.execute(sql, list(kept.values()))
