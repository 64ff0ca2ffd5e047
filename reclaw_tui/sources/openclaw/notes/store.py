"""An agent's notes: MEMORY.md, USER.md and all of `memory/`."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from os import stat_result

from reclaw_tui.model.clock import now
from reclaw_tui.model.entries import Content, Document, Lines
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.logs.traces import NamedSession, Snapshot
from reclaw_tui.review.entries.documents import NewFile
from reclaw_tui.sources.markdown.folder import day_of
from reclaw_tui.sources.markdown.store import MarkdownStore
from reclaw_tui.sources.openclaw.notes.dreams import Dreams
from reclaw_tui.sources.openclaw.notes.folder import LONG_TERM, USER, WorkspaceFolder, is_openclaws
from reclaw_tui.sources.openclaw.notes.synced_notes import SyncedNotes
from reclaw_tui.storage.discovery.openclaw_agents import Agent
from reclaw_tui.text.phrases import listed


class NotesStore(MarkdownStore):
    folder: WorkspaceFolder

    def __init__(self, folder: WorkspaceFolder, agents: list[Agent]) -> None:
        super().__init__(folder, "notes", (LONG_TERM, USER))
        self.agents = tuple(agent.id for agent in agents)
        self.why = f"the workspace of {listed(self.agents)}" if agents else "--workspace"
        self.kinds = ("memory", "other") if folder.whole else ("memory",)
        self._dreams = Dreams(folder.root, folder.provenance.databases)

    @property
    def owner(self) -> str:
        return " ".join(("openclaw", *self.agents)) if self.agents else self.root.name

    def synced_notes(self) -> SyncedNotes | None:
        return SyncedNotes(self, self.folder)

    def new_file(self, name: str, about: str) -> NewFile:
        """A name that starts with a date would be a daily note's."""
        return NewFile(f"memory/{'on-' * name[0].isdigit()}{name}.md")

    def is_generated(self, path: str) -> bool:
        return path.startswith("memory/dreaming/")

    def _document(self, path: str, status: stat_result) -> Document:
        return super()._document(path, status)._replace(kind=self.kinds[not is_openclaws(path)])

    def recent(self, document: str) -> bool:
        yesterday = datetime.fromtimestamp(now(), self.folder.zone).date() - timedelta(days=1)
        return (day := day_of(document)) is not None and day >= yesterday

    def other_copies(self, texts: Sequence[str]) -> Iterator[str]:
        return self._dreams.holding(texts)

    def is_logged(self, path: str) -> bool:
        """No log shows the files that a session starts with."""
        return path not in self.loaded

    def origin_of(self, content: Content, lines: Lines) -> NamedSession | None:
        from reclaw_tui.sources.openclaw.notes.records import promotion_of

        return promotion_of(lines, self.folder.agent.database) if self.folder.agent else None

    def backups(self, path: str) -> Iterable[Snapshot]:
        from reclaw_tui.sources.openclaw.notes.records import backups_in

        return (
            backups_in(self.folder.provenance.databases, self.root)
            if path == LONG_TERM and self.agents
            else ()
        )

    def checks(self) -> Iterator[str]:
        for path in self.loaded:
            location = self.folder.locate(path)
            try:
                data = self.folder.read(path)
                if data is not None and self.folder.mark(path, data) == "edited":
                    yield (
                        f"{location} was edited outside OpenClaw, "
                        "which will mark it untrusted at the agent's next write."
                    )
            except Unreadable as error:
                yield f"Cannot check {location}: {error}."
