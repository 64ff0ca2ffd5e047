"""The workspaces of OpenClaw's agents, and the folders that --workspace names."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reclaw_tui.model.logs.traces import Log, LogLine
from reclaw_tui.review.abilities import Logged
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.source import DocumentSource
from reclaw_tui.sources.openclaw.notes.folder import WorkspaceFolder
from reclaw_tui.sources.openclaw.notes.provenance import Provenance
from reclaw_tui.sources.openclaw.notes.store import NotesStore
from reclaw_tui.storage.discovery.openclaw_agents import MAIN, Agent, find_agents
from reclaw_tui.storage.discovery.openclaw_config import table
from reclaw_tui.storage.discovery.openclaw_home import variable
from reclaw_tui.storage.discovery.places import Places, key_of
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.history.folders import Folders
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores

_AGENT_ID = "[a-z0-9_-]{1,64}"


class Notes(DocumentSource, Logged):
    name = "notes"

    def __init__(self, stores: Stores, settings: Settings) -> None:
        super().__init__(stores, settings)
        self.document_stores = self._notes = _discover(stores.places, settings)

    def add_former(self) -> None:
        self._notes += self._former_agents()

    def _former_agents(self) -> Iterator[NotesStore]:
        """Those whose notes were once seen, though OpenClaw's config does not name them now."""
        looks = Folders(self.stores.history).looks() if self.stores.places.state_dir else ()
        seen = {look.path for look in looks if look.source == self.name}
        seen -= {store.folder.real_root for store in self._notes}
        for name in sorted({Path(os.fsdecode(path)).name.removeprefix("workspace-") for path in seen}):
            yield from (store for store in self._of_unlisted(name) if store.folder.real_root in seen)

    def _of_unlisted(self, agent: str) -> list[NotesStore]:
        """Where OpenClaw would keep the notes of an agent that it does not have."""
        places = self.stores.places
        if any(agent in store.agents for store in self._notes) or not re.fullmatch(_AGENT_ID, agent):
            return []
        entries = {MAIN: {}, **table(places.openclaw, "agents", "entries"), agent: {}}
        config = {**places.openclaw, "agents": {**table(places.openclaw, "agents"), "entries": entries}}
        found = _discover(replace(places, openclaw=config), self.settings)
        return [store for store in found if store.agents == (agent,)]

    def stores_for(self, agent: str, root: str, project: str) -> list[DocumentStore]:
        """An agent's notes go to its workspace here, wherever that is. Others need --workspace."""
        if not agent:
            named = [store for store in self._notes if store.folder.whole]
            return super().stores_for(agent, root, project) or [*named] * (len(named) == 1)
        for store in self._of_unlisted(agent):
            self._notes.append(store)
            self.adopt(store)
        return [store for store in self._notes if agent in store.agents]

    def _logs(self) -> dict[str, Path]:
        """Of searches, each with its workspace. The database does not say whose each search was."""
        found = {str(store.root / "memory/.dreams/events.jsonl"): store.root for store in self._notes}
        own = [store for store in self._notes if store.agents]
        return found | ({str(own[0].folder.provenance.databases[0]): own[0].root} if len(own) == 1 else {})

    def logs(self) -> Iterator[Log]:
        stamps = ((name, files.stamp_at(name) + files.stamp_at(f"{name}-wal")) for name in self._logs())
        return (Log(name, "", stamp, stamp) for name, stamp in stamps if stamp)

    def log_lines(self, name: str, start: int) -> Iterator[LogLine]:
        from reclaw_tui.sources.openclaw.notes.records import searches_in

        return searches_in(Path(name), self._logs()[name])


def _state_dirs(places: Places, workspace: Path) -> list[Path]:
    """Where an OpenClaw that uses a folder named by --workspace would keep its record of the files."""
    named = variable("OPENCLAW_STATE_DIR")
    usual = Path(named[1]) if named else Path.home() / ".openclaw"
    return list(dict.fromkeys((workspace.parent, places.state_dir.path if places.state_dir else usual)))


def _discover(places: Places, settings: Settings) -> list[NotesStore]:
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
        found.append(NotesStore(folder, agents.get(real, [])))
        found[-1].project = "" if real in agents else str(real)
    return found
