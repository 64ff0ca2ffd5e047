"""The stores of one host, opened together."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import Any, Protocol

from reclaw_tui.model.changes import FileChange, RemoteChange, RowChange
from reclaw_tui.model.errors import Refused, StoreError
from reclaw_tui.storage.agent_notes import AgentNotes
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.folder import Folder
from reclaw_tui.storage.disk.note_folder import NoteFolder
from reclaw_tui.storage.history.database import HistoryDatabase
from reclaw_tui.storage.history.files import File, Files
from reclaw_tui.storage.history.folders import real
from reclaw_tui.storage.history.known_store import KnownStore
from reclaw_tui.storage.review_state import ReviewState
from reclaw_tui.storage.sqlite.database import Database
from reclaw_tui.storage.sqlite.schema import DEFERRALS, PAIRS
from reclaw_tui.storage.totalreclaw.buffers import Buffers
from reclaw_tui.storage.totalreclaw.drafts import Drafts
from reclaw_tui.storage.totalreclaw.tables import Records, Summaries


class RemoteWrite(Protocol):
    """One change, on its way to a service."""

    def check(self) -> None:
        """Raises Stale if the memory is no longer what the change expects."""

    def commit(self) -> None:
        """It is sent once. Raises Unconfirmed if nobody can tell what became of it."""

    def is_applied(self) -> bool: ...


class Stores:
    """Opening them reads and creates nothing."""

    def __init__(self, places: Places, *, read_only: bool = False) -> None:
        self.places = places
        self.database = Database(places.database.path, read_only=read_only)
        self.records = Records(self.database)
        self.summaries = Summaries(self.database)
        self.history = HistoryDatabase(places.history, read_only=read_only)
        self.known = KnownStore(self.database, self.history)
        self.files = Files(self.history)
        self.review_state = ReviewState(self.database, self.history)
        self.drafts = Drafts(places.drafts.path)
        self.buffers = Buffers(places.buffers.path)
        # The sources fill the rest. Folders and services go by their names in the journal.
        self.folders: dict[str, Folder[Any]] = {
            self.drafts.name: self.drafts,
            self.buffers.name: self.buffers,
        }
        self.writers: dict[str, NoteFolder] = {}
        self.services: dict[str, Callable[[RemoteChange], RemoteWrite]] = {}
        # By the id of the agent.
        self.notes: dict[str, AgentNotes] = {}
        # The folders whose files are rows of the panes.
        self.queued: dict[str, Folder[Any]] = {}

    def remote_write(self, change: RemoteChange) -> RemoteWrite:
        if change.service not in self.services:
            raise Refused(f"it changed a memory in {change.service}, which is not open here.")
        return self.services[change.service](change)

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keep other reclaw processes from deciding, also those of a user with another history."""
        folder = self.database.path.parent
        is_shared = os.access(folder, os.R_OK) and real(folder) != real(self.history.path.parent)
        with self.history.exclusive(), self.database.exclusive() if is_shared else nullcontext():
            yield

    def database_for(self, change: RowChange) -> Database:
        return (
            self.review_state.database_for(change.key)
            if change.table in (DEFERRALS, PAIRS)
            else self.database
        )

    def places_of(self, known: Iterable[File]) -> dict[int, tuple[str, str]]:
        """By their ids, the store and the path of those of these files that are open."""
        roots: dict[bytes, list[NoteFolder]] = {}
        for writer in self.writers.values():
            roots.setdefault(writer.real_root, []).append(writer)

        def places(path: bytes) -> Iterator[tuple[str, str]]:
            folder = path
            while folder := folder.rpartition(b"/")[0]:
                inner = os.fsdecode(path[len(folder) + 1 :])
                yield from ((one.name, inner) for one in roots.get(folder, ()) if one.holds(inner))

        found = ((file.id, next(chain(places(file.reached), places(file.location)), None)) for file in known)
        return {number: place for number, place in found if place}

    def root_of(self, name: str) -> Path | None:
        folder = self.folders.get(name) or self.writers.get(name)
        return folder.root if folder else None

    def write(self, file: FileChange) -> None:
        """Write a file that is not a decision, such as a new draft."""
        self.database.require_writing()
        path = self.folders[file.folder].locate(file.path)
        try:
            files.write_atomically(path, file.after or b"")
        except OSError as error:
            raise StoreError(f"Cannot write {path}: {files.cause_of(error)}.") from None

    def close(self) -> None:
        self.database.close()
        self.history.close()
