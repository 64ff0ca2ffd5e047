"""A SQLite file that other programs may be using."""

import fcntl
import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from importlib import import_module
from pathlib import Path

from reclaw_tui import OLDEST_SQLITE
from reclaw_tui.model.changes import Value
from reclaw_tui.model.errors import ReadOnly, StoreError
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.sqlite import schema
from reclaw_tui.storage.sqlite.database_errors import explained, may_be_full
from reclaw_tui.storage.sqlite.gil_priority import haste
from reclaw_tui.storage.stopping import unstopped

PATIENCE = 3.0
# Two writes this close together can leave a file with the same time.
_CLOCK_TICK = 0.02


class Database:
    """Opened on first use, and created only by the first write. One thread uses it at a time.

    Until that write it is open `mode=ro`: the last connection that may write locks the file as it closes,
    and the plugin waits for no lock. Such a reader could not remove the side files that it made, so a
    database that has none is read without locks, until someone writes to it.
    """

    # Without these it is not ready for a write.
    _needed = frozenset(schema.PLUGIN_TABLES)
    # Whether it is an agent's too. If not, reading goes on without it where we may not look for it.
    _is_shared = True
    _create_tables = staticmethod(schema.create_store_tables)

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            needed = "reclaw needs {}.{} or later".format(*OLDEST_SQLITE)
            raise StoreError(f"This Python has SQLite {sqlite3.sqlite_version}, and {needed}; use another.")
        self.path = path
        self._wal = Path(f"{path}-wal")
        self.read_only = read_only
        self._connection: sqlite3.Connection | None = None
        self._identity: tuple[int, int, str] | None = None
        self._tables: set[str] = set()
        self._schema_seen = -1
        self._version = 0
        self._openings = 0
        self._has_written = False
        # While we read without locks, the `stamp` for which that holds.
        self._idle_stamp: str | None = None
        self._others_write = False
        # Each connection counts the commits of others from its own start.
        self._commits_before = 0
        # Why the side files could not be made, while we read without them.
        self._cramped: sqlite3.Error | None = None
        # The thread that holds the lock of `exclusive`.
        self._holder: int | None = None

    def close(self) -> None:
        if self._connection:
            with unstopped():
                self._connection.close()
        self._connection, self._identity, self._tables, self._schema_seen = None, None, set(), -1
        self._idle_stamp = None

    def select(self, table: str, sql: str, parameters: Sequence[Value] = ()) -> list[sqlite3.Row]:
        """Run a query that needs `table`; there are no rows while that does not exist."""
        with explained(self.path):
            if table not in self._tables or self._connection is None:
                self._open()
            if table not in self._tables or self._connection is None:
                return []
            try:
                rows = self._connection.execute(sql, parameters).fetchall()
                if not self._close_if_outdated():
                    return rows
            except sqlite3.DatabaseError:
                if not self._close_if_outdated():
                    raise
        return self.select(table, sql, parameters)

    def _close_if_outdated(self) -> bool:
        """What was read without locks while another program wrote may be old, or torn."""
        if self._idle_stamp is None or self._idle_stamp == self.stamp():
            return False
        self.close()
        self._others_write = True
        return True

    def row(self, table: str, key: str) -> dict[str, Value] | None:
        """A whole row, with the rowid that gives it its place in the table."""
        sql = f"SELECT rowid AS rowid, * FROM {table} WHERE {schema.KEYS[table]} = ?"
        return next(map(dict, self.select(table, sql, [key])), None)

    def meta(self, key: str) -> str | None:
        rows = self.select(schema.OUR_META, f"SELECT value FROM {schema.OUR_META} WHERE key = ?", [key])
        return str(rows[0][0]) if rows else None

    def revision(self) -> tuple[int, int]:
        """Changes when anyone else commits, or the file is replaced."""
        with explained(self.path):
            connection = self._open()
            return self._openings, self._commits_before + _commits_seen(connection) if connection else 0

    def stamp(self) -> str:
        """Like `revision`, but it holds between processes, and changes on our own commits too."""
        parts = []
        for path in (self.path, self._wal):
            with suppress(OSError):
                if (status := path.stat()).st_size:
                    parts.append(f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}")
        return " ".join(parts)

    def check(self) -> str:
        """What SQLite's own check finds wrong, if anything."""
        found = self.select(min(self._needed), "PRAGMA quick_check(1)")
        return "" if not found or found[0][0] == "ok" else str(found[0][0])

    def tables(self) -> set[str]:
        with explained(self.path):
            self._open()
        return set(self._tables)

    def compact(self) -> None:
        """Leave nothing of what was changed or deleted, in free pages or in the WAL."""
        with explained(self.path), unstopped():
            self._start_writing()
            if (connection := self._open()) is None:
                return
            connection.execute("VACUUM")
        self.checkpoint()

    def checkpoint(self) -> None:
        """Leave no earlier state of a page in the WAL."""
        with explained(self.path), unstopped():
            if (connection := self._open()) is None:
                return
            blocked = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        if blocked:
            raise StoreError(
                "Another program is in the middle of reading it, so its WAL keeps the old pages; "
                "let that finish, or stop the agent."
            )

    def _open(self) -> sqlite3.Connection | None:
        try:
            status = self.path.stat()
        except (FileNotFoundError, NotADirectoryError):
            self.close()
            return None
        except OSError as error:
            if not self._is_shared and isinstance(error, PermissionError):
                return None
            raise StoreError(f"Cannot open the database {self.path}: {files.cause_of(error)}.") from None
        # A connection that may not write sees only what was there when it opened, if nobody was writing.
        identity = (status.st_dev, status.st_ino, "" if self._writable() else self.stamp())
        self._close_if_outdated()
        if self._connection is None or self._identity != identity:
            self.close()
            self._connection, self._identity = self._connect(), identity
            self._openings += 1
        try:
            # The first to read after a crash, or after everyone has left, locks the WAL to index it.
            with unstopped():
                self._inspect(self._connection)
        except sqlite3.Error as error:
            if self._close_if_outdated():
                return self._open()
            self.close()
            if not may_be_full(error) or not self._writable():
                raise
            self._cramped = error
            return self._open()
        return self._connection

    def _writable(self) -> bool:
        return not self._cramped and os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)

    def _connect(self) -> sqlite3.Connection:
        # Side files cannot be made in a read-only folder. Where there are none, nobody is writing.
        stamp, in_use = self.stamp(), self._wal.exists()
        if self._cramped:
            mode = "mode=ro&readonly_shm=1" if in_use and self._wal.stat().st_size else "immutable=1"
        elif not self._writable():
            mode = "mode=ro" if in_use else "immutable=1"
        elif self._has_written:
            mode = "mode=rw"
        elif Path(f"{self.path}-journal").exists():
            # Only a writer can roll back what a crash left.
            mode = "mode=ro" if self.read_only else "mode=rw"
        elif in_use or self._others_write:
            mode = "mode=ro"
        else:
            mode, self._idle_stamp = "mode=ro&immutable=1", stamp
            with suppress(OSError):
                if 0 <= (age := time.time() - self.path.stat().st_mtime) < _CLOCK_TICK:
                    time.sleep(_CLOCK_TICK - age)
        connection = sqlite3.connect(
            f"{self.path.absolute().as_uri()}?{mode}",
            uri=True,
            timeout=PATIENCE,
            isolation_level=None,
            check_same_thread=False,
        )
        connection.row_factory = sqlite3.Row
        connection.text_factory = lambda data: data.decode("utf-8", "replace")
        return connection

    def _inspect(self, connection: sqlite3.Connection) -> None:
        seen = connection.execute("PRAGMA schema_version").fetchone()[0]
        if seen != self._schema_seen:
            tables = {
                row[0] for row in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            }
            for table in tables & schema.PLUGIN_TABLES.keys():
                present = {row["name"] for row in connection.execute(f"PRAGMA table_info({table})")}
                if missing := [name for name in schema.PLUGIN_TABLES[table] if name not in present]:
                    raise StoreError(
                        f"The database {self.path} has a schema that this reclaw does not know "
                        f"({table} has no {missing[0]}); upgrade reclaw."
                    )
            if tables and not tables & {*schema.PLUGIN_TABLES, "reclaw_meta"}:
                raise StoreError(f"The database {self.path} is not a TotalReClaw store.")
            self._tables, self._schema_seen = tables, seen
        self._version = self._our_version(connection)

    def _our_version(self, connection: sqlite3.Connection) -> int:
        if "reclaw_meta" not in self._tables:
            return 0
        row = connection.execute("SELECT value FROM reclaw_meta WHERE key = 'schema_version'").fetchone()
        found = str(row[0]) if row else "none"
        if not found.isdecimal() or int(found) > schema.VERSION:
            raise StoreError(
                f"The database {self.path} was written by a newer reclaw (schema {found}; this one "
                f"knows up to {schema.VERSION}), so upgrade reclaw."
            )
        return int(found)

    def require_writing(self) -> None:
        if self.read_only:
            raise ReadOnly

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keep other reclaw processes from deciding. The agent is not held up.

        The lock is on the folder: it leaves no file, and ends with the process however that dies.
        """
        self.require_writing()
        if self._holder == threading.get_ident():
            yield
            return
        try:
            files.make_folder(self.path.parent)
            descriptor = os.open(self.path.parent, os.O_RDONLY)
        except OSError as error:
            raise StoreError(f"Cannot write in {self.path.parent}: {files.cause_of(error)}.") from None
        with unstopped():
            try:
                deadline = time.monotonic() + PATIENCE
                while not _try_lock(descriptor):
                    if time.monotonic() > deadline:
                        raise StoreError(f"Another reclaw is writing to {self.path}; try again.")
                    time.sleep(0.001)
                self._holder = threading.get_ident()
                try:
                    yield
                finally:
                    self._holder = None
            finally:
                os.close(descriptor)

    @contextmanager
    def transaction(self, *, durable: bool = True) -> Iterator[sqlite3.Connection]:
        """Hold the write lock. The plugin does not wait for it, so do nothing slow inside."""
        if self._is_shared and not self._has_written and self.meta("schema_version") != str(schema.VERSION):
            # Making its tables needs this, which must not be loaded under the lock.
            import_module("sqlite_utils")
        with explained(self.path), unstopped():
            connection = self._open_to_write()
            with haste():
                connection.execute("BEGIN IMMEDIATE")
                try:
                    self._migrate(connection)
                    yield connection
                    connection.execute("COMMIT")
                except BaseException:
                    connection.rollback()
                    self._tables, self._schema_seen = set(), -1
                    raise
        if durable:
            self.sync()

    def sync(self) -> None:
        """Make what is committed durable. SQLite would wait for the disk before it gave up the write lock."""
        try:
            # SQLite locks the other two files, so closing this one costs us no lock.
            with suppress(FileNotFoundError):
                files.sync_file(self._wal)
        except OSError as error:
            raise StoreError(f"Cannot write the database {self.path}: {files.cause_of(error)}.") from None

    def _start_writing(self) -> None:
        """Change the reading connection for one that may write, without changing the `revision`."""
        self.require_writing()
        if self._has_written:
            return
        reader = self._open()
        self._has_written = True
        if reader and self._writable():
            idle_stamp, self._idle_stamp = self._idle_stamp, None
            # If this fails, the `_open` that follows meets the same error and knows what to do.
            with closing(reader), suppress(sqlite3.Error):
                self._connection = None
                self._connection = self._connect()
                # In this order, a commit between the two is counted twice and not missed.
                self._commits_before -= _commits_seen(self._connection) - _commits_seen(reader)
            self._openings += idle_stamp not in (None, self.stamp())

    def _open_to_write(self) -> sqlite3.Connection:
        self._cramped = None
        self._start_writing()
        connection = self._open() or self._create()
        if self._cramped:
            raise self._cramped
        # Not left to `_create`: a crash may come between the two.
        if not self._tables:
            connection.execute("PRAGMA journal_mode = WAL")
        in_wal = connection.execute("PRAGMA journal_mode").fetchone()[0] == "wal"
        connection.execute(f"PRAGMA synchronous = {'NORMAL' if in_wal else 'FULL'}")
        return connection

    def _create(self) -> sqlite3.Connection:
        try:
            with suppress(FileExistsError):
                files.create(self.path)
        except OSError as error:
            raise StoreError(f"Cannot create the database {self.path}: {files.cause_of(error)}.") from None
        connection = self._open()
        assert connection is not None
        return connection

    def _migrate(self, db: sqlite3.Connection) -> None:
        self._inspect(db)
        if self._version != schema.VERSION or not self._needed <= self._tables:
            self._create_tables(db)
            set_meta(db, "schema_version", str(schema.VERSION))
            self._inspect(db)


def set_meta(db: sqlite3.Connection, key: str, value: str) -> None:
    db.execute(f"INSERT OR REPLACE INTO {schema.OUR_META} VALUES (?, ?)", [key, value])


def _commits_seen(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA data_version").fetchone()[0])


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
