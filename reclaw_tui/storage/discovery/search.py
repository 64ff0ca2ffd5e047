"""From the location flags, or from none, to the places of the stores."""

import os
import pwd
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reclaw_tui.storage.discovery.agent_homes import with_agents, with_projects
from reclaw_tui.storage.discovery.openclaw_agents import find_agents
from reclaw_tui.storage.discovery.openclaw_home import OpenClawHome, default_state_dir, state_dir_of
from reclaw_tui.storage.discovery.own_stores import embedded, folder_for, holds_only_ours, settled
from reclaw_tui.storage.discovery.owner import with_history
from reclaw_tui.storage.discovery.places import (
    PARTS,
    STORE,
    Place,
    Places,
    data_folders,
    exists,
    laid_out,
    own_store,
    with_store,
)
from reclaw_tui.storage.discovery.remnic_config import find_remnic

_NOTES = ("MEMORY.md", "USER.md", "memory", "SOUL.md", "AGENTS.md")


def discover(
    state_dir: Path | None = None,
    store: Path | None = None,
    memory_dir: Path | None = None,
    omegaclaw: Path | None = None,
    workspaces: Sequence[Path] = (),
) -> Places:
    named = tuple(dict.fromkeys(path.resolve() for path in workspaces))
    alone = named and not (state_dir or store or memory_dir)
    places = _for_workspaces(named[0]) if alone else _own_stores(state_dir, store, memory_dir)
    notes = (agent.workspace / name for agent in find_agents(places) for name in _NOTES)
    places = replace(places, workspaces=named, notes=tuple(notes))
    if named:
        places = with_projects(places)
    elif not (state_dir or store or memory_dir or omegaclaw):
        places = with_agents(places, list(filter(None, (Path.home(), _sudo_home()))))
    places = with_history(places)
    return replace(places, omegaclaw=Place(omegaclaw.absolute(), "--omegaclaw")) if omegaclaw else places


def _for_workspaces(home: Path) -> Places:
    """One store takes their drafts, whichever are named together."""
    own = Place(own_store("workspaces"), "our data folder, for --workspace")
    return laid_out(home, Place(own.path / "memory", own.why), own)


def _own_stores(state_dir: Path | None, store: Path | None, memory_dir: Path | None) -> Places:
    state_dir, store, memory_dir = (
        path.absolute() if path else None for path in (state_dir, store, memory_dir)
    )
    if state_dir:
        host = OpenClawHome.at(state_dir, _owner_home(state_dir))
        places = _of_host(host)
        # Naming the folder that would be found anyway, as a cron line does, must lead to the same store.
        if not store and _same(state_dir, state_dir_of(Path.home()).path):
            places = _settled(places, host)
        if store or memory_dir:
            places = replace(places, usual=False, former=(), others=())
    elif store:
        places = laid_out(store, Place(store / "memory", "inside --store, as no --memory-dir is given"))
    elif memory_dir:
        own = folder_for(memory_dir)
        places = laid_out(
            memory_dir, Place(memory_dir, ""), Place(own, "our data folder, for this --memory-dir")
        )
    else:
        return _search()
    if store:
        places = with_store(places, Place(store, "--store"))
    return replace(places, memory=Place(memory_dir, "--memory-dir")) if memory_dir else places


def _of_host(host: OpenClawHome) -> Places:
    memory, remnic_settings = find_remnic(host)
    settings = host.plugin_settings
    trajectories = host.configured(remnic_settings, "causalTrajectoryStoreDir")
    places = replace(
        laid_out(host.state_dir.path, memory, host.default(STORE, "TotalReClaw")),
        state_dir=host.state_dir,
        openclaw_config=host.config_path,
        trajectories=trajectories.path if trajectories else None,
        openclaw=host.config,
        plugin_settings=settings,
        remnic_settings=remnic_settings,
    )
    configured = {part: host.configured(settings, key) for part, (key, _) in PARTS.items()}
    # A host that moves its database may keep the other parts beside it, unconfigured.
    beside = configured["database"]
    for part, (_, name) in PARTS.items():
        near = Place(beside.path.parent / name, "beside dbPath") if beside else None
        if not configured[part] and near and exists(near.path) and not exists(getattr(places, part).path):
            configured[part] = near
    found = {part: place for part, place in configured.items() if place}
    unconfigured, places = places, replace(places, **found)  # type: ignore[arg-type]
    # We may have used the default place before the plugin came with a dbPath of its own.
    default = unconfigured.database.path
    unset = [place for place in places.stores.values() if "${" in str(place.path)]
    if (
        exists(default)
        and not unset
        and not _same(default, places.database.path)
        and holds_only_ours(default)
    ):
        places = replace(places, former=(unconfigured,))
    return replace(
        places, warnings=tuple(f"{place.why} names a variable that is not set here." for place in unset)
    )


def _search() -> Places:
    hosts = [(Path.home(), "")]
    if (home := _sudo_home()) and home != Path.home():
        hosts.append((home, f" for {os.environ['SUDO_USER']}"))
    looked: list[Path] = []
    for home, whose in hosts:
        host = OpenClawHome.of_user(home, whose)
        places = _of_host(host)
        if _has_totalreclaw(places, host):
            return _settled(places, host)
        if exists(places.memory.path):
            # Remnic alone. The journal is the one that --memory-dir uses, unless ours already holds memory.
            keyed = Place(folder_for(places.memory.path), "our data folder, as there is no TotalReClaw")
            return _settled(places, host, keyed)
        looked += [host.state_dir.path / "openclaw.json", places.database.path, places.memory.path]
    # The transcripts and notes of an OpenClaw without either plugin are still this host's.
    own = _embedded()
    if exists(host.state_dir.path):
        own = replace(own, state_dir=host.state_dir, openclaw_config=host.config_path, openclaw=host.config)
    return replace(own, looked=tuple(dict.fromkeys(looked)), usual=True)


def _embedded() -> Places:
    """One that XDG_DATA_HOME once moved is merged into it."""
    usual, *moved = map(embedded, data_folders())
    former = tuple(one for one in moved if one.has_store or exists(one.memory.path))
    return replace(usual, former=former)


def _settled(places: Places, host: OpenClawHome, first_store: Place | None = None) -> Places:
    has_plugin, default = _has_totalreclaw(places, host), default_state_dir(Path.home())
    # Any other state folder or config may be a copy, or a second agent's, and must not take our memory away.
    is_default = _same(host.state_dir.path, default)
    own_config = not host.config_path or _same(host.config_path.parent, default)
    places = with_store(places, first_store) if first_store else places
    places = settled(
        replace(places, usual=True), has_plugin, is_default and own_config and not places.warnings
    )
    return replace(places, others=()) if exists(default) and not is_default else places


def _has_totalreclaw(places: Places, host: OpenClawHome) -> bool:
    return places.has_store or bool(host.plugin_settings) or host.has_plugin(STORE)


def _same(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def _sudo_home() -> Path | None:
    try:
        return Path(pwd.getpwnam(os.environ.get("SUDO_USER", "")).pw_dir)
    except KeyError:
        return None


def _owner_home(state_dir: Path) -> Path:
    """What `~` means in a config: for a folder in the usual place, the home that it is in."""
    return state_dir.parent if state_dir.name.startswith((".openclaw", ".clawdbot")) else Path.home()
