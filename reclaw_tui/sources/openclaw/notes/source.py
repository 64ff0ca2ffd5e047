"""The workspaces of OpenClaw's agents, and the folders that --workspace names."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reclaw_tui.model.traces import Log, LogLine
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.source import DocumentSource
from reclaw_tui.sources.openclaw.notes.folder import WorkspaceFolder
from reclaw_tui.sources.openclaw.notes.provenance import Provenance
from reclaw_tui.sources.openclaw.notes.store import NotesStore
from reclaw_tui.storage import files
from reclaw_tui.storage.discovery.openclaw_agents import MAIN, Agent, find_agents
from reclaw_tui.storage.discovery.openclaw_config import table
from reclaw_tui.storage.discovery.openclaw_home import variable
from reclaw_tui.storage.discovery.places import Places, key_of
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores


class Notes(DocumentSource):
    name = "notes"

    def __init__(self, stores: Stores, settings: Settings) -> None:
        super().__init__(stores, settings)
        self.document_stores = self._notes = _discover(stores.places, settings)

    def stores_for(self, agent: str, root: str, project: str) -> list[DocumentStore]:
        """An agent's notes go to its workspace here, wherever that is. Others need --workspace."""
        places = self.stores.places
        if not agent:
            named = [store for store in self._notes if store.folder.whole]
            return super().stores_for(agent, root, project) or [*named] * (len(named) == 1)
        if not any(agent in store.agents for store in self._notes) and re.fullmatch(
            r"[a-z0-9_-]{1,64}", agent
        ):
            agents = {
                **table(places.openclaw, "agents"),
                "entries": {**table(places.openclaw, "agents", "entries"), MAIN: {}, agent: {}},
            }
            for store in _discover(
                replace(places, openclaw={**places.openclaw, "agents": agents}), self.settings
            ):
                if agent in store.agents and store.key not in self.stores.writers:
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
