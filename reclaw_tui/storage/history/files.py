"""For each file: the texts that it was seen to have, and its reviewed text.

A file is known by its real path, so no flag, variable or link gives it a second history.
"""

import json
import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.model.changes import Value
from reclaw_tui.model.texts import ABSENT, Text
from reclaw_tui.storage.history.database import DEPARTED, FILES, VERSIONS
from reclaw_tui.storage.history.texts import Texts
from reclaw_tui.storage.sqlite.database import Database

NEW_STAMP = "stamp = lower(hex(randomblob(6)))"


class Address(NamedTuple):
    """A file as one store reaches it."""

    folder: str
    path: str
    # With every link followed; and with only those of the store's root.
    location: bytes
    reached: bytes


class File(NamedTuple):
    """Until it is first recorded, it has no id."""

    id: int
    location: bytes
    reached: bytes
    # What the ids of its entries are made from, in JSON.
    seed: str
    # Changes whenever its history does. Blank until it has been looked at.
    stamp: str = ""
    # Who could read it when it was last there.
    access: str = ""
    # The numbers of its last text and of its reviewed one.
    seen: int = 0
    reviewed: int = 0
    # What a decision has made of it since the last look, and that decision's entry in the journal, if any.
    written: int = 0
    writer: int = 0


class Version(NamedTuple):
    text: int
    # When it was first seen.
    at: float
    # The entry of the journal that wrote it, if one did.
    writer: int = 0


class Departed(NamedTuple):
    """An entry as it was when it left its file."""

    id: str
    at: float
    # The number of the last text that had it.
    text: int
    role: str
    lines: str
    words: str
    heading: str
    subject: str
    about: str


def below(folder: bytes) -> tuple[bytes, bytes]:
    """The bounds of the paths that are in it."""
    return folder.rstrip(b"/") + b"/", folder.rstrip(b"/") + b"0"


def _is_another(location: bytes, address: Address) -> bool:
    return os.path.lexists(location) and os.path.realpath(location) not in (address.location, address.reached)


class Files:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.texts = Texts(database)

    def where(self, condition: str, *parameters: Value) -> list[File]:
        sql = f"SELECT {', '.join(File._fields)} FROM {FILES} WHERE {condition}"
        return list(map(File._make, self._database.select(FILES, sql, parameters)))

    def at(self, address: Address) -> File:
        """A file that has become a link, or no longer is one, is still the same.

        A link that is turned from one file to another leads to that other.
        """
        sought = "location IN (?1, ?2) OR reached = ?2 ORDER BY location != ?1"
        for file in self.where(sought, address.location, address.reached):
            if file.location in (address.location, address.reached) or not _is_another(
                file.location, address
            ):
                return file
        seed = json.dumps([address.folder, address.path])
        if self.where("seed = ?", seed):
            seed = json.dumps([os.fsdecode(address.location), os.fsdecode(address.reached)])
        return File(0, address.location, address.reached, seed)

    def under(self, root: Path) -> dict[str, File]:
        """By their paths within it."""
        start, end = below(os.path.realpath(os.fsencode(root)))
        return {
            os.fsdecode(path[len(start) :]): file
            for file in self.where("location BETWEEN ?1 AND ?2 OR reached BETWEEN ?1 AND ?2", start, end)
            for path in (file.location, file.reached)
            if path.startswith(start)
        }

    def versions(self, file: int) -> list[Version]:
        """The oldest first."""
        sql = f"SELECT text, at, writer FROM {VERSIONS} WHERE file = ? ORDER BY id"
        return list(map(Version._make, self._database.select(VERSIONS, sql, [file])))

    def changed_since(self, moment: float) -> set[int]:
        sql = f"SELECT DISTINCT file FROM {VERSIONS} WHERE at > ?"
        return {file for (file,) in self._database.select(VERSIONS, sql, [moment])}

    def first_seen(self) -> float | None:
        """When any file was."""
        return next(
            (at for (at,) in self._database.select(VERSIONS, f"SELECT min(at) FROM {VERSIONS}")), None
        )

    def departed(self, file: int) -> dict[str, Departed]:
        sql = f"SELECT {', '.join(Departed._fields)} FROM {DEPARTED} WHERE file = ? ORDER BY at, rowid"
        return {row[0]: Departed._make(row) for row in self._database.select(DEPARTED, sql, [file])}

    # The rest is called inside a transaction.

    def enter(self, db: sqlite3.Connection, address: Address) -> File:
        """With an id, and under the paths that lead to it now."""
        turned = f"UPDATE {FILES} SET reached = location WHERE reached = ? AND id != ?"
        db.execute(turned, [address.reached, self.at(address).id])
        file = self.at(address)
        if not file.id:
            sql = f"INSERT INTO {FILES} (location, reached, seed, stamp) VALUES (?, ?, ?, '')"
            return file._replace(id=db.execute(sql, file[1:4]).lastrowid or 0)
        if file[1:3] != address[2:] and (
            file.location != address.location or address.reached != address.location
        ):
            db.execute(f"UPDATE {FILES} SET location = ?, reached = ? WHERE id = ?", [*address[2:], file.id])
        return file

    @staticmethod
    def update(db: sqlite3.Connection, file: int, **values: Value) -> None:
        assignments = "".join(f"{name} = ?, " for name in values)
        db.execute(f"UPDATE {FILES} SET {assignments}{NEW_STAMP} WHERE id = ?", [*values.values(), file])

    def add_version(
        self,
        db: sqlite3.Connection,
        file: int,
        text: Text,
        at: float,
        base: Text = ABSENT,
        writer: int = 0,
    ) -> Text:
        text = self.texts.store(db, file, text, base)
        db.execute(f"INSERT INTO {VERSIONS} VALUES (NULL, ?, ?, ?, ?)", [file, text.number, at, writer])
        return text

    @staticmethod
    def add_departed(
        db: sqlite3.Connection, file: int, entries: Iterable[Departed], back: Iterable[str] = ()
    ) -> None:
        db.executemany(f"DELETE FROM {DEPARTED} WHERE file = ? AND id = ?", ((file, name) for name in back))
        sql = f"INSERT OR REPLACE INTO {DEPARTED} VALUES ({'?, ' * len(Departed._fields)}?)"
        db.executemany(sql, ((file, *entry) for entry in entries))
