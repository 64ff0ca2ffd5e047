"""What SQLite's errors mean to the operator."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reclaw_tui.model.errors import StoreError
from reclaw_tui.storage.disk import files

_PROBLEMS = {
    sqlite3.SQLITE_BUSY: "is locked by another program; try again when it has finished",
    sqlite3.SQLITE_LOCKED: "is locked by another program; try again when it has finished",
    sqlite3.SQLITE_READONLY: "is read-only; run reclaw as the user who owns it",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened; check the permissions of the file and its folder",
    sqlite3.SQLITE_CORRUPT: "is corrupt; restore it from a backup",
    sqlite3.SQLITE_NOTADB: "is corrupt, or not an SQLite database",
    sqlite3.SQLITE_FULL: "cannot grow, because the disk is full",
    sqlite3.SQLITE_IOERR: "cannot be written or read: its disk is full, over quota or failing",
}
# What a full disk can look like, depending on which file could not be made or extended.
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def may_be_full(error: sqlite3.Error) -> bool:
    return _code(error) in _NO_ROOM


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into a sentence that names the file."""
    try:
        yield
    except sqlite3.Error as error:
        code = _code(error)
        if may_be_full(error) and files.is_full(path.parent):
            code = sqlite3.SQLITE_FULL
        raise StoreError(f"The database {path} {_PROBLEMS.get(code, f'failed: {error}')}.") from None
