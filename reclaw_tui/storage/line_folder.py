"""A folder of files that their agent may write at any moment and without a lock, as the journal sees it."""

import os
from abc import ABC, abstractmethod
from pathlib import Path

from reclaw_tui.model import limits
from reclaw_tui.model.changes import FileChange, LineChange
from reclaw_tui.model.errors import LeftAlone
from reclaw_tui.storage import files, shared_files
from reclaw_tui.storage.folder import inside


class LineFolder(ABC):
    largest = limits.LARGEST_AGENT_NOTES

    def __init__(self, name: str, root: Path) -> None:
        # The journal stores this name, so it never changes.
        self.name = name
        self.root = root

    def locate(self, path: str) -> Path:
        return inside(self.root, path)

    def staging_for(self, path: str) -> Path:
        """The folder in which a file's new content is written first."""
        return self.locate(path).parent

    def read(self, path: str) -> bytes | None:
        """Raises Unreadable with the cause."""
        return files.read(self.locate(path), largest=self.largest)

    @abstractmethod
    def holds(self, path: str) -> bool:
        """Whether a file at this relative path would be memory."""

    @abstractmethod
    def searched(self) -> tuple[list[Path], list[Path]]:
        """The files, and the whole folders, that a scrub looks through."""

    @abstractmethod
    def fit(self, change: LineChange, current: bytes | None) -> tuple[LineChange, bytes | None]:
        """The change as it applies to the file now, and its result. Raises Stale with the cause."""

    @abstractmethod
    def has_reached(self, change: LineChange, current: bytes | None) -> bool:
        """Whether the change's lines have been added or removed, whatever else has happened."""

    @abstractmethod
    def converted(self, change: FileChange) -> LineChange:
        """The first format of the journal kept both versions of the whole file."""

    def require_editable(self, path: str, current: bytes | None) -> None:
        """Raises LeftAlone with the cause."""
        if current is not None and not os.access(self.locate(path), os.W_OK):
            raise LeftAlone(path, "you may not write to it")

    def update(self, path: str, temporary: Path, edit: shared_files.Edit) -> None:
        """Make the file what `edit` makes of it. Raises OSError, Unreadable, or what `edit` does."""
        shared_files.update(self.locate(path), temporary, edit)

    def complete(self, change: LineChange) -> None:  # noqa: B027
        """After a crash, finish whatever `update` does once the file is written."""
