"""Replacing the files of one decision."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from reclaw_tui.model.changes import Change, FileChange
from reclaw_tui.model.errors import ReclawError, Refused, Stale, Unreadable
from reclaw_tui.stores import files, shared_files
from reclaw_tui.stores.bundle import Stores
from reclaw_tui.stores.folder import Folder, LeftAlone, SharedFolder


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused(f"Cannot write {path}: {files.cause_of(error)}.") from None


class FileWrite:
    """One file change: staged beside its target, then renamed over it."""

    def __init__(self, folder: Folder[Any], change: FileChange, staged_as: str) -> None:
        self.folder = folder
        self.change = change
        self.target = folder.locate(change.path)
        self._staged = self.target.with_name(staged_as)
        # Whether this process may have changed the file.
        self.touched = False

    def current(self) -> bytes | None:
        try:
            return self.folder.read(self.change.path)
        except Unreadable as error:
            raise Refused(f"Cannot read {self.target}: {error}.") from None

    def check(self) -> None:
        if self.current() != self.change.before:
            raise Stale(f"{self.target} has changed since it was shown.")

    def rebase(self) -> None:
        """Fit the change to the file as it is now."""
        current = self.current()
        self.change = replace(self.change, before=current, after=self.folder.rebase(self.change, current))

    def is_applied(self) -> bool:
        with suppress(Stale):
            self.folder.rebase(self.change.reversed(), self.current())
            return True
        return False

    def stage(self) -> None:
        if self.change.after is not None:
            with _writing(self.target):
                files.stage(self._staged, self.target, self.change.after, self.change.mode)

    def commit(self) -> None:
        with _writing(self.target), self.folder.guard(self.change.path):
            self.check()
            if self.change.after is None:
                self.target.unlink()
            else:
                self._staged.replace(self.target)
            self.touched = True
            files.sync_folder(self.target.parent)

    def discard(self) -> None:
        with suppress(OSError):
            self._staged.unlink()

    def take_back(self) -> None:
        """Restore the file if it holds this change. Raises Refused if it does and cannot be written."""
        self.change = self.change.reversed()
        with suppress(Stale):
            self.rebase()
            self.stage()
            self.commit()

    def announce(self, actor: str, reason: str) -> str:
        """Returns a warning if the agent could not be told. The decision stands either way."""
        try:
            self.folder.announce(self.change, actor, reason)
        except (OSError, ReclawError) as error:
            cause = files.cause_of(error) if isinstance(error, OSError) else str(error).rstrip(".")
            return f"The agent was not told, and may notice late ({cause})."
        return ""


class SharedWrite(FileWrite):
    """A change to a file that the agent appends to. It is fitted to the file again at the last moment."""

    folder: SharedFolder[Any]

    def __init__(self, folder: SharedFolder[Any], change: FileChange, staged_as: str, *, alone: bool) -> None:
        # Such a file is never simply removed: whether anything is left of it is known only at the commit.
        super().__init__(folder, replace(change, after=change.after or b""), staged_as)
        self._wanted = change
        self._alone = alone
        self._left_alone = ""

    def _fitted(self, current: bytes | None) -> bytes | None:
        try:
            return self.folder.rebase(self._wanted, current)
        except LeftAlone as error:
            # A note that is out of reach does not hold up the rest of a decision.
            if self._alone:
                raise
            self._left_alone = str(error)
            return current

    def check(self) -> None:
        self._fitted(self.current())

    def rebase(self) -> None:
        current = self.current()
        self.change = self._wanted = replace(self._wanted, before=current, after=self._fitted(current))

    def is_applied(self) -> bool:
        return self.folder.has_reached(self._wanted, self.current())

    def commit(self) -> None:
        self.touched = True
        try:
            with _writing(self.target):
                shared_files.update(self.target, self._staged, self._fitted, self._wanted.mode)
        except Unreadable as error:
            raise Refused(f"Cannot write {self.target}: {error}.") from None

    def take_back(self) -> None:
        with suppress(Stale):
            if self.is_applied():
                self._wanted = self._wanted.reversed()
                self.commit()

    def announce(self, actor: str, reason: str) -> str:
        return self._left_alone


def file_writes(stores: Stores, changes: Iterable[Change]) -> list[FileWrite]:
    """Removals come last: until then, everything can still be taken back."""
    changes, folders = list(changes), stores.folders
    ordered = sorted(
        (c for c in changes if isinstance(c, FileChange)), key=lambda change: change.after is None
    )
    if unknown := [change.folder for change in ordered if change.folder not in folders]:
        raise Refused(f"it changed a file in {unknown[0]}, which is not open here.")
    # The names repeat, so that the next decision reuses what a crash left. They differ between journals,
    # which may share a folder and share no lock. The plugin parses every *.json.
    journal = zlib.crc32(bytes(stores.database.path))
    names = (f".reclaw-{journal:08x}-{number}.tmp" for number in count())
    return [
        SharedWrite(folder, change, name, alone=len(changes) == 1)
        if isinstance(folder := folders[change.folder], SharedFolder)
        else FileWrite(folder, change, name)
        for change, name in zip(ordered, names, strict=False)
    ]
