"""Opening OpenClaw's databases without changing a byte of them or leaving a file beside them."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage.discovery.places import exists


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Raises Unreadable with the cause. They hold credentials too: query named tables only."""
    # SQLite would wait for ever on a named pipe.
    if not os.path.isfile(path):  # noqa: PTH113
        raise Unreadable("it is not a regular file")
    path = path.resolve()
    log, shared = (exists(path.with_name(path.name + suffix)) for suffix in ("-wal", "-shm"))
    if log and shared:
        options = "readonly_shm=1"
    elif log:
        # A copy, or a crash: no one has it open, and the log's index can be built in memory.
        options = "vfs=unix-none"
    else:
        # No one has it open, and a plain read-only open would create both files.
        options = "immutable=1"
    try:
        uri = f"{path.as_uri()}?mode=ro&{options}"
        with closing(sqlite3.connect(uri, uri=True, timeout=2, check_same_thread=False)) as connection:
            connection.text_factory = lambda data: data.decode(errors="replace")
            connection.row_factory = sqlite3.Row
            if log and not shared:
                connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            yield connection
    except sqlite3.Error as error:
        raise Unreadable(str(error)) from None


def columns(connection: sqlite3.Connection, table: str) -> set[str]:
    """Empty if there is no such table."""
    return {row[0] for row in connection.execute("SELECT name FROM pragma_table_info(?)", (table,))}
