"""A folder of files that their agent may write at any moment and without a lock, as the journal sees it."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from reclaw_tui.model import limits
from reclaw_tui.model.errors import LeftAlone
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.access import Access
from reclaw_tui.storage.disk.folder import inside
from reclaw_tui.storage.disk.shared_files import Edit, Updates
from reclaw_tui.storage.history.files import Address
from reclaw_tui.storage.history.folders import real


class NoteFolder(ABC):
    largest = limits.LARGEST_AGENT_NOTES
    # Whether its agent can bear to read half of an addition.
    takes_appends = True

    def __init__(self, name: str, root: Path) -> None:
        self.name = name
        self.root = root

    @cached_property
    def real_root(self) -> bytes:
        return real(self.root)

    def locate(self, path: str) -> Path:
        return inside(self.root, path)

    def address(self, path: str) -> Address:
        return Address(
            self.name,
            path,
            real((target := self.locate(path)).parent).rstrip(b"/") + b"/" + os.fsencode(target.name),
            self.real_root.rstrip(b"/") + b"/" + os.fsencode(path),
        )

    def staging_for(self, path: str) -> Path:
        """The folder in which a file's new content is written first."""
        return self.locate(path).parent

    def read(self, path: str) -> bytes | None:
        """Raises Unreadable with the cause."""
        return files.read(self.locate(path), largest=self.largest)

    @abstractmethod
    def holds(self, path: str) -> bool:
        """Whether a file at this relative path would be memory."""

    def follows(self, path: str) -> bool:
        """Whether a link to a folder is followed here."""
        return False

    def is_behind_link(self, path: str) -> bool:
        """Whether a link that is not followed is on the way to it."""
        above = (str(folder) for folder in Path(path).parents[:-1])
        return any((self.root / folder).is_symlink() and not self.follows(folder) for folder in above)

    @abstractmethod
    def searched(self) -> tuple[list[Path], list[Path]]:
        """The files, and the whole folders, that a scrub looks through."""

    def require_editable(self, path: str, current: bytes | None) -> None:
        """Raises LeftAlone with the cause."""
        if current is not None and not os.access(self.locate(path), os.W_OK):
            raise LeftAlone(path, "you may not write to it")

    def update(
        self, path: str, staged_as: str, edit: Edit, updates: Updates, access: Access | None = None
    ) -> None:
        """Make the file what `edit` makes of it. Raises OSError, Unreadable, or what `edit` does."""
        sides: list[bytes | None] = []

        def noted(current: bytes | None) -> bytes | None:
            sides[:] = current, edit(current)
            return sides[1]

        with self.writing(path, sides):
            updates.update(
                self.locate(path), self.staging_for(path) / staged_as, noted, access, self.takes_appends
            )

    @contextmanager
    def writing(self, path: str, sides: list[bytes | None]) -> Iterator[None]:
        """Held while a file is written. By its end, `sides` has the content before and after."""
        yield

    def tidy_after(self, path: str) -> None:  # noqa: B027
        """Once a decision that deleted a file is over."""

    def complete(self, path: str, before: bytes | None, after: bytes | None) -> None:  # noqa: B027
        """After a crash, finish whatever `writing` does once the file is written."""
