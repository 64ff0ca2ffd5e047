"""The memories, read from Chroma's SQLite file. Chroma's own client writes to it even to list."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.sqlite.foreign_database import reading

# A reader stalls the agent's writes for as long as its query runs, so each query is a short one.
_PAGE = 500
_PATIENCE = 1.0
_TABLES = {"collections", "segments", "embeddings", "embedding_metadata"}
_SEGMENTS = """SELECT s.id FROM collections c JOIN segments s ON s.collection = c.id AND s.scope = 'METADATA'
    WHERE c.name = 'memories'"""
_VALUE = "(SELECT CAST(string_value AS TEXT) FROM embedding_metadata m WHERE m.id = e.id AND m.key = '{}')"
_VALUES = ", ".join(map(_VALUE.format, ("chroma:document", "time", "type", "source")))
_ROWS = f"""SELECT e.id, CAST(e.embedding_id AS TEXT), {_VALUES} FROM embeddings e
    WHERE e.id > ? AND +e.segment_id IN ({_SEGMENTS}) ORDER BY e.id LIMIT ?"""
_CATEGORIES = {"chunk": "knowledge", "hash": "marker"}


class ChromaRow(NamedTuple):
    id: str
    text: str
    # 0 if it has none that can be read.
    time: float
    # `memory`; or what later versions file beside those: `knowledge` from a file, and a file's `marker`.
    category: str
    file: str


class Busy(Unreadable):
    """The agent is writing. It is worth trying again, although nothing has changed."""


def agent_time(stamp: str) -> float:
    """The agent writes its local time without a zone, which is taken for this host's. 0 if it is no time."""
    try:
        moment = datetime.fromisoformat(stamp)
        return max(0.0, moment.timestamp()) if moment.year < 9999 else 0.0
    except (ValueError, OverflowError, OSError):
        return 0.0


def pages(path: Path) -> Iterator[list[ChromaRow]]:
    """Oldest first. Nothing is open between pages. Raises Unreadable with the cause."""
    after = -1
    while True:
        with _opened(path) as connection:
            tables = {row[0] for row in connection.execute("SELECT name FROM sqlite_master").fetchall()}
            if not tables >= _TABLES:
                raise Unreadable(f"it has no table {min(_TABLES - tables)}, as Chroma 1.5 has")
            rows = connection.execute(_ROWS, [after, _PAGE]).fetchall()
        yield [
            ChromaRow(
                name or "", text or "", agent_time(time or ""), _CATEGORIES.get(kind, "memory"), file or ""
            )
            for _, name, text, time, kind, file in rows
        ]
        if len(rows) < _PAGE:
            return
        after = rows[-1][0]


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        if not path.is_file():
            raise Unreadable("it is not a regular file")
        with path.open("rb") as file:
            has_log = file.read(19)[18:] == b"\x02"
        # A plain read-only open of a database in WAL mode would leave two files beside it.
        if has_log:
            with reading(path) as connection:
                yield connection
            return
        uri = f"{path.resolve().as_uri()}?mode=ro"
        with closing(sqlite3.connect(uri, uri=True, timeout=_PATIENCE)) as connection:
            connection.text_factory = lambda data: data.decode(errors="replace")
            yield connection
    except OSError as error:
        raise Unreadable(files.cause_of(error)) from None
    except sqlite3.Error as error:
        if "locked" in str(error):
            raise Busy("the agent has it locked") from None
        raise Unreadable(str(error)) from None
