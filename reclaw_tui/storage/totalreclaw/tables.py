"""Accepted records and session summaries."""

import hashlib
import json
import os
import sqlite3
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from reclaw_tui.model.changes import Change, Row, RowChange
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import Stale
from reclaw_tui.model.records import Record, Summary
from reclaw_tui.storage.disk.json_files import parse_json
from reclaw_tui.storage.sqlite import schema
from reclaw_tui.storage.sqlite.database import Database
from reclaw_tui.storage.sqlite.rows import archived_row, row_to_json
from reclaw_tui.storage.totalreclaw import shapes

T = TypeVar("T")


def _unpack(value: object) -> object:
    """A list column. The plugin reads an unreadable one as empty."""
    if value == "[]" or not isinstance(value, str):
        return []
    try:
        parsed = parse_json(value)
    except ValueError:
        return []
    return parsed if isinstance(parsed, list) else []


def _pack(fields: Mapping[str, Any]) -> Row:
    packed = {
        name: json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        if isinstance(value, list)
        else value
        for name, value in fields.items()
    }
    if packed.get("resolution_note") == "":
        packed["resolution_note"] = None
    return packed


def _joined(columns: Sequence[str]) -> str:
    """By halves: SQLite keeps each step's result, so a chain would hold thirty copies of a large cell."""
    if half := len(columns) // 2:
        return f"({_joined(columns[:half])} || (x'1f' || {_joined(columns[half:])}))"
    return f"ifnull({columns[0]}, '')"


@dataclass(frozen=True, slots=True)
class Archived(Generic[T]):
    value: T
    at: str
    cause: str
    replaced_by: str


class Table(Generic[T]):
    def __init__(self, database: Database, name: str, shape: shapes.Shape[T]) -> None:
        self._database = database
        self._name = name
        self._key = schema.KEYS[name]
        self._shape = shape
        self._lists = shape.lists
        self._checksummed = f"CAST({_joined(schema.PLUGIN_TABLES[name])} AS BLOB)"

    def _read(self, row: sqlite3.Row | Row) -> T:
        fields: dict[str, object] = dict(row)
        fields.update((name, _unpack(fields.get(name))) for name in self._lists)
        return self._shape.read(fields)

    def _where(self, condition: str, *parameters: str) -> list[T]:
        sql = f"SELECT * FROM {self._name} WHERE {condition}"
        return [self._read(row) for row in self._database.select(self._name, sql, parameters)]

    def get(self, key: str) -> T | None:
        return next(iter(self._where(f"{self._key} = ?", key)), None)

    def all(self) -> list[T]:
        return self._where("1 ORDER BY rowid")

    def of_session(self, session_id: str) -> list[T]:
        return self._where("session_id = ?", session_id)

    def count(self) -> int:
        return sum(row[0] for row in self._database.select(self._name, f"SELECT count(*) FROM {self._name}"))

    def starting_with(self, prefix: str) -> list[T]:
        return self._where(f"{self._key} >= ? AND {self._key} < ? LIMIT 10", prefix, prefix + "\U0010ffff")

    def fingerprints(self, after: int, limit: int) -> list[tuple[int, str, int]]:
        """The position, key and checksum of the next rows, for following the plugin's writes."""
        sql = (
            f"SELECT rowid, {self._key}, {self._checksummed} FROM {self._name} "
            f"WHERE rowid > ? AND typeof({self._key}) = 'text' ORDER BY rowid LIMIT ?"
        )
        rows = self._database.select(self._name, sql, [after, limit])
        return [(position, key, zlib.crc32(content)) for position, key, content in rows]

    def end(self) -> int:
        """The position of the last row."""
        return sum(
            row[0] or 0 for row in self._database.select(self._name, f"SELECT max(rowid) FROM {self._name}")
        )

    def with_fingerprints(self, keys: Sequence[str]) -> dict[str, tuple[int, T]]:
        """Those of these rows that exist."""
        sql = (
            f"SELECT *, {self._checksummed} AS reclaw_content FROM {self._name} "
            f"WHERE {self._key} IN ({', '.join('?' * len(keys))})"
        )
        rows = self._database.select(self._name, sql, keys) if keys else []
        return {row[self._key]: (zlib.crc32(row["reclaw_content"]), self._read(row)) for row in rows}

    def touched_by(self, changes: Iterable[Change]) -> set[str]:
        return {
            change.key for change in changes if isinstance(change, RowChange) and change.table == self._name
        }

    def insertion(self, value: T) -> RowChange:
        row = _pack(self._shape.write(value))
        return RowChange(self._name, str(row[self._key]), None, row)

    def update(self, before: T, after: T) -> list[RowChange]:
        key, row = self._as_stored(before)
        changed = _pack(self._shape.changed(before, after))
        return [RowChange(self._name, key, {name: row[name] for name in changed}, changed)] if changed else []

    def archival(self, value: T, cause: str, replaced_by: str = "") -> list[RowChange]:
        """Move a row, with any columns we do not know, out of the agent's recall and into our archive."""
        key, row = self._as_stored(value)
        kept = {
            "id": os.urandom(8).hex(),
            "source": self._name,
            "source_id": key,
            "at": iso(now()),
            "cause": cause,
            "replaced_by": replaced_by,
            "row": json.dumps(row_to_json(row), ensure_ascii=False),
        }
        return [RowChange(self._name, key, row, None), RowChange(schema.ARCHIVE, kept["id"], None, kept)]

    def _archive(self, key: str | None = None) -> list[sqlite3.Row]:
        """Newest first."""
        condition, parameters = ("", []) if key is None else ("AND source_id = ?", [key])
        sql = f"SELECT * FROM {schema.ARCHIVE} WHERE source = ? {condition} ORDER BY rowid DESC"
        return self._database.select(schema.ARCHIVE, sql, [self._name, *parameters])

    def archived(self, key: str) -> T | None:
        """The latest archived row that had this key."""
        return next((entry.value for entry in self.archive(key)), None)

    def archive(self, key: str | None = None) -> list[Archived[T]]:
        return [
            Archived(self._read(archived_row(row["row"])), row["at"], row["cause"], row["replaced_by"])
            for row in self._archive(key)
        ]

    def archived_keys(self, prefix: str) -> list[str]:
        condition = "source = ? AND source_id BETWEEN ? AND ?"
        sql = f"SELECT DISTINCT source_id FROM {schema.ARCHIVE} WHERE {condition} LIMIT 10"
        return [
            row[0]
            for row in self._database.select(schema.ARCHIVE, sql, [self._name, prefix, prefix + "\U0010ffff"])
        ]

    def restoration(self, key: str) -> list[RowChange]:
        """Move the latest archived row that had this key back into recall."""
        kept = next((self._database.row(schema.ARCHIVE, row["id"]) for row in self._archive(key)), None)
        if kept is None:
            raise Stale(f"{key} is no longer in the archive.")
        row = archived_row(kept["row"])
        return [RowChange(schema.ARCHIVE, str(kept["id"]), kept, None), RowChange(self._name, key, None, row)]

    def _as_stored(self, value: T) -> tuple[str, Row]:
        key = self._shape.write(value)[self._key]
        row = self._database.row(self._name, key)
        if row is None or self._read(row) != value:
            raise Stale(f"{key} has changed since it was shown.")
        return key, row


class Records(Table[Record]):
    def __init__(self, database: Database) -> None:
        super().__init__(database, schema.RECORDS, shapes.RECORD)

    def identical_to(self, record: Record) -> Record | None:
        # The plus signs keep SQLite on the summary's index, the only selective one.
        condition = "summary = ? AND +category = ? AND +details = ? LIMIT 1"
        return next(iter(self._where(condition, record.summary, record.category, record.details)), None)

    def categories(self) -> dict[str, int]:
        sql = f"SELECT category, count(*) FROM {self._name} GROUP BY category"
        return {str(category): count for category, count in self._database.select(self._name, sql)}

    @staticmethod
    def new_id(record: Record, at: str) -> str:
        seed = "|".join((record.category, record.summary, record.details, at))
        return "trc_" + hashlib.sha256(seed.encode()).hexdigest()[:12]


class Summaries(Table[Summary]):
    def __init__(self, database: Database) -> None:
        super().__init__(database, schema.SUMMARIES, shapes.SUMMARY)

    def with_key(self, session_key: str) -> Summary | None:
        return next(iter(self._where("session_key = ?", session_key)), None)

    def made_from(self, summary: Summary) -> list[Summary]:
        """The row that a draft's summary became, under its own id or a distinct one."""
        condition = "ended_at = ? AND goal = ? AND started_at = ? AND source_pointer = ? LIMIT 1"
        return self._where(condition, summary.ended_at, summary.goal, summary.started_at, summary.source)
