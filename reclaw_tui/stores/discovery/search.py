"""From the location flags, or from none, to the places of the stores."""

import os
import pwd
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reclaw_tui.stores.discovery.openclaw_home import OpenClawHome
from reclaw_tui.stores.discovery.places import Place, Places, data_folder, exists, key_of
from reclaw_tui.stores.discovery.remnic_config import IN_STATE_DIR, find_remnic
from reclaw_tui.stores.openclaw.agents import find_agents

_STORE = "totalreclaw"
_NOTES = ("MEMORY.md", "USER.md", "memory")
# Each of our names for a part of a TotalReClaw store, with the plugin's setting and its default.
_PARTS = {
    "database": ("dbPath", "totalreclaw.db"),
    "drafts": ("draftPath", "review"),
    "buffers": ("sessionStatePath", "state/sessions"),
    "lessons": ("storePath", "lessons.jsonl"),
}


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
    return replace(places, omegaclaw=Place(omegaclaw.absolute(), "--omegaclaw")) if omegaclaw else places


def _for_workspaces(home: Path) -> Places:
    """One journal serves them all, so that what was reviewed does not depend on which are named together."""
    own = Place(data_folder() / "stores" / "workspaces", "our data folder, for --workspace")
    return _laid_out(home, Place(own.path / "memory", own.why), own)


def _own_stores(state_dir: Path | None, store: Path | None, memory_dir: Path | None) -> Places:
    state_dir, store, memory_dir = (
        path.absolute() if path else None for path in (state_dir, store, memory_dir)
    )
    if state_dir:
        places = _of_host(OpenClawHome.at(state_dir, _owner_home(state_dir)))
    elif store:
        places = _laid_out(store, Place(store / "memory", "inside --store, as no --memory-dir is given"))
    elif memory_dir:
        own = data_folder() / "stores" / key_of(memory_dir)
        places = _laid_out(
            memory_dir, Place(memory_dir, ""), Place(own, "our data folder, for this --memory-dir")
        )
    else:
        return _search()
    if store:
        places = _with_store(places, Place(store, "--store"))
    return replace(places, memory=Place(memory_dir, "--memory-dir")) if memory_dir else places


def _laid_out(home: Path, memory: Place, store: Place | None = None) -> Places:
    folder = store or Place(home, "")
    database, drafts, buffers, lessons = (
        Place(folder.path / name, folder.why) for _, name in _PARTS.values()
    )
    return Places(home, database, drafts, buffers, lessons, memory)


def _with_store(places: Places, store: Place) -> Places:
    laid_out = _laid_out(places.home, places.memory, store)
    return replace(places, **{part: getattr(laid_out, part) for part in _PARTS})


def _of_host(host: OpenClawHome) -> Places:
    memory, remnic_settings = find_remnic(host)
    settings = host.plugin_settings
    trajectories = host.configured(remnic_settings, "causalTrajectoryStoreDir")
    places = replace(
        _laid_out(host.state_dir.path, memory, host.default(_STORE, "TotalReClaw")),
        state_dir=host.state_dir,
        openclaw_config=host.config_path,
        trajectories=trajectories.path if trajectories else None,
        openclaw=host.config,
        plugin_settings=settings,
        remnic_settings=remnic_settings,
    )
    configured = {part: host.configured(settings, key) for part, (key, _) in _PARTS.items()}
    # A host that moves its database may keep the other parts beside it, unconfigured.
    beside = configured["database"]
    for part, (_, name) in _PARTS.items():
        near = Place(beside.path.parent / name, "beside dbPath") if beside else None
        if not configured[part] and near and exists(near.path) and not exists(getattr(places, part).path):
            configured[part] = near
    found = {part: place for part, place in configured.items() if place}
    places = replace(places, **found)  # type: ignore[arg-type]
    unset = (place for place in places.stores.values() if "${" in str(place.path))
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
            return places
        if exists(places.memory.path):
            return _without_totalreclaw(places)
        looked += [host.state_dir.path / "openclaw.json", places.database.path, places.memory.path]
    # The transcripts and notes of an OpenClaw without either plugin are still this host's.
    own = _embedded()
    if exists(host.state_dir.path):
        own = replace(own, state_dir=host.state_dir, openclaw_config=host.config_path, openclaw=host.config)
    return replace(own, looked=tuple(dict.fromkeys(looked)))


def _has_totalreclaw(places: Places, host: OpenClawHome) -> bool:
    parts = (places.database, places.drafts, places.buffers, places.lessons)
    return any(exists(place.path) for place in parts) or bool(host.plugin_settings) or host.has_plugin(_STORE)


def _without_totalreclaw(places: Places) -> Places:
    """Remnic alone. The journal is the one that --memory-dir uses, unless ours already holds memory."""
    own = _embedded()
    if exists(own.database.path) or exists(own.drafts.path):
        return _with_store(places, Place(own.database.path.parent, own.database.why))
    keyed = data_folder() / "stores" / key_of(places.memory.path)
    return _with_store(places, Place(keyed, "our data folder, as there is no TotalReClaw"))


def _embedded() -> Places:
    folder, why = data_folder(), "our data folder, as no plugin was found"
    return _laid_out(folder, Place(folder / IN_STATE_DIR, why), Place(folder / _STORE, why))


def _sudo_home() -> Path | None:
    try:
        return Path(pwd.getpwnam(os.environ.get("SUDO_USER", "")).pw_dir)
    except KeyError:
        return None


def _owner_home(state_dir: Path) -> Path:
    """What `~` means in a config: for a folder in the usual place, the home that it is in."""
    return state_dir.parent if state_dir.name.startswith((".openclaw", ".clawdbot")) else Path.home()
