"""A full-text index of what was said on the channels. It is a cache, in a file of its own."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from reclaw_tui.model.errors import StoreError
from reclaw_tui.model.transcripts import Message, Session
from reclaw_tui.recall import fts
from reclaw_tui.recall.spilling import Spilling
from reclaw_tui.storage import files
from reclaw_tui.storage.folder import version_of

# Raise this whenever the tables, or the rules that fill them, change.
_FORMAT = 3
_TABLES = f"""
    CREATE TABLE IF NOT EXISTS meta (signature TEXT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS sessions (name TEXT PRIMARY KEY, version TEXT);
    CREATE TABLE IF NOT EXISTS messages (
        doc INTEGER PRIMARY KEY, id TEXT, session TEXT, position INTEGER, time REAL, agent TEXT,
        channel TEXT, chat TEXT, speaker TEXT, role TEXT, text TEXT, key TEXT, UNIQUE (session, position));
    CREATE INDEX IF NOT EXISTS messages_by_id ON messages (id);
    CREATE INDEX IF NOT EXISTS messages_by_time ON messages (time);
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(terms, {fts.TOKENIZER});
"""
_AT_ONCE = 50
_LONGEST = 8000
_AROUND = 3

Redact = Callable[[str], str]


class Said(NamedTuple):
    """One message, redacted."""

    id: str
    session: str
    position: int
    time: float
    agent: str
    channel: str
    chat: str
    speaker: str
    role: str
    text: str
    # Of its session.
    key: str


_COLUMNS = ", ".join(Said._fields)


def name_of(session: Session) -> str:
    return version_of(ascii((session.place, session.id)).encode())


class MessageIndex:
    """Opened on first use, and again after `close`. Where it cannot write, it lives in memory."""

    def __init__(self, path: Path | None, rules: str) -> None:
        self._path = path
        self._signature = f"{_FORMAT} {rules}"
        self._connection: Spilling | None = None

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _remove(self) -> None:
        self.close()
        for suffix in ("", "-wal", "-shm") if self._path else ():
            with suppress(OSError):
                Path(f"{self._path}{suffix}").unlink()

    def _open(self, path: Path | None) -> bool:
        """False if the file was filled by other rules."""
        if path:
            with suppress(FileExistsError):
                files.create(path)
        db = sqlite3.connect(path or ":memory:", timeout=10, isolation_level=None, check_same_thread=False)
        self._connection = Spilling(db)
        db.executescript(f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; {_TABLES}")
        db.execute("INSERT OR IGNORE INTO meta VALUES (?)", [self._signature])
        return bool(db.execute("SELECT count(*) FROM meta").fetchone()[0] == 1)

    @contextmanager
    def _database(self, writes: bool = True) -> Iterator[Spilling]:
        for path in (self._path, self._path, None) if self._connection is None else ():
            with suppress(OSError, sqlite3.Error):
                if self._open(path):
                    break
            self._remove()
        assert self._connection is not None
        try:
            with self._connection.writing() if writes else nullcontext():
                yield self._connection
        except sqlite3.Error as error:
            if not isinstance(error, sqlite3.OperationalError):
                self._remove()
            raise StoreError(f"The cache {self._path} failed ({error}); deleting it loses nothing.") from None

    def _rows(self, sql: str, *parameters: object) -> list[Any]:
        with self._database(writes=False) as db:
            return db.run(sql, parameters)

    def select(self, clauses: str, *parameters: object) -> list[Said]:
        return list(map(Said._make, self._rows(f"SELECT {_COLUMNS} FROM messages {clauses}", *parameters)))

    def versions(self) -> dict[str, str]:
        return dict(self._rows("SELECT name, version FROM sessions"))

    def drop(self, name: str) -> None:
        with self._database() as db:
            self._cut(db, name, 0)
            db.run("DELETE FROM sessions WHERE name = ?", [name])

    @staticmethod
    def _cut(db: Spilling, name: str, position: int) -> None:
        rest = "FROM messages WHERE session = ? AND position >= ?"
        db.run(f"DELETE FROM words WHERE rowid IN (SELECT doc {rest})", [name, position])
        db.run(f"DELETE {rest}", [name, position])

    def update(self, session: Session, messages: Iterable[Message], redact: Redact) -> Iterator[None]:
        """In short steps. The messages that it holds already are not worked on again."""
        name, start = name_of(session), 0
        remaining = iter(messages)
        while batch := list(islice(remaining, _AT_ONCE)):
            with self._database() as db:
                db.run("INSERT OR REPLACE INTO sessions VALUES (?, NULL)", [name])
                start = self._store(db, session, start, [m for m in batch if m.is_conversation], redact)
            yield
        with self._database() as db:
            self._cut(db, name, start)
            db.run("INSERT OR REPLACE INTO sessions VALUES (?, ?)", [name, session.version])

    def _store(
        self, db: Spilling, session: Session, start: int, batch: Sequence[Message], redact: Redact
    ) -> int:
        name, key = name_of(session), session.full_key
        sql = (
            "SELECT position, id FROM messages WHERE session = ? AND position >= ? ORDER BY position LIMIT ?"
        )
        held = dict(db.run(sql, [name, start, len(batch)]))
        for position, message in enumerate(batch, start):
            seed = (session.id, position, message.time, message.channel, message.text)
            message_id = "msg_" + version_of(ascii(seed).encode())[:12]
            if held.get(position) == message_id:
                continue
            if position in held:
                self._cut(db, name, position)
                held.clear()
            text = redact(message.text[: _LONGEST * 2])[:_LONGEST]
            where = (session.agent, message.channel, session.label)
            said = Said(
                message_id, name, position, message.time, *where, message.who, message.role, text, key
            )
            db.run(f"INSERT INTO messages ({_COLUMNS}) VALUES (?{', ?' * 10})", said)
            ((doc,),) = db.run("SELECT last_insert_rowid()")
            terms = " ".join(fts.terms(f"{text} {message.speaker}"))
            db.run("INSERT INTO words (rowid, terms) VALUES (?, ?)", [doc, terms])
        return start + len(batch)

    def latest(self, limit: int, channel: str) -> list[Said]:
        return self.select("WHERE ?1 IN ('', channel) ORDER BY time DESC, doc DESC LIMIT ?2", channel, limit)

    def matching(self, terms: Sequence[str], limit: int, channel: str) -> list[Said]:
        clauses = (
            "JOIN words ON words.rowid = doc WHERE words MATCH ? AND ? IN ('', channel) "
            "ORDER BY rank, time DESC LIMIT ?"
        )
        return self.select(clauses, fts.match_any(terms), channel, limit)

    def channels(self) -> set[str]:
        return {channel for (channel,) in self._rows("SELECT DISTINCT channel FROM messages")}

    def starting_with(self, prefix: str) -> list[Said]:
        return self.select("WHERE id >= ? AND id < ? LIMIT 10", prefix, prefix + "\U0010ffff")

    def around(self, said: Said) -> list[Said]:
        """It and its neighbours on the same channel, in order."""
        clauses = "WHERE session = ? AND position BETWEEN ? AND ? AND channel = ? ORDER BY position"
        return self.select(
            clauses, said.session, said.position - _AROUND, said.position + _AROUND, said.channel
        )
