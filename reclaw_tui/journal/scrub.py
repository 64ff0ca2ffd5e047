"""Erasing a secret from every table.

The journal's copy of a row or a file is cleaned by the same function as the row or file itself.
So what matched before still matches, and undo and redo go on working.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace

from reclaw_tui.journal.encoding import Stored, StoredText, decode, encode
from reclaw_tui.model.changes import RemoteChange, RowChange, Value
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.items import Item
from reclaw_tui.model.texts import decoded, encoded
from reclaw_tui.storage.erasing.cleaner import Cleaner
from reclaw_tui.storage.history.database import DEPARTED, FILES, TEXTS
from reclaw_tui.storage.history.files import NEW_STAMP
from reclaw_tui.storage.history.texts import rewritten
from reclaw_tui.storage.sqlite import schema
from reclaw_tui.storage.sqlite.database import Database

ENTRIES = "reclaw_entries"
_META = "reclaw_meta"
_AT_ONCE = 500


@dataclass(frozen=True, slots=True, repr=False)
class Cell:
    database: Database
    table: str
    rowid: int
    column: str
    before: bytes
    after: bytes
    is_text: bool


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


class RowSweep:
    def __init__(self, database: Database, cleaner: Cleaner) -> None:
        self._database = database
        self._cleaner = cleaner

    def search(self) -> Iterator[list[Cell]]:
        """The cells that hold the secret, a few hundred rows at a time."""
        for table in self._tables():
            info = self._database.select(table, f"PRAGMA table_info({_quoted(table)})")
            columns = [row["name"] for row in info]
            wanted = ", ".join(f"typeof({name}), CAST({name} AS BLOB)" for name in map(_quoted, columns))
            sql = f"SELECT rowid, {wanted} FROM {_quoted(table)} WHERE rowid > ? ORDER BY rowid LIMIT ?"
            last = -(2**63)
            while rows := self._database.select(table, sql, [last, _AT_ONCE]):
                last = rows[-1][0]
                yield [cell for row in rows for cell in self._cells(table, columns, tuple(row))]

    def _tables(self) -> list[str]:
        """Another program's index is not ours to edit. The search of the bytes finds what is in one."""
        names = self._database.tables()
        listing = "SELECT name, upper(sql) FROM sqlite_master WHERE type = 'table'"
        made = dict(map(tuple, self._database.select(min(names, default=""), listing)))
        virtual = tuple(name for name, sql in made.items() if sql.startswith("CREATE VIRTUAL"))
        return [
            name
            for name, sql in made.items()
            if name not in (_META, *virtual)
            and not name.startswith(("sqlite_", *(f"{owner}_" for owner in virtual)))
            and "WITHOUT ROWID" not in sql
        ]

    def _cells(self, table: str, columns: Sequence[str], row: Sequence[Value]) -> Iterator[Cell]:
        editable = ("text", "blob") if table in schema.KEYS else ("text",)
        cells = [
            (column, kind == "text", content)
            for column, kind, content in zip(columns, row[1::2], row[2::2], strict=True)
            if kind in editable and isinstance(content, bytes)
        ]
        if not self._cleaner.suspects(b"\n".join(cell[2] for cell in cells).decode("utf-8", "replace")):
            return
        for column, is_text, content in cells:
            before = content.decode("utf-8", "replace") if is_text else content
            own = {(ENTRIES, "changes"): self._changes, (TEXTS, "delta"): self._delta}.get((table, column))
            after = own(str(before)) if own else self._cleaner.cell(column, before)
            if after != before:
                written = after if isinstance(after, bytes) else str(after).encode("utf-8", "replace")
                yield Cell(self._database, table, int(str(row[0])), column, content, written, is_text)

    def _changes(self, stored: str) -> str:
        try:
            changes = decode(stored)
        except Refused:
            return self._cleaner.text(stored)
        cleaned = list(map(self._change, changes))
        return stored if cleaned == changes else encode(cleaned)

    def _delta(self, stored: str) -> str:
        def cleaned(text: str) -> str:
            result = decoded(self._cleaner.file(encoded(text)))
            # A block of UTF-16 has lost the mark by which it would be known.
            plain = result.replace("\0", "")
            return (
                self._cleaner.text(plain) if plain != result and self._cleaner.eraser.holds(plain) else result
            )

        try:
            return rewritten(stored, cleaned)
        except Unreadable:
            return self._cleaner.text(stored)

    def _change(self, change: Stored) -> Stored:
        if isinstance(change, RowChange | RemoteChange):
            rows = [row and self._cleaner.row(row) for row in (change.before, change.after)]
            return replace(change, before=rows[0], after=rows[1])
        if isinstance(change, StoredText):
            return change
        before, after = (side and self._cleaner.file(side) for side in (change.before, change.after))
        return replace(change, before=before, after=after)

    def clean(self, cells: Sequence[Cell]) -> None:
        """All or none. A cell that the agent has written since is left for the next search."""
        if not cells:
            return
        with self._database.transaction() as db:
            for cell in cells:
                column, kind = _quoted(cell.column), "TEXT" if cell.is_text else "BLOB"
                db.execute(
                    f"UPDATE {_quoted(cell.table)} SET {column} = CAST(? AS {kind}) "
                    f"WHERE rowid = ? AND CAST({column} AS BLOB) = ?",
                    [cell.after, cell.rowid, cell.before],
                )
            if any(cell.table in (TEXTS, DEPARTED) for cell in cells):
                # Other processes must let go of the texts that they have read.
                db.execute(f"UPDATE {FILES} SET {NEW_STAMP}")


@dataclass(frozen=True, slots=True)
class Unfinished:
    """How a scrub that stopped finds its secrets again, without keeping them."""

    # The files that could not be cleaned, and the masked forms of the secrets to take from them.
    files: tuple[str, ...] = ()
    masks: tuple[str, ...] = ()


def _marks(database: Database) -> Iterator[tuple[Item, Unfinished]]:
    for (value,) in database.select(_META, f"SELECT value FROM {_META} WHERE key GLOB 'scrub:*'"):
        mark = json.loads(value)
        key, name, kind, pane = mark["item"]
        item = Item(key, name, kind, pane, name, "", 0.0, members=tuple(mark["members"]))
        yield item, Unfinished(tuple(mark["files"]), tuple(mark["masks"]))


def unfinished(database: Database, key: str) -> Unfinished | None:
    return next((state for item, state in _marks(database) if item.key == key), None)


def unfinished_items(database: Database) -> list[Item]:
    """Without their text. A scrub can end a conflict or rename a note, which is then found only here."""
    return [item for item, _ in _marks(database)]


def set_unfinished(database: Database, items: Sequence[Item], state: Unfinished | None) -> None:
    with database.transaction() as db:
        for item in items:
            key = f"scrub:{json.dumps(item.key)}"
            db.execute(f"DELETE FROM {_META} WHERE key = ?", [key])
            if state:
                mark = {"item": [item.key, item.id, item.kind, item.pane], "members": item.members}
                db.execute(f"INSERT INTO {_META} VALUES (?, ?)", [key, json.dumps(mark | asdict(state))])
