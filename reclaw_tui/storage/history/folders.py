"""The folders that have been looked at, and following one that has moved."""

import os
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.history.database import FILES, FOLDERS
from reclaw_tui.storage.history.files import File, Files, below
from reclaw_tui.storage.sqlite.database import Database

# So many files tell well enough whether a folder is another's copy.
_COMPARED = 20
# Before the kind of a look that covers all of an agent's home.
OF_HOME = "all "


class Look(NamedTuple):
    """The first look at one kind of file, in a store's root or in its agent's home."""

    path: bytes
    source: str
    kind: str
    # The home, the project or the workspace that it is in. While that is there, it cannot have moved.
    base: bytes = b""
    inode: int = 0

    @property
    def is_of_home(self) -> bool:
        return self.kind.startswith(OF_HOME)


def real(path: Path) -> bytes:
    return os.path.realpath(os.fsencode(path))


def inode_of(path: bytes) -> int:
    try:
        # SQLite's integers are signed.
        return os.stat(path).st_ino % 2**63  # noqa: PTH116
    except OSError:
        return 0


class Folders:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._files = Files(database)

    def looks(self) -> list[Look]:
        sql = f"SELECT {', '.join(Look._fields)} FROM {FOLDERS}"
        return list(map(Look._make, self._database.select(FOLDERS, sql)))

    def add(self, looks: Sequence[Look]) -> None:
        with self._database.transaction(durable=False) as db:
            self.add_in(db, looks)

    @staticmethod
    def add_in(db: sqlite3.Connection, looks: Sequence[Look]) -> None:
        db.executemany(f"INSERT OR REPLACE INTO {FOLDERS} VALUES (?, ?, ?, ?, ?)", looks)

    def follow(self, bases: Iterable[bytes]) -> bool:
        """Give each of these folders that is new the history of the one that it was. True if any had one."""
        known = {look.base: look.inode for look in self.looks()}
        # One that is known may have been listed before it was there.
        new = [base for base in bases if not known.get(base) and inode_of(base)]
        left = {old: os.path.realpath(old) for old in (known if new else ())}
        left = {old: now for old, now in left.items() if known[old] and (now != old or not inode_of(old))}
        count = len(left)
        for base in new:
            linked = (old for old, now in left.items() if now == base)
            moved = (old for old, now in left.items() if now == old and self._was(old, known[old], base))
            if former := next(linked, None) or next(moved, None):
                self._move(former, base)
                del left[former]
        return len(left) < count

    def _was(self, old: bytes, inode: int, new: bytes) -> bool:
        """A file system gives a freed inode to the next new folder, so that alone proves nothing."""
        seen = self._files.under(Path(os.fsdecode(old)))
        there = {os.path.join(new, os.fsencode(path)): file for path, file in seen.items()}  # noqa: PTH118
        sample = [pair for pair in there.items() if self._files.texts.load(pair[1].seen).blocks][:_COMPARED]
        if inode == inode_of(new):
            return sum(os.path.lexists(path) for path, _ in sample) * 2 >= len(sample) > 0
        return sum(self._holds(*pair) for pair in sample) * 2 > len(sample)

    def _holds(self, path: bytes, file: File) -> bool:
        with suppress(Unreadable):
            return files.read(os.fsdecode(path)) == self._files.texts.load(file.seen).data
        return False

    def _move(self, old: bytes, new: bytes) -> None:
        columns = ((FILES, "location"), (FILES, "reached"), (FOLDERS, "path"), (FOLDERS, "base"))
        with self._database.transaction() as db:
            for table, column in columns:
                db.execute(
                    f"""UPDATE OR {"IGNORE" if table == FILES else "REPLACE"} {table}
                    SET {column} = CAST(?1 || substr({column}, ?2) AS BLOB)
                    WHERE {column} = ?3 OR {column} BETWEEN ?4 AND ?5""",
                    [new, len(old) + 1, old, *below(old)],
                )
