"""Folders that keep some of their files aside, since the agent's program ignores the status in them.

Such a file keeps its path in keys and in the journal, and only `locate` knows where it is. So an older
decision about it can still be undone, and a move that a crash prevented can be made at any later time.
"""

import errno
import os
from abc import abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.folder import Folder

T = TypeVar("T")


class AsideFolder(Folder[T]):
    @abstractmethod
    def asides(self, path: str) -> Sequence[Path]:
        """Where the file may be, if not in its usual place."""

    @abstractmethod
    def proper_place(self, path: str, value: T) -> Path:
        """Where a file that says this belongs."""

    def first_place(self, path: str) -> Path:
        """Where a new file is written."""
        return self.root / path

    def locate(self, path: str) -> Path:
        if os.path.lexists(usual := super().locate(path)):
            return usual
        return next(filter(os.path.lexists, self.asides(path)), None) or self.first_place(path)

    def put_in_place(self, path: str) -> None:
        """Call it with the journal's lock held. Raises Refused with the cause."""
        with suppress(Unreadable):
            if self.holds(path) and (stored := self.load(path)):
                move(self.locate(path), self.proper_place(path, stored.value))


def move(source: Path, target: Path) -> None:
    if source == target:
        return
    try:
        files.make_folder(target.parent)
        try:
            source.replace(target)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            # A workspace is often a volume of its own. The copy is whole before the original goes.
            files.write_atomically(target, files.read(source) or b"")
            source.unlink()
        # A power cut can only leave it under its old name, which the next start puts right.
        if source.parent != target.parent:
            files.sync_folder(target.parent)
    except OSError as error:
        raise Refused(f"Cannot move {source} to {target}: {files.cause_of(error)}.") from None
