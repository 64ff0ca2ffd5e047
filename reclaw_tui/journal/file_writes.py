"""Replacing the files of one decision."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from reclaw_tui.model.changes import Change, FileChange
from reclaw_tui.model.errors import ReclawError, Refused, Stale, Unreadable
from reclaw_tui.stores import files
from reclaw_tui.stores.folder import Folder


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refused(f"Cannot write {path}: {files.cause_of(error)}.") from None


class FileWrite:
    """One file change: staged beside its target, then renamed over it."""

    def __init__(self, folder: Folder[Any], change: FileChange, number: int) -> None:
        self.folder = folder
        self.change = change
        self.target = folder.locate(change.path)
        # Fixed, so that the next decision reuses what a crash left. The plugin parses every *.json.
        self._staged = self.target.with_name(f".reclaw-{number}.tmp")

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
            files.sync_folder(self.target.parent)

    def discard(self) -> None:
        with suppress(OSError):
            self._staged.unlink()

    def take_back(self) -> None:
        """Restore the file if this change reached it, and it still can be restored."""
        self.change = self.change.reversed()
        with suppress(ReclawError):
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


def file_writes(folders: Mapping[str, Folder[Any]], changes: Iterable[Change]) -> list[FileWrite]:
    """Removals come last: until then, everything can still be taken back."""
    ordered = sorted(
        (c for c in changes if isinstance(c, FileChange)), key=lambda change: change.after is None
    )
    if unknown := [change.folder for change in ordered if change.folder not in folders]:
        raise Refused(f"it changed a file in {unknown[0]}, which is not open here.")
    return [FileWrite(folders[change.folder], change, number) for number, change in enumerate(ordered)]
