"""A connection to a cache's file that goes on in memory once the file cannot be written."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from reclaw_tui.storage.stopping import unstopped

_UNWRITABLE = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_PROTOCOL,
)
_VERSION = "PRAGMA data_version"

_Statement = Callable[[sqlite3.Connection], sqlite3.Cursor]


class Spilling:
    """The file is left as its last commit made it, so that a later run catches up from there.

    `connection` is in autocommit mode. `on_spill` is called once the file is no longer in use.
    """

    def __init__(self, connection: sqlite3.Connection, on_spill: Callable[[], None] = lambda: None) -> None:
        self._connection = connection
        self._on_spill = on_spill
        self._spilled = False
        # A write that fails takes its whole transaction with it, so that is kept until the commit.
        self._uncommitted: list[_Statement] = []
        self._begun_at: list[Any] = []

    def run(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        return self._run(lambda db: db.execute(sql, parameters), writes=not sql.startswith("SELECT"))

    def run_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        with self.writing():
            self._run(lambda db: db.executemany(sql, rows), writes=True)

    @contextmanager
    def writing(self) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        with unstopped():
            try:
                self.run("BEGIN IMMEDIATE")
                self._begun_at = self._connection.execute(_VERSION).fetchall()
                yield
                self.run("COMMIT")
            except BaseException:
                self._connection.rollback()
                raise
            finally:
                self._uncommitted.clear()

    def close(self) -> None:
        self._connection.close()

    def _run(self, statement: _Statement, writes: bool) -> list[Any]:
        try:
            rows = statement(self._connection).fetchall()
        except sqlite3.Error as error:
            if self._spilled or getattr(error, "sqlite_errorcode", 0) & 0xFF not in _UNWRITABLE:
                raise
            self._spill(error)
            rows = statement(self._connection).fetchall()
        if writes and self._connection.in_transaction:
            self._uncommitted.append(statement)
        return rows

    def _spill(self, cause: sqlite3.Error) -> None:
        file = self._connection
        memory = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        try:
            file.rollback()
            file.execute("BEGIN")
            # The failure gave up the lock. What was worked out under it does not fit another's commit.
            if file.execute(_VERSION).fetchall() != self._begun_at and self._uncommitted:
                raise cause
            file.backup(memory)
            memory.execute("PRAGMA temp_store = MEMORY")
            for statement in self._uncommitted:
                statement(memory).fetchall()
        except BaseException:
            memory.close()
            file.rollback()
            raise
        self._connection, self._spilled = memory, True
        file.close()
        self._on_spill()
