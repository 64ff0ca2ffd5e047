"""What the agents' logs show of their memory: who wrote each wording, and what was given when.

It holds no transcript, only the places in them, and it is a cache: what a log no longer has leaves it too.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from reclaw_tui import __version__
from reclaw_tui.model.logs.traces import Log, LogPosition, Recall, Use
from reclaw_tui.recall.index.cache import META, Cache
from reclaw_tui.storage.disk.folder import version_of

_TABLES = (
    META,
    # Reading goes on from `resume`, the start of the last turn, or of a log that holds a secret.
    """CREATE TABLE logs (
        id INTEGER PRIMARY KEY, source TEXT, name TEXT, session TEXT, key TEXT, version TEXT, identity TEXT,
        resume INTEGER, UNIQUE (source, name))""",
    """CREATE TABLE writes (
        log INTEGER, position INTEGER, at REAL, prompt TEXT, folder TEXT, path TEXT,
        text TEXT, former TEXT, sure INTEGER, words TEXT, former_words TEXT, grounds TEXT)""",
    "CREATE INDEX writes_unexplained ON writes (log) WHERE grounds IS NULL",
    "CREATE INDEX writes_by_log ON writes (log, position)",
    "CREATE INDEX writes_by_words ON writes (folder, path, words)",
    """CREATE TABLE recalls (
        log INTEGER, position INTEGER, at REAL, by TEXT, session TEXT, prompt TEXT, given TEXT, block TEXT,
        PRIMARY KEY (log, position)) WITHOUT ROWID""",
    "CREATE INDEX recalls_by_set ON recalls (given, at)",
    # Session after session is given the same, so each set of items is kept once.
    "CREATE TABLE sets (given TEXT, item TEXT, holder TEXT, PRIMARY KEY (given, item)) WITHOUT ROWID",
    "CREATE INDEX sets_by_item ON sets (item)",
)
_MARKER = re.compile(r"\[REDACTED_\w+\]")
_RECALLS = """SELECT r.at, r.by, r.session, r.prompt, r.block, l.source, l.name, r.position,
    (SELECT json_group_array(item) FROM sets WHERE given = r.given)
    FROM recalls r JOIN logs l ON l.id = r.log"""


class Revision(NamedTuple):
    """One entry, as one write changed it."""

    # Blank for an entry that was removed, and for one that was added.
    text: str
    former: str
    # Otherwise the file was written whole, and may have had it before.
    sure: bool


class Write(NamedTuple):
    revision: Revision
    at: float
    session: str
    prompt: str
    place: LogPosition


class Unexplained(NamedTuple):
    number: int
    log: str
    position: int
    at: float
    text: str
    former: str


class Known(NamedTuple):
    id: int
    version: str
    identity: str
    resume: int


def wording(text: str) -> str:
    """The same however it is wrapped, and whether a secret in it was redacted or scrubbed."""
    return text and version_of(" ".join(_MARKER.sub("[REDACTED]", text).split()).encode(errors="replace"))


class TraceIndex:
    def __init__(self, folder: Path | None, rules: str) -> None:
        self.cache = Cache(folder, "traces", _TABLES, f"{__version__} {rules}")

    def known(self, source: str) -> dict[str, Known]:
        sql = "SELECT name, id, version, identity, resume FROM logs WHERE source = ?"
        return {row[0]: Known(*row[1:]) for row in self.cache.run(sql, [source])}

    def open(self, source: str, log: Log) -> int:
        sql = "INSERT OR IGNORE INTO logs VALUES (NULL, ?, ?, ?, ?, '', ?, 0)"
        self.cache.run(sql, [source, log.name, log.session, log.key, log.identity])
        return int(
            self.cache.run("SELECT id FROM logs WHERE source = ? AND name = ?", [source, log.name])[0][0]
        )

    def reach(self, number: int, log: Log, resume: int) -> None:
        sql = "UPDATE logs SET version = ?, identity = ?, key = ?, resume = ? WHERE id = ?"
        self.cache.run(sql, [log.version, log.identity, log.key, resume, number])

    def clear(self, number: int, start: int) -> None:
        for table in ("writes", "recalls"):
            self.cache.run(f"DELETE FROM {table} WHERE log = ? AND position >= ?", [number, start])

    def drop(self, numbers: Iterable[int]) -> None:
        with self.cache.writing():
            for number in numbers:
                self.clear(number, 0)
                self.cache.run("DELETE FROM logs WHERE id = ?", [number])
            self.cache.run("DELETE FROM sets WHERE given NOT IN (SELECT given FROM recalls)")

    def add_write(self, row: tuple[int, int, float, str], folder: str, path: str, one: Revision) -> None:
        """`row` is its log, its position, its time and its prompt."""
        values = [*row, folder, path, *one, wording(one.text), wording(one.former), None]
        self.cache.run(f"INSERT INTO writes VALUES ({', '.join('?' * len(values))})", values)

    def add_recall(
        self, row: tuple[int, int, float, str, str, str], items: Mapping[str, str], block: str
    ) -> None:
        """`row` is its log, position, time, giver, session and prompt. `items` gives each id's holder."""
        given = version_of(" ".join(sorted(items)).encode())
        if not self.cache.run("SELECT 1 FROM sets WHERE given = ? LIMIT 1", [given]):
            self.cache.run_many("INSERT INTO sets VALUES (?, ?, ?)", [(given, *one) for one in items.items()])
        self.cache.run("INSERT OR REPLACE INTO recalls VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [*row, given, block])

    def writes(self, folder: str, path: str, text: str) -> list[Write]:
        """Oldest first: those that wrote or removed these words, and those of a mere part of an entry."""
        sql = """SELECT text, former, sure, at, session, prompt, source, name, position
            FROM writes JOIN logs ON logs.id = log WHERE folder = ?1 AND path = ?2
            AND (words = ?3 OR (words = '' AND former_words = ?3)
                OR (former != '' AND text != '' AND instr(?4, text)))
            ORDER BY at, position"""
        rows = self.cache.run(sql, [folder, path, wording(text), text])
        return [Write(Revision(*row[:3]), row[3], row[4], row[5], LogPosition(*row[6:])) for row in rows]

    def unexplained(self) -> dict[tuple[str, str], list[Unexplained]]:
        """By their source and session, the writes of which it is not yet known whose words they have."""
        sql = """SELECT source, session, writes.rowid, name, position, at, text, former
            FROM writes JOIN logs ON logs.id = log WHERE grounds IS NULL"""
        found: dict[tuple[str, str], list[Unexplained]] = {}
        for source, session, *write in self.cache.run(sql):
            found.setdefault((source, session), []).append(Unexplained(*write))
        return found

    def explain(self, found: Iterable[tuple[Unexplained, Sequence[str]]]) -> None:
        sql = "UPDATE writes SET grounds = ? WHERE rowid = ? AND position = ? AND text = ?"
        with self.cache.writing():
            self.cache.run_many(sql, [(json.dumps(said), w.number, w.position, w.text) for w, said in found])

    def written_files(self) -> dict[tuple[str, str], str]:
        """By its store and path, a stamp of the explained writes to each."""
        sql = """SELECT folder, path, count(*) || ' ' || max(at) FROM writes WHERE grounds IS NOT NULL
            GROUP BY folder, path"""
        return {(folder, path): stamp for folder, path, stamp in self.cache.run(sql)}

    def explained(self, folder: str, path: str) -> list[tuple[Revision, float, str, list[str]]]:
        """Newest first, each with its time, its session and its grounds."""
        sql = """SELECT text, former, sure, at, session, grounds FROM writes JOIN logs ON logs.id = log
            WHERE folder = ? AND path = ? AND grounds IS NOT NULL ORDER BY at DESC, position DESC"""
        rows = self.cache.run(sql, [folder, path])
        return [(Revision(*row[:3]), row[3], row[4], json.loads(row[5])) for row in rows]

    def recalls(self, since: float = 0.0, item: str = "", limit: int = -1) -> list[Recall]:
        """Newest first."""
        holding = "AND r.given IN (SELECT given FROM sets WHERE item = ?3)" if item else "AND ?3 = ''"
        sql = f"{_RECALLS} WHERE r.at >= ?1 {holding} ORDER BY r.at DESC, r.position DESC LIMIT ?2"
        found = []
        for at, by, session, prompt, block, *place, ids in self.cache.run(sql, [since, limit, item]):
            name = version_of(ascii(place).encode())[:10]
            found.append(
                Recall(name, at, by, session, prompt, tuple(json.loads(ids)), LogPosition(*place), block)
            )
        return found

    def use(self, item: str) -> Use:
        sql = "SELECT count(*), max(at) FROM sets JOIN recalls USING (given) WHERE item = ?"
        ((count, last),) = self.cache.run(sql, [item])
        return Use(count, last or 0.0)

    def last_recalls(self) -> dict[str, float]:
        """By its holder, when anything of it was last given."""
        sql = """SELECT holder, max(last) FROM (SELECT DISTINCT given, holder FROM sets)
            JOIN (SELECT given, max(at) AS last FROM recalls GROUP BY given) USING (given) GROUP BY holder"""
        return dict(self.cache.run(sql))

    def logs_of(self, session: str) -> list[tuple[str, str]]:
        """The source and the name of each that has this id, or else this key."""
        sql = "SELECT source, name FROM logs WHERE session = ?1 OR key = ?1 ORDER BY session != ?1, id"
        return self.cache.run(sql, [session]) if session else []
