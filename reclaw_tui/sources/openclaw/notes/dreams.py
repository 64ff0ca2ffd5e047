"""What dreaming keeps outside the notes. It is OpenClaw's own state, so it is named and never written."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage import files
from reclaw_tui.storage.discovery.places import exists
from reclaw_tui.storage.foreign_database import columns, reading
from reclaw_tui.text.statements import is_fragment, words_in, words_of_file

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
        self._words: dict[Path, tuple[str, str]] = {}

    def holding(self, texts: Sequence[str]) -> Iterator[str]:
        sought = [words for words in map(words_in, texts) if len(words.split()) > 1 or not is_fragment(words)]
        paths = [path for pattern in _FILES for path in sorted(self._workspace.glob(pattern))]
        for path in (*paths, *filter(exists, self._databases)) if sought else ():
            with suppress(Unreadable):
                held = self._read(path)
                if any(words in held for words in sought):
                    yield (
                        "OpenClaw's short-term recall"
                        if path in self._databases
                        else str(path.relative_to(self._workspace))
                    )

    def _read(self, path: Path) -> str:
        stamp = files.stamp_at(path) + files.stamp_at(Path(f"{path}-wal"))
        if self._words.get(path, ("",))[0] != stamp:
            content = _candidates(path) if path in self._databases else files.read(path) or b""
            self._words[path] = stamp, words_of_file(content.decode(errors="replace").replace("\\n", " "))
        return self._words[path][1]
