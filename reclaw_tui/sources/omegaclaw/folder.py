"""An OmegaClaw folder, as it was when last read."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.items import Progress
from reclaw_tui.sources.omegaclaw import chroma
from reclaw_tui.sources.omegaclaw.history import HistoryFile
from reclaw_tui.sources.omegaclaw.layout import DATABASE, HISTORY, database_in, history_in
from reclaw_tui.storage.discovery.places import exists
from reclaw_tui.storage.disk import files


class OmegaClawFolder:
    """A file that cannot be read never raises. It is named in `problems`, and the other is still read."""

    def __init__(self, root: Path) -> None:
        self.root = root
        # Replaced, and never changed in place.
        self.rows: list[chroma.ChromaRow] = []
        self.history = HistoryFile()
        # By the name of the file.
        self.problems: dict[str, str] = {}
        self._stamps: dict[str, str] = {}

    def read_memories(self) -> Iterator[Progress]:
        path, what = database_in(self.root), "Reading OmegaClaw's memories"
        if (stamp := _stamp(path)) == self._stamps.get(DATABASE):
            return
        rows: list[chroma.ChromaRow] = []
        try:
            for page in chroma.pages(path) if path else ():
                rows += page
                yield Progress(what, 0)
            self.rows = rows
            self._note(DATABASE, stamp, "" if path else self._absence(f"chroma_db/{DATABASE}"))
        except Unreadable as error:
            retry = isinstance(error, chroma.Busy)
            self._note(DATABASE, "busy" if retry else stamp, f"Cannot read {path}: {error}.")
        yield Progress(what, 1, 1)

    def read_history(self) -> Iterator[Progress]:
        path, what = history_in(self.root), "Reading OmegaClaw's history"
        if (stamp := _stamp(path)) == self._stamps.get(HISTORY):
            return
        try:
            if path is None:
                self.history.clear()
            for done, total in self.history.follow(path) if path else ():
                yield Progress(what, done, total)
            self._note(HISTORY, stamp, "" if path else self._absence(HISTORY))
        except Unreadable as error:
            self._note(HISTORY, stamp, f"Cannot read {path}: {error}.")
        yield Progress(what, 1, 1)

    def _note(self, name: str, stamp: str, problem: str) -> None:
        self._stamps[name] = stamp
        self.problems.pop(name, None)
        if problem:
            self.problems[name] = problem

    def _absence(self, name: str) -> str:
        if os.access(self.root, os.X_OK):
            return f"There is no {name} in {self.root}."
        if exists(self.root) or not os.access(next(filter(exists, self.root.parents)), os.X_OK):
            return f"You cannot look inside {self.root}; run reclaw as its owner."
        return f"There is no folder {self.root}."


def _stamp(path: Path | None) -> str:
    stamps = []
    for name in (str(path), f"{path}-wal", f"{path}-journal") if path else ():
        with suppress(OSError):
            stamps.append(files.stamp_of(Path(name).stat()))
    return " ".join(stamps)
