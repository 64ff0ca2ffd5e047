"""The workspaces of OpenClaw's agents, and the folders that --workspace names."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reclaw_tui.model.loading import Load, Session
from reclaw_tui.model.logs.traces import Log, LogLine
from reclaw_tui.review.abilities import Logged
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.sources.markdown.loading.disk import Disk
from reclaw_tui.sources.markdown.loading.instructions import Instructions
from reclaw_tui.sources.markdown.loading.source import LoadingSource
from reclaw_tui.sources.openclaw.notes import loading
from reclaw_tui.sources.openclaw.notes.folder import WorkspaceFolder
from reclaw_tui.sources.openclaw.notes.provenance import Provenance
from reclaw_tui.sources.openclaw.notes.store import NotesStore
from reclaw_tui.storage.discovery.agent_homes import is_code_project
from reclaw_tui.storage.discovery.openclaw_agents import MAIN, Agent, find_agents
from reclaw_tui.storage.discovery.openclaw_config import table
from reclaw_tui.storage.discovery.openclaw_home import variable
from reclaw_tui.storage.discovery.places import Place, Places, expand, key_of
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores

_AGENT_ID = "[a-z0-9_-]{1,64}"


class Notes(LoadingSource, Logged):
    name = "notes"

    def __init__(self, stores: Stores, settings: Settings) -> None:
        super().__init__(stores, settings)
        self._notes: list[NotesStore] = []
        self.add(self._with_instructions(_discover(stores.places, settings)))

    def _with_instructions(self, found: Iterable[NotesStore]) -> list[DocumentStore]:
        """A project of code that a flag names is no workspace of OpenClaw's."""
        self._notes += (found := list(found))
        own = (store for store in self._notes if store.agents or not is_code_project(store.root))
        self.catalogue.sessions = [Session(store.owner, store.root) for store in own]
        state = self.stores.places.state_dir
        roots = [(one.home, one) for one in self.catalogue.sessions]
        roots += [(state.path, one) for one in self.catalogue.sessions[:1] if state]
        return [*found, *(self.instructions_at(*pair) for pair in roots)]

    def _store_of(self, session: Session) -> NotesStore:
        return next(store for store in self._notes if store.root == session.home)

    def loads(self, disk: Disk, session: Session) -> Iterator[Load]:
        state, config = self.stores.places.state_dir, self.stores.places.openclaw
        return loading.loads(disk, self._store_of(session).folder, state.path if state else None, config)

    def sessions_in(self, folder: Path) -> Sequence[Session]:
        return self.catalogue.sessions

    def belong(self, store: Instructions, session: Session) -> None:
        notes, state = self._store_of(session), self.stores.places.state_dir
        store.label, store.own_scope, store.why = notes.owner, notes.scope, notes.why
        if store.root == notes.root:
            store.agents, store.project = notes.agents, notes.project
        elif state:
            store.label, store.home = "openclaw", state.path

    def places(self) -> list[tuple[str, Place]]:
        return [(self.name, Place(store.root, store.why)) for store in self._notes]

    def add_former(self) -> None:
        self.add(self._with_instructions(self._former_agents()))

    def _former_agents(self) -> Iterator[NotesStore]:
        """Those whose notes were once seen, though OpenClaw's config does not name them now."""
        seen = {look.path for look in self.looks if self.stores.places.state_dir}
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
            found = self.stores_at(expand(root, Path.home()))
            return found or (self.stores_at(named[0].root) if len(named) == 1 and project else [])
        self.open(self._with_instructions(self._of_unlisted(agent)))
        return [one for store in self._notes if agent in store.agents for one in self.stores_at(store.root)]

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
        folder.whole = real in places.workspaces and not is_code_project(real)
        others = {*agents, *places.workspaces, places.memory.path.resolve()} - {real}
        folder.foreign = {str(other.relative_to(real)) for other in others if other.is_relative_to(real)}
        with suppress(ValueError):
            folder.foreign.add(str(places.memory.path.relative_to(folder.root)))
        found.append(NotesStore(folder, agents.get(real, [])))
        found[-1].project = "" if real in agents else str(real)
    return found
