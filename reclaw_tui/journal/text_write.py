"""Changing a file that the agent writes too, and its reviewed text."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from reclaw_tui.journal.file_write import writing
from reclaw_tui.model.changes import FileChange, TextChange
from reclaw_tui.model.errors import Refused, Stale, Unreadable
from reclaw_tui.storage.disk.access import Access
from reclaw_tui.storage.disk.shared_files import Updates
from reclaw_tui.storage.stores import Stores


class Notes(Protocol):
    """What the journal asks of whoever can read the agents' files. Each raises Refused with the cause."""

    def own_edit(self, change: FileChange) -> TextChange:
        """A change that is given as bytes. What it adds and removes counts as reviewed."""

    def fitted(self, change: TextChange) -> TextChange:
        """As it applies to the file and to the reviewed text as they are now."""

    def applied(self, change: TextChange, current: bytes | None) -> bytes | None:
        """What it makes of that content."""

    def has_reached(self, change: TextChange, current: bytes | None) -> bool:
        """Whether its lines have been added or removed, whatever else has happened."""


class TextWrite:
    """It is fitted to the file again at the last moment."""

    def __init__(self, stores: Stores, notes: Notes, change: TextChange, staged_as: str) -> None:
        self._stores, self._notes, self._folder = stores, notes, stores.writers[change.folder]
        self.change = change
        self._target = self._folder.locate(change.path)
        self._staged = self._folder.staging_for(change.path) / staged_as
        # Whether this process may have changed the file.
        self.touched = False

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with writing(self._target):
                yield
        except Unreadable as error:
            raise Refused(f"Cannot write {self._target}: {error}.") from None

    def is_applied(self) -> bool:
        with self._explained():
            return self._notes.has_reached(self.change, self._folder.read(self.change.path))

    def commit(self, updates: Updates) -> None:
        folder, path = self._folder, self.change.path

        def edit(current: bytes | None) -> bytes | None:
            folder.require_editable(path, current)
            return self._notes.applied(self.change, current)

        access = Access.loaded(self._stores.files.at(folder.address(path)).access)
        self.touched = True
        with self._explained():
            folder.update(path, self._staged.name, edit, updates, access)

    def _commit_alone(self) -> None:
        with updating(self._target.parent) as updates:
            self.commit(updates)

    def complete(self) -> None:
        """After a crash."""
        if not self.is_applied():
            self._commit_alone()
        elif file := self.change.file:
            with self._explained():
                self._folder.complete(self.change.path, file.before.data, file.after.data)

    def discard(self) -> None:
        with suppress(OSError):
            self._staged.unlink()
        if self.change.file and self.change.file.after.data is None:
            self._folder.tidy_after(self.change.path)

    def take_back(self) -> None:
        """Restore the file if it holds this change. Raises Refused if it does and cannot be written."""
        with suppress(Stale):
            if self.is_applied():
                self.change = self.change.reversed()
                self._commit_alone()


@contextmanager
def updating(folder: Path) -> Iterator[Updates]:
    with writing(folder), Updates() as updates:
        yield updates
