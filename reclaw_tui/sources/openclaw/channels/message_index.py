"""A full-text index of what was said on the channels. It is a cache, in a file of its own."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from reclaw_tui import __version__
from reclaw_tui.model.logs.transcripts import Message, Session
from reclaw_tui.recall.index import fts
from reclaw_tui.recall.index.cache import META, Cache
from reclaw_tui.storage.disk.folder import version_of

_TABLES = (
    META,
    "CREATE TABLE sessions (name TEXT PRIMARY KEY, version TEXT)",
    """CREATE TABLE messages (
        doc INTEGER PRIMARY KEY, id TEXT, session TEXT, position INTEGER, time REAL, agent TEXT,
        channel TEXT, chat TEXT, speaker TEXT, role TEXT, text TEXT, key TEXT, UNIQUE (session, position))""",
    "CREATE INDEX messages_by_id ON messages (id)",
    "CREATE INDEX messages_by_time ON messages (time)",
    f"CREATE VIRTUAL TABLE words USING fts5(terms, {fts.TOKENIZER})",
)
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
    def __init__(self, folder: Path | None, rules: str) -> None:
        self.cache = Cache(folder, "channels", _TABLES, f"{__version__} {rules}")

    def select(self, clauses: str, *parameters: object) -> list[Said]:
        return list(map(Said._make, self.cache.run(f"SELECT {_COLUMNS} FROM messages {clauses}", parameters)))

    def versions(self) -> dict[str, str]:
        return dict(self.cache.run("SELECT name, version FROM sessions"))

    def drop(self, name: str) -> None:
        with self.cache.writing():
            self._cut(name, 0)
            self.cache.run("DELETE FROM sessions WHERE name = ?", [name])

    def _cut(self, name: str, position: int) -> None:
        rest = "FROM messages WHERE session = ? AND position >= ?"
        self.cache.run(f"DELETE FROM words WHERE rowid IN (SELECT doc {rest})", [name, position])
        self.cache.run(f"DELETE {rest}", [name, position])

    def update(self, session: Session, messages: Iterable[Message], redact: Redact) -> Iterator[None]:
        """In short steps. The messages that it holds already are not worked on again."""
        name, start = name_of(session), 0
        remaining = iter(messages)
        while batch := list(islice(remaining, _AT_ONCE)):
            with self.cache.writing():
                self.cache.run("INSERT OR REPLACE INTO sessions VALUES (?, NULL)", [name])
                start = self._store(session, start, [m for m in batch if m.is_conversation], redact)
            yield
        with self.cache.writing():
            self._cut(name, start)
            self.cache.run("INSERT OR REPLACE INTO sessions VALUES (?, ?)", [name, session.version])

    def _store(self, session: Session, start: int, batch: Sequence[Message], redact: Redact) -> int:
        name, key = name_of(session), session.full_key
        sql = (
            "SELECT position, id FROM messages WHERE session = ? AND position >= ? ORDER BY position LIMIT ?"
        )
        held = dict(self.cache.run(sql, [name, start, len(batch)]))
        for position, message in enumerate(batch, start):
            seed = (session.id, position, message.time, message.channel, message.text)
            message_id = "msg_" + version_of(ascii(seed).encode())[:12]
            if held.get(position) == message_id:
                continue
            if position in held:
                self._cut(name, position)
                held.clear()
            text = redact(message.text[: _LONGEST * 2])[:_LONGEST]
            where = (session.agent, message.channel, session.label)
            said = Said(
                message_id, name, position, message.time, *where, message.who, message.role, text, key
            )
            self.cache.run(f"INSERT INTO messages ({_COLUMNS}) VALUES (?{', ?' * 10})", said)
            ((doc,),) = self.cache.run("SELECT last_insert_rowid()")
            terms = " ".join(fts.terms(f"{text} {message.speaker}"))
            self.cache.run("INSERT INTO words (rowid, terms) VALUES (?, ?)", [doc, terms])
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
        return {channel for (channel,) in self.cache.run("SELECT DISTINCT channel FROM messages")}

    def starting_with(self, prefix: str) -> list[Said]:
        return self.select("WHERE id >= ? AND id < ? LIMIT 10", prefix, prefix + "\U0010ffff")

    def around(self, said: Said) -> list[Said]:
        """It and its neighbours on the same channel, in order."""
        clauses = "WHERE session = ? AND position BETWEEN ? AND ? AND channel = ? ORDER BY position"
        return self.select(
            clauses, said.session, said.position - _AROUND, said.position + _AROUND, said.channel
        )
