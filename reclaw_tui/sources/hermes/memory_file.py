"""The form of MEMORY.md and USER.md: entries with a line of `§` between them, and nothing else."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from reclaw_tui.model.entries import Entry, Lines
from reclaw_tui.storage.disk import agent_lock, files
from reclaw_tui.storage.disk.note_folder import NoteFolder

# By the name that Hermes's tool has for it.
FILES = {"memory": "MEMORY.md", "user": "USER.md"}
SEPARATOR = "\n§\n"


def text_of(lines: Lines) -> str:
    return "\n".join(lines).strip()


def entries_in(lines: Lines) -> Iterator[Entry]:
    separators = [n for n, line in enumerate(lines) if line == "§"]
    for above, below in zip([-1, *separators], [*separators, len(lines)], strict=True):
        if written := [n for n in range(above + 1, below) if lines[n].strip()]:
            own = lines[written[0] : written[-1] + 1]
            yield Entry(text_of(own), own, written[0])


def texts_in(lines: Lines) -> list[str]:
    return [entry.text for entry in entries_in(lines)]


def written(texts: Sequence[str]) -> bytes:
    """Any other form makes Hermes refuse to replace or remove."""
    return SEPARATOR.join(texts).encode()


class MemoryFiles(NoteFolder):
    # Hermes reads without its lock.
    takes_appends = False

    def locate(self, path: str) -> Path:
        return files.followed(super().locate(path))

    def holds(self, path: str) -> bool:
        """With the copies that Hermes makes of a file that it will not write."""
        return path.partition(".bak.")[0] in FILES.values()

    def backups(self) -> list[Path]:
        return sorted(self.root.glob("*.md.bak.*"))

    def searched(self) -> tuple[list[Path], list[Path]]:
        return [*(self.root / name for name in FILES.values()), *self.backups()], []

    @contextmanager
    def writing(self, path: str, sides: list[bytes | None]) -> Iterator[None]:
        with agent_lock.holding(
            self.root / f"{path.partition('.bak.')[0]}.lock", f"Hermes is writing {path}. Try again."
        ):
            yield
