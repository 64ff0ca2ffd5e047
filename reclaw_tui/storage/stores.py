"""The stores of one host, opened together."""

from pathlib import Path
from typing import Any

from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.errors import StoreError
from reclaw_tui.sources.remnic.files.contradictions import Contradictions
from reclaw_tui.sources.remnic.files.memories import Memories
from reclaw_tui.sources.remnic.files.presence import sets_aside
from reclaw_tui.sources.remnic.files.trajectories import Trajectories
from reclaw_tui.sources.session.memories import SessionMemories
from reclaw_tui.sources.session.requests import ForgetRequests
from reclaw_tui.storage import files
from reclaw_tui.storage.agent_notes import AgentNotes
from reclaw_tui.storage.database import Database
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.entry_history import EntryHistory
from reclaw_tui.storage.folder import Folder
from reclaw_tui.storage.line_folder import LineFolder
from reclaw_tui.storage.review_state import ReviewState
from reclaw_tui.storage.totalreclaw.buffers import Buffers
from reclaw_tui.storage.totalreclaw.drafts import Drafts
from reclaw_tui.storage.totalreclaw.tables import Records, Summaries


class Stores:
    """Opening them reads and creates nothing."""

    def __init__(self, places: Places, *, read_only: bool = False) -> None:
        self.places = places
        self.database = Database(places.database.path, read_only=read_only)
        self.records = Records(self.database)
        self.summaries = Summaries(self.database)
        self.review_state = ReviewState(self.database)
        self.drafts = Drafts(places.drafts.path)
        self.buffers = Buffers(places.buffers.path)
        aside = sets_aside(places)
        self.memories = Memories(places.memory.path, sets_aside=aside)
        self.trajectories = Trajectories(places.memory.path, places.trajectories, sets_aside=aside)
        self.contradictions = Contradictions(places.memory.path)
        self.forget_requests = ForgetRequests(places)
        self.session_memories = SessionMemories(places)
        self.entries = EntryHistory(self.database)
        # The sources fill these two: by the name in the journal, and by the id of the agent.
        self.writers: dict[str, LineFolder] = {}
        self.notes: dict[str, AgentNotes] = {}
        # The folders whose files are rows of the panes; then all that a decision may change.
        queued = (self.drafts, self.buffers, self.memories, self.contradictions, self.forget_requests)
        self.queued: dict[str, Folder[Any]] = {folder.name: folder for folder in queued}
        self.folders = self.queued | {self.session_memories.name: self.session_memories}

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
