"""Replacing one whole file."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.errors import ReclawError, Refused, Stale, Unreadable
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.access import Access
from reclaw_tui.storage.disk.folder import Folder


@contextmanager
def writing(path: Path) -> Iterator[None]:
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
        self.staged = self.target.with_name(staged_as)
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

    def complete(self) -> None:
        """After a crash."""
        # A file that was to be removed and now holds something else is the agent's new one.
        replaced = self.change.after is None and self.current() != self.change.before
        if not replaced and not self.is_applied():
            self.rebase()
            self.stage()
            self.commit()

    def stage(self, durable: bool = True) -> None:
        if self.change.after is not None:
            access = Access(self.change.mode & 0o777) if self.change.mode else None
            with writing(self.target):
                files.stage(self.staged, self.target, self.change.after, access, durable)

    def commit(self, durable: bool = True) -> None:
        with writing(self.target), self.folder.guard(self.change.path):
            self.check()
            if self.change.after is None:
                self.target.unlink()
            else:
                files.put(self.staged, self.target)
            self.touched = True
            if durable:
                files.sync_folder(self.target.parent)

    def discard(self) -> None:
        with suppress(OSError):
            self.staged.unlink()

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
