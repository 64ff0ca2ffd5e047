"""The workspaces of OpenClaw's agents, and the folders that --workspace names."""

from contextlib import suppress
from pathlib import Path

from reclaw_tui.review.entries.source import DocumentSource
from reclaw_tui.sources.openclaw.notes.folder import WorkspaceFolder
from reclaw_tui.sources.openclaw.notes.provenance import Provenance
from reclaw_tui.sources.openclaw.notes.store import NotesStore
from reclaw_tui.storage.discovery.openclaw_agents import Agent, find_agents
from reclaw_tui.storage.discovery.openclaw_home import variable
from reclaw_tui.storage.discovery.places import Places, key_of
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores


class Notes(DocumentSource):
    name = "notes"

    def __init__(self, stores: Stores, settings: Settings) -> None:
        super().__init__(stores, settings)
        self.document_stores = _discover(stores.places, settings)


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
