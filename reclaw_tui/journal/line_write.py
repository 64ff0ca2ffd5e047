"""Changing some lines of a file that the agent writes too."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from reclaw_tui.journal.file_write import writing
from reclaw_tui.model.changes import LineChange, checksum
from reclaw_tui.model.errors import LeftAlone, Refused, Stale, Unreadable
from reclaw_tui.storage import files
from reclaw_tui.storage.line_folder import LineFolder


class LineWrite:
    """It is fitted to the file again at the last moment."""

    def __init__(self, folder: LineFolder, change: LineChange, staged_as: str) -> None:
        self._folder = folder
        self.change = change
        self._target = folder.locate(change.path)
        self._staged = folder.staging_for(change.path) / staged_as
        self._result: bytes | None = None
        self._left_alone = ""
        # Whether this process may have changed the file.
        self.touched = False

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with writing(self._target):
                yield
        except Unreadable as error:
            raise Refused(f"Cannot write {self._target}: {error}.") from None

    def _fitted(self, current: bytes | None) -> tuple[LineChange, bytes | None]:
        try:
            change, result = self._folder.fit(self.change, current)
            if result != current:
                self._folder.require_editable(self.change.path, current)
        except Refused as error:
            if not self.change.optional:
                raise
            said = f"{self.change.path} was left alone: {error}"
            self._left_alone = str(error) if isinstance(error, LeftAlone) else said
            return replace(self.change, hunks=(), before=checksum(current), after=checksum(current)), current
        return change, result

    def rebase(self) -> None:
        with self._explained():
            self.change, self._result = self._fitted(self._folder.read(self.change.path))

    check = rebase

    def is_applied(self) -> bool:
        with self._explained():
            return self._folder.has_reached(self.change, self._folder.read(self.change.path))

    def stage(self) -> None:
        """Only to learn that there is room, and that the folder may be written."""
        if self._result is not None and self.change.hunks:
            with writing(self._target):
                files.stage(self._staged, self._target, self._result)

    def commit(self) -> None:
        if self.change.hunks or self.change.before != self.change.after:
            self.touched = True
            with self._explained():
                self._folder.update(self.change.path, self._staged, lambda current: self._fitted(current)[1])

    def complete(self) -> None:
        """After a crash."""
        if not self.is_applied():
            self.commit()
            return
        with self._explained():
            self._folder.complete(self.change)

    def discard(self) -> None:
        with suppress(OSError):
            self._staged.unlink()

    def take_back(self) -> None:
        """Restore the file if it holds this change. Raises Refused if it does and cannot be written."""
        with suppress(Stale):
            if self.is_applied():
                self.change = self.change.reversed()
                self.commit()

    def announce(self, actor: str, reason: str) -> str:
        return self._left_alone
