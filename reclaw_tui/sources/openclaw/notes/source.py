"""An agent's notes: MEMORY.md, USER.md and all of `memory/`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from datetime import datetime, timedelta
from os import stat_result
from pathlib import Path
from typing import Self

from reclaw_tui.model.clock import now
from reclaw_tui.model.entries import Content, Document, PromptUse
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.sources.markdown.folder import day_of
from reclaw_tui.sources.markdown.source import MarkdownSource
from reclaw_tui.sources.openclaw.notes.dreams import Dreams
from reclaw_tui.sources.openclaw.notes.folder import LONG_TERM, USER, WorkspaceFolder
from reclaw_tui.sources.openclaw.notes.prompt import PROMPT_FILES, prompt_use
from reclaw_tui.sources.openclaw.notes.provenance import Provenance
from reclaw_tui.sources.openclaw.notes.synced_notes import SyncedNotes
from reclaw_tui.storage import files
from reclaw_tui.storage.discovery.openclaw_agents import Agent, find_agents
from reclaw_tui.storage.discovery.openclaw_home import variable
from reclaw_tui.storage.discovery.places import Places, key_of
from reclaw_tui.storage.line_folder import LineFolder
from reclaw_tui.storage.settings import Settings


def _state_dirs(places: Places, workspace: Path) -> list[Path]:
    """Where an OpenClaw that uses a folder named by --workspace would keep its record of the files."""
    named = variable("OPENCLAW_STATE_DIR")
    usual = Path(named[1]) if named else Path.home() / ".openclaw"
    return list(dict.fromkeys((workspace.parent, places.state_dir.path if places.state_dir else usual)))


class Notes(MarkdownSource):
    name = "notes"
    loaded = (LONG_TERM, USER)
    folder: WorkspaceFolder

    def __init__(self, folder: WorkspaceFolder, agents: list[Agent]) -> None:
        super().__init__(folder)
        self.agents = tuple(agent.id for agent in agents)
        self._dreams = Dreams(folder.root, folder.provenance.databases)
        self._uses: dict[str, tuple[str, str]] = {}

    @classmethod
    def discover(cls, places: Places, settings: Settings) -> list[Self]:
        """Agents may share a workspace, and --workspace may name one of theirs."""
        agents: dict[Path, list[Agent]] = {}
        for agent in find_agents(places):
            agents.setdefault(agent.workspace.resolve(), []).append(agent)
        found = []
        for real in dict.fromkeys((*agents, *places.workspaces)):
            if places.state_dir and (sharing := agents.get(real)):
                root, provenance = sharing[0].workspace, Provenance([places.state_dir.path], real, agents)
                folder = WorkspaceFolder(f"notes/{sharing[0].id}", root, sharing[0], provenance, settings)
            else:
                provenance = Provenance(_state_dirs(places, real), real, None)
                folder = WorkspaceFolder(f"workspace/{key_of(real)}", real, None, provenance, settings)
            folder.whole = real in places.workspaces
            others = {*agents, *places.workspaces, places.memory.path.resolve()} - {real}
            folder.foreign = {str(other.relative_to(real)) for other in others if other.is_relative_to(real)}
            with suppress(ValueError):
                folder.foreign.add(str(places.memory.path.relative_to(folder.root)))
            found.append(cls(folder, agents.get(real, [])))
        return found

    def writers(self) -> Mapping[str, LineFolder]:
        """The journal may know a shared workspace by the name of any of its agents."""
        others = {f"notes/{agent}": copy(self.folder) for agent in self.agents[1:]}
        for name, folder in others.items():
            folder.name = name
        return {**super().writers(), **others}

    def synced_notes(self) -> SyncedNotes | None:
        return SyncedNotes(self.folder)

    def is_generated(self, path: str) -> bool:
        return path.startswith("memory/dreaming/")

    def _document(self, path: str, status: stat_result) -> Document:
        document = super()._document(path, status)
        return (
            document._replace(stamp=document.stamp + self._use_stamp(path)) if document.loaded else document
        )

    def _use_stamp(self, path: str) -> str:
        """What is cut from a file also depends on the files before it, and on OpenClaw's record."""
        databases = self.folder.provenance.databases
        logs = (Path(f"{database}-wal") for database in databases)
        watched = (*(self.root / name for name in PROMPT_FILES), *databases, *logs)
        stamps = " ".join(map(files.stamp_at, watched))
        if self._uses.get(path, ("",))[0] != stamps:
            try:
                use = prompt_use(self.folder, Content(path, self.folder.read(path), (), ()))
                self._uses[path] = stamps, f" {use.cut}"
            except Unreadable:
                self._uses[path] = stamps, ""
        return self._uses[path][1]

    def prompt_use(self, content: Content) -> PromptUse | None:
        return prompt_use(self.folder, content) if content.path in self.loaded else None

    def recent(self, document: str) -> bool:
        yesterday = datetime.fromtimestamp(now(), self.folder.zone).date() - timedelta(days=1)
        return (day := day_of(document)) is not None and day >= yesterday

    def former_ids(self, content: Content) -> Mapping[str, range]:
        from reclaw_tui.sources.openclaw.notes.former_ids import former_ids

        return former_ids(self.key, content) if self.agents else {}

    def other_copies(self, texts: Sequence[str]) -> Iterator[str]:
        return self._dreams.holding(texts)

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
