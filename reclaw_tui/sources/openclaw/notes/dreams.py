"""What dreaming keeps outside the notes. It is OpenClaw's own state, so it is named and never written."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from reclaw_tui.sources.markdown.holding import Holding
from reclaw_tui.storage.discovery.places import exists
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.sqlite.foreign_database import columns, reading

_FILES = ("DREAMS.md", "memory/.dreams/short-term-recall.json", "memory/.dreams/session-corpus/*.txt")
_CANDIDATES = """SELECT CAST(value_json AS BLOB) FROM plugin_state_entries
    WHERE plugin_id = 'memory-core' AND namespace = 'short-term-recall'"""


def _candidates(database: Path) -> bytes:
    with reading(database) as connection:
        rows = connection.execute(_CANDIDATES) if columns(connection, "plugin_state_entries") else ()
        return b" ".join(value or b"" for (value,) in rows)


class Dreams:
    def __init__(self, workspace: Path, databases: Sequence[Path]) -> None:
        self._workspace = workspace
        self._databases = databases
        self._holding = Holding(lambda path: _candidates(path) if path in databases else files.read(path))

    def holding(self, texts: Sequence[str]) -> Iterator[str]:
        paths = [path for pattern in _FILES for path in sorted(self._workspace.glob(pattern))]
        for path in self._holding.among((*paths, *filter(exists, self._databases)), texts):
            is_database = path in self._databases
            yield "OpenClaw's short-term recall" if is_database else str(path.relative_to(self._workspace))
