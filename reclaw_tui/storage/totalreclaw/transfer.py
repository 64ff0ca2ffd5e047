"""A store as JSON Lines, and back. This is a stored format: add to it, never alter it."""

import json
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from reclaw_tui.model import limits
from reclaw_tui.model.changes import Change, FileChange, Row, RowChange, Value
from reclaw_tui.model.errors import StoreError, Unreadable
from reclaw_tui.storage.disk.json_files import JsonObject, dump_object, parse_json, parse_object, text_of
from reclaw_tui.storage.sqlite import schema
from reclaw_tui.storage.sqlite.rows import archived_row, row_to_json
from reclaw_tui.storage.stores import Stores
from reclaw_tui.storage.totalreclaw import shapes
from reclaw_tui.text.phrases import listed, quoted
from reclaw_tui.text.safe import well_formed

# In the order of an export. The archive follows what is live, so a row that moves meanwhile is not missed.
_TABLES = {
    "record": schema.RECORDS,
    "summary": schema.SUMMARIES,
    "archived": schema.ARCHIVE,
    "pair": schema.PAIRS,
    "deferral": schema.DEFERRALS,
}
DRAFT = "draft"
TYPES = (*_TABLES, DRAFT)
_LISTS = {schema.RECORDS: shapes.RECORD.lists, schema.SUMMARIES: shapes.SUMMARY.lists}
_OUR_COLUMNS = {
    schema.ARCHIVE: ("id", "source", "source_id", "at", "cause", "replaced_by", "row"),
    schema.PAIRS: ("item", "outcome", "at", "title", "contents"),
    schema.DEFERRALS: ("item", "until"),
}
# We add no column to the plugin's tables, so the values of those that a store lacks wait in the archive.
_SPARE = "columns"
_PAGE = 2000
_pack = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def export_entries(stores: Stores, on_unreadable: Callable[[str, Unreadable], None]) -> Iterator[JsonObject]:
    sql = f"SELECT id, row FROM {schema.ARCHIVE} WHERE source = ?"
    spare = dict(map(tuple, stores.database.select(schema.ARCHIVE, sql, [_SPARE])))
    rejoined = set()
    for kind, table in _TABLES.items():
        for row in _rows(stores, table):
            data, key = row_to_json(row), row[schema.KEYS[table]]
            if table == schema.ARCHIVE and key in rejoined:
                continue
            if (name := _spare_id(table, key)) in spare:
                data = {**data, **row_to_json(archived_row(spare[name]))}
                rejoined.add(name)
            data.update((column, _as_list(data[column])) for column in _LISTS.get(table, ()))
            yield {"type": kind, "data": data}
    for path in sorted({path for path, _ in stores.drafts.stamps()}):
        try:
            if stored := stores.drafts.load(path):
                yield {"type": DRAFT, "id": stored.value.id, "data": parse_object(stored.content)}
        except Unreadable as error:
            on_unreadable(str(stores.drafts.locate(path)), error)


def _rows(stores: Stores, table: str) -> Iterator[Row]:
    sql = f"SELECT rowid AS rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {_PAGE}"
    position = -(2**63)
    while page := stores.database.select(table, sql, [position]):
        position = page[-1][0]
        names = page[0].keys()[1:]
        yield from (dict(zip(names, row[1:], strict=True)) for row in page)


def _as_list(stored: object) -> object:
    """A list column as an array, if that gives back the very same text."""
    if stored == "[]":
        return []
    with suppress(ValueError, TypeError):
        if (
            isinstance(stored, str)
            and isinstance(value := parse_json(stored), list)
            and _pack(value) == stored
        ):
            return value
    return stored


def _spare_id(table: str, key: object) -> str:
    return f"{_SPARE}:{table}:{key}"


class Arrival(NamedTuple):
    type: str
    id: str
    # None are needed for what the store has already, or has archived.
    changes: tuple[Change, ...] = ()
    # The store has something else under this id, and keeps it.
    differs: bool = False


class Intake:
    """Turns the entries of one batch into changes that only ever add."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._database = stores.database
        self._columns = cache(self._columns_of)
        # What earlier entries of the batch will add.
        self._rows: dict[tuple[str, str], Row] = {}
        self._session_keys: set[Value] = set()
        self._drafts: dict[str, bytes] = {}

    def take(self, entry: JsonObject) -> Arrival:
        """Raises Unreadable with the cause."""
        kind, data = text_of(entry.get("type")).strip().lower(), entry.get("data")
        if kind not in TYPES:
            found = f"its type is {quoted(kind)}" if kind else "it has no type"
            raise Unreadable(f"{found}; expected {listed(TYPES, 'or')}")
        if not isinstance(data, dict):
            raise Unreadable("it has no data")
        if kind == DRAFT:
            return self._draft(text_of(entry.get("id") or data.get("draft_id")), data)
        return self._row(kind, _TABLES[kind], data)

    def _draft(self, name: str, data: JsonObject) -> Arrival:
        drafts, path = self._stores.drafts, self._stores.drafts.path_of(name)
        if not name or not name.isprintable() or not drafts.holds(path) or len(path.encode()) > 255:
            raise Unreadable(f"its id {quoted(name)} cannot name a file" if name else "it has no id")
        if len(content := dump_object(data)) > drafts.largest:
            raise Unreadable(f"its draft is {limits.too_large(drafts.largest)}")
        drafts.parse(path, content)
        try:
            if (current := self._drafts.get(path) or drafts.read(path)) is not None:
                return Arrival(DRAFT, name, differs=parse_object(current) != data)
        except Unreadable:
            return Arrival(DRAFT, name, differs=True)
        self._drafts[path] = content
        return Arrival(DRAFT, name, (FileChange(drafts.name, path, None, content),))

    def _row(self, kind: str, table: str, data: JsonObject) -> Arrival:
        key = data.get(schema.KEYS[table])
        if not isinstance(key, str) or not key.strip():
            raise Unreadable(f"it has no {schema.KEYS[table]}")
        key, whole, columns = well_formed(key), _completed(table, data), self._columns(table)
        row = {name: value for name, value in whole.items() if name in columns}
        if current := self._rows.get((table, key)) or self._database.row(table, key):
            return Arrival(kind, key, differs=any(current.get(name) != row[name] for name in row))
        if self._is_archived(table, key):
            return Arrival(kind, key)
        if table == schema.SUMMARIES:
            if row["session_key"] in self._session_keys or self._stores.summaries.with_key(
                str(row["session_key"])
            ):
                return Arrival(kind, key, differs=True)
            self._session_keys.add(row["session_key"])
        self._rows[table, key] = row
        spare = {name: value for name, value in whole.items() if name not in columns}
        return Arrival(kind, key, (RowChange(table, key, None, row), *self._keeping(table, key, spare)))

    def _keeping(self, table: str, key: str, spare: Row) -> list[RowChange]:
        name = _spare_id(table, key)
        if not spare or self._database.row(schema.ARCHIVE, name):
            return []
        values = (name, _SPARE, key, "", "imported", "", _pack(row_to_json(spare)))
        return [
            RowChange(
                schema.ARCHIVE, name, None, dict(zip(_OUR_COLUMNS[schema.ARCHIVE], values, strict=True))
            )
        ]

    def _is_archived(self, table: str, key: str) -> bool:
        sql = f"SELECT 1 FROM {schema.ARCHIVE} WHERE source_id = ? AND source = ?"
        return bool(self._database.select(schema.ARCHIVE, sql, [key, table]))

    def _columns_of(self, table: str) -> set[str]:
        present = {row["name"] for row in self._database.select(table, f"PRAGMA table_info({table})")}
        return present or set(schema.PLUGIN_TABLES.get(table) or _OUR_COLUMNS[table])


def _completed(table: str, data: JsonObject) -> Row:
    """A line made by hand or by a script may leave out the columns that have an evident default."""
    lists = _LISTS.get(table, ())
    row = {name: _value(name, value, name in lists) for name, value in data.items() if name != "rowid"}
    needed = {schema.RECORDS: ("category", "summary"), schema.SUMMARIES: ("goal",), schema.ARCHIVE: ("row",)}
    if missing := [name for name in needed.get(table, ()) if row.get(name) is None]:
        raise Unreadable(f"it has no {missing[0]}")
    defaults: Row = {"confidence": 0.5, "trust_class": "manual", "resolution_note": None}
    for name in schema.PLUGIN_TABLES.get(table) or _OUR_COLUMNS[table]:
        if row.get(name) is None:
            blank = row["session_id"] if name == "session_key" else "[]" if name in lists else ""
            row[name] = defaults.get(name, blank)
        row[name] = _as_kept(name, row[name])
    if table == schema.ARCHIVE:
        try:
            archived_row(row["row"])
        except StoreError:
            raise Unreadable("its row is not a row of a table") from None
    return row


def _as_kept(name: str, value: Value) -> Value:
    """SQLite converts a value to its column's type, which undo would then take for someone's change."""
    if name != "confidence":
        return str(value) if isinstance(value, int | float) else value
    with suppress(ValueError):
        if isinstance(value, str | int | float) and math.isfinite(number := float(value)):
            return number
    raise Unreadable("its confidence is not a number")


def _value(name: str, value: Any, is_list: bool) -> Value:
    if isinstance(value, str):
        return well_formed(value)
    if isinstance(value, list) and is_list:
        return well_formed(_pack(value)) if value else "[]"
    if value is None or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, int) and abs(value) < 2**63:
        return int(value)
    with suppress(ValueError, TypeError, KeyError):
        return bytes.fromhex(value["hex"])
    raise Unreadable(f"its {name} is not a value that a column can hold")
