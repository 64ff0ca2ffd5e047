"""The per-store cache database. Everything in it can be rebuilt, so any doubt ends in rebuilding it."""

import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from reclaw_tui.model.errors import StoreError
from reclaw_tui.recall.index.fts import TOKENIZER
from reclaw_tui.recall.index.spilling import Spilling
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.disk import files

# The key under which the cache says which model made its vectors.
VECTOR_SPACE = "vector space"
# Raise this whenever the tables change, or what reading puts in them. Judging is done anew by each release.
FORMAT = 24
META = "CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL)"
_TABLES = (
    META,
    """CREATE TABLE files (
        key TEXT PRIMARY KEY, id TEXT, kind TEXT, pane TEXT, title TEXT, status TEXT, created REAL,
        version TEXT, category TEXT, source TEXT, flags TEXT, members TEXT, text TEXT,
        group_key TEXT, worth REAL, grounds TEXT, copies INTEGER,
        change TEXT, line INTEGER, heading TEXT, cut INTEGER, statements TEXT, shape TEXT,
        agent TEXT, project TEXT, folder TEXT NOT NULL, stamp TEXT NOT NULL, waiting INTEGER NOT NULL)""",
    "CREATE INDEX files_by_folder ON files (folder, key, stamp)",
    "CREATE INDEX files_waiting ON files (waiting, pane, created, key)",
    "CREATE INDEX files_by_group ON files (group_key)",
    "CREATE INDEX files_rejected ON files (group_key) WHERE status = 'rejected'",
    "CREATE INDEX files_active ON files (key) WHERE status = 'active'",
    "CREATE INDEX files_by_shape ON files (shape, status)",
    "CREATE INDEX files_by_id ON files (id)",
    "CREATE TABLE records (doc INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, fingerprint INTEGER, seen REAL)",
    "CREATE INDEX records_by_age ON records (seen)",
    """CREATE TABLE summaries (
        doc INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, fingerprint INTEGER, seen REAL)""",
    # A record's text is filed under its doc, and a summary's under the negative of its own.
    f"CREATE VIRTUAL TABLE texts USING fts5 (title, body, lists, other, {TOKENIZER})",
    "CREATE VIRTUAL TABLE texts_vocabulary USING fts5vocab (texts, row)",
    # What a record's own fields say of another.
    """CREATE TABLE links (
        holder TEXT, other TEXT, kind TEXT, PRIMARY KEY (holder, other, kind)) WITHOUT ROWID""",
    "CREATE INDEX links_by_other ON links (other)",
    # The records that came from a session, in the order that they were made.
    "CREATE TABLE sequence (doc INTEGER PRIMARY KEY, session TEXT NOT NULL, created REAL NOT NULL)",
    "CREATE INDEX sequence_in_order ON sequence (session, created)",
    # An id is never used again, so a copy in memory can tell what is new and what is gone.
    "CREATE TABLE vectors (id INTEGER PRIMARY KEY AUTOINCREMENT, doc INTEGER NOT NULL, vector BLOB NOT NULL)",
    "CREATE INDEX vectors_by_doc ON vectors (doc)",
    "CREATE TABLE unembedded (doc INTEGER PRIMARY KEY)",
    # Records that are near in meaning, and so are compared.
    "CREATE TABLE near (holder TEXT, other TEXT, PRIMARY KEY (holder, other)) WITHOUT ROWID",
    "CREATE INDEX near_by_other ON near (other)",
    """CREATE TABLE documents (
        folder TEXT, path TEXT, stamp TEXT, stage INTEGER, problem TEXT, use TEXT,
        fate TEXT, in_prompt INTEGER, one_entry INTEGER, size INTEGER, entries INTEGER,
        PRIMARY KEY (folder, path))""",
    "CREATE INDEX documents_loaded ON documents (folder) WHERE use != ''",
    "CREATE INDEX documents_unread ON documents (folder) WHERE problem != ''",
    """CREATE TABLE entries (
        doc INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, source TEXT, folder TEXT, path TEXT,
        line INTEGER, end_line INTEGER, role TEXT, status TEXT, text TEXT, heading TEXT, subject TEXT,
        topic TEXT, channel TEXT, derived INTEGER, paths TEXT, guessed INTEGER, flags TEXT, created REAL,
        change TEXT,
        changed_at REAL, before TEXT, group_key TEXT, grounds TEXT, cut INTEGER, origin TEXT,
        version TEXT, statements TEXT, shape TEXT, standing INTEGER, dated INTEGER,
        project TEXT, scope TEXT, claim TEXT, shown TEXT, place INTEGER, link TEXT, owner TEXT,
        about TEXT, aside TEXT, is_file INTEGER)""",
    "CREATE INDEX entries_by_document ON entries (folder, path)",
    "CREATE INDEX entries_by_age ON entries (source, status, created)",
    "CREATE INDEX entries_cut ON entries (source) WHERE cut",
    "CREATE INDEX entries_waiting ON entries (changed_at) WHERE change != ''",
    "CREATE INDEX entries_by_group ON entries (group_key) WHERE change != ''",
    f"CREATE VIRTUAL TABLE entry_texts USING fts5 (title, body, lists, other, {TOKENIZER})",
    "CREATE VIRTUAL TABLE entry_texts_vocabulary USING fts5vocab (entry_texts, row)",
    # The names in an entry that have left its project's code.
    "CREATE TABLE outdated (doc INTEGER PRIMARY KEY, gone TEXT)",
    "CREATE INDEX entries_by_shape ON entries (shape, status)",
    """CREATE TABLE statements (
        doc INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, text TEXT, origin TEXT, created REAL,
        topic TEXT, standing INTEGER, scope TEXT, path TEXT, section TEXT,
        reader TEXT, paths TEXT, is_whole INTEGER, store TEXT, titled TEXT, title_due INTEGER,
        step INTEGER DEFAULT 0, terms TEXT DEFAULT '', shape TEXT, deadline REAL, vector BLOB)""",
    "CREATE INDEX statements_waiting ON statements (step) WHERE step < 2",
    "CREATE INDEX statements_by_key ON statements (key)",
    "CREATE INDEX statements_titled ON statements (origin) WHERE title_due",
    "CREATE INDEX statements_by_shape ON statements (shape) WHERE shape GLOB '#*'",
    "CREATE INDEX statements_due ON statements (deadline) WHERE deadline IS NOT NULL",
    "CREATE TABLE terms (term TEXT PRIMARY KEY, count INTEGER, holders BLOB) WITHOUT ROWID",
    "CREATE TABLE subjects (subject INTEGER, doc INTEGER, PRIMARY KEY (subject, doc)) WITHOUT ROWID",
    # Each link is here from both its ends, with the other's statement and store.
    """CREATE TABLE statement_links (
        one TEXT, other TEXT, by_title INTEGER, kind TEXT, reason TEXT, said TEXT, store TEXT,
        PRIMARY KEY (one, other, by_title)) WITHOUT ROWID""",
    "CREATE INDEX statement_conflicts ON statement_links (one) WHERE kind = 'conflict'",
    "CREATE TABLE verdicts (text TEXT PRIMARY KEY, verdict TEXT) WITHOUT ROWID",
    # The items on which a rule raised while they were being compared.
    "CREATE TABLE failures (key TEXT PRIMARY KEY, reason TEXT) WITHOUT ROWID",
)
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Cache:
    """One thread uses it at a time. Where it cannot write, it lives in memory and has no path."""

    def __init__(
        self, folder: Path | None, name: str = "index", tables: Sequence[str] = _TABLES, rules: str = ""
    ) -> None:
        """`rules` stands for whatever else decides what it holds."""
        self.folder, self._tables = folder, tables
        self.path = folder / f"{name}.sqlite" if folder else None
        self._signature = f"{FORMAT} {rules}".rstrip()
        try:
            try:
                self._connection = self._open()
            except _Outdated:
                self._remove()
                self._connection = self._open()
        except (OSError, sqlite3.Error, _Outdated):
            self.path = None
            self._connection = self._open()
        self._seen = self._data_version()

    def _open(self) -> Spilling:
        if self.path:
            with suppress(FileExistsError):
                files.create(self.path)
        connection = sqlite3.connect(
            self.path or ":memory:", timeout=10, isolation_level=None, check_same_thread=False
        )
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = NORMAL")
            self._prepare(connection)
            if connection.execute("SELECT value FROM meta WHERE key = 'signature'").fetchone() != (
                self._signature,
            ):
                raise _Outdated
        except (sqlite3.Error, _Outdated) as error:
            connection.close()
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in (*_DAMAGED, sqlite3.SQLITE_ERROR):
                raise _Outdated from None
            raise
        return Spilling(connection, self._left_file)

    def _left_file(self) -> None:
        self.path = None
        # The copy may hold writes of others that have not been taken in.
        self.announce()

    def _prepare(self, connection: sqlite3.Connection) -> None:
        anything = "SELECT 1 FROM sqlite_master"
        if connection.execute(anything).fetchone():
            return
        connection.execute("BEGIN IMMEDIATE")
        if not connection.execute(anything).fetchone():
            self._create_tables(connection.execute)
        connection.execute("COMMIT")

    def _create_tables(self, run: Callable[[str, Sequence[str]], object]) -> None:
        for statement in self._tables:
            run(statement, ())
        run("INSERT INTO meta VALUES ('signature', ?)", [self._signature])

    def _remove(self) -> None:
        for suffix in ("", "-wal", "-shm") if self.path else ():
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def empty(self) -> None:
        """Forget everything, leaving no trace of it in the file. Other processes can keep it open."""
        self.run("PRAGMA secure_delete = ON")
        with self.writing():
            for statement in reversed(self._tables):
                if table := re.match(r"CREATE (?:VIRTUAL )?TABLE (\w+)", statement):
                    self.run(f"DROP TABLE {table[1]}")
            self._create_tables(self.run)
        self.run("VACUUM")
        self.run("PRAGMA wal_checkpoint(TRUNCATE)")
        self.run("PRAGMA secure_delete = OFF")

    def compact(self, text_index: str) -> None:
        """Leave no trace in the file of what has been deleted, from that text index too."""
        self.run(f"INSERT INTO {text_index} ({text_index}) VALUES ('optimize')")
        self.run("VACUUM")
        self.run("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._connection.close()

    def _failure(self, error: sqlite3.Error) -> StoreError:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
            self._remove()
            return StoreError(f"The cache {self.path} was damaged and is now removed; start again.")
        return StoreError(f"The cache {self.path} failed ({error}); deleting it loses nothing.")

    def run(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        try:
            return self._connection.run(sql, parameters)
        except sqlite3.Error as error:
            raise self._failure(error) from None

    def run_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        try:
            if rows:
                self._connection.run_many(sql, rows)
        except sqlite3.Error as error:
            raise self._failure(error) from None

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Read the store inside this too, so that two processes never overwrite new with old."""
        try:
            with self._connection.writing():
                yield
        except sqlite3.Error as error:
            raise self._failure(error) from None

    def get(self, key: str) -> str | None:
        return next((value for (value,) in self.run("SELECT value FROM meta WHERE key = ?", [key])), None)

    def set(self, key: str, value: str) -> None:
        self.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, value])

    def announce(self) -> None:
        """Have a write of our own taken in as if another process had made it."""
        self._seen = -1

    def changed_unseen(self) -> bool:
        """Whether the next `changed_by_others` will be true."""
        return self._seen != self._data_version()

    def changed_by_others(self) -> bool:
        """Whether another process has written since the last call."""
        seen, self._seen = self._seen, self._data_version()
        return seen != self._seen

    def _data_version(self) -> int:
        return int(self.run("PRAGMA data_version")[0][0])


class _Outdated(Exception):
    """The file is damaged, or was filled by other rules."""


def open_cache(places: Places, folder: Path | None = None) -> Cache:
    """Where there is no store yet, nothing is created until the first write."""
    return Cache(folder or (places.cache if places.any_store else None))
