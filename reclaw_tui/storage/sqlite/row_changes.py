"""Changing one row of the database, if nobody else has changed it first."""

import sqlite3
from dataclasses import replace
from typing import Any

from reclaw_tui.model.changes import Row, RowChange
from reclaw_tui.model.errors import Refused, Stale
from reclaw_tui.storage.sqlite import schema
from reclaw_tui.storage.sqlite.database import Database


def placed(database: Database, change: RowChange) -> RowChange:
    """A removal that says where its row is, so that reversing it keeps the order of the table."""
    if change.before is None or change.after is not None or change.table not in schema.KEYS:
        return change
    current = database.row(change.table, change.key)
    return replace(change, before={**change.before, "rowid": current["rowid"]}) if current else change


def apply(database: Database, db: sqlite3.Connection, change: RowChange) -> None:
    """Inside a transaction, change a row if it still is what the change expects."""
    if change.table not in schema.KEYS:
        raise Refused(f"{change.table} is not a table that a decision can change.")
    _expect(database, change)
    where = f"WHERE {schema.KEYS[change.table]} = ?"
    values = dict(change.after or {})
    taken = f"SELECT 1 FROM {change.table} WHERE rowid = ?"
    if "rowid" in values and db.execute(taken, [values["rowid"]]).fetchone():
        del values["rowid"]
    names = ['"{}"'.format(name.replace('"', '""')) for name in values]
    parameters: list[Any] = [*values.values(), change.key]
    if change.after is None:
        sql = f"DELETE FROM {change.table} {where}"
    elif change.before is None:
        sql = f"INSERT INTO {change.table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
        parameters.pop()
    else:
        sql = f"UPDATE {change.table} SET {', '.join(f'{name} = ?' for name in names)} {where}"
    try:
        db.execute(sql, parameters)
    except sqlite3.IntegrityError as error:
        raise Stale(f"the database refuses {change.key} ({error}).") from None


def _expect(database: Database, change: RowChange) -> None:
    current = database.row(change.table, change.key)
    name = change.key if change.table in schema.PLUGIN_TABLES else "what was decided about it"
    if change.before is None:
        if current is not None:
            raise Stale(f"{name} has been written since.")
    elif current is None:
        raise Stale(f"{name} has been removed since.")
    elif moved := _differing(change.before, current):
        raise Stale(f"the {', '.join(moved)} of {name} has changed since.")


def _differing(expected: Row, current: Row) -> list[str]:
    return [name for name, value in expected.items() if name != "rowid" and current.get(name) != value]
