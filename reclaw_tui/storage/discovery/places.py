"""Where the stores are, and why we think so."""

import hashlib
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import platformdirs

APP = "reclaw"
STORE = "totalreclaw"
HISTORY = "history.db"
# Each of our names for a part of a TotalReClaw store, with the plugin's setting and its default.
PARTS = {
    "database": ("dbPath", "totalreclaw.db"),
    "drafts": ("draftPath", "review"),
    "buffers": ("sessionStatePath", "state/sessions"),
    "lessons": ("storePath", "lessons.jsonl"),
}
# A file that marks a store which was merged into another, and stays for --memory-dir.
MERGED = "merged"
# Why a deleted home is still looked at.
LAST_SEEN = "where it was last seen"
_LONGEST_PATH, _LONGEST_NAME = 4096, 255


def data_folder(home: Path | None = None) -> Path:
    """No variable moves it, since an agent starts our hooks and tools without the operator's variables."""
    inside = "Library/Application Support" if sys.platform == "darwin" else ".local/share"
    return (home or Path.home()) / inside / APP


def data_folders() -> list[Path]:
    """With the one that XDG_DATA_HOME names, where a store of an earlier release may be."""
    return list(dict.fromkeys((data_folder(), platformdirs.user_data_path(APP))))


def own_store(name: str) -> Path:
    """One of our own, in whichever data folder has it."""
    return next(
        filter(exists, (folder / "stores" / name for folder in data_folders())),
        data_folder() / "stores" / name,
    )


def key_of(*paths: Path) -> str:
    """A name for what we keep elsewhere on behalf of these paths."""
    return name_for("\0".join(map(os.path.realpath, paths)))


def name_for(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]


def is_path(value: str) -> bool:
    """Whether the system could even be asked about a configured path."""
    try:
        written = os.fsencode(value)
    except UnicodeEncodeError:
        return False
    names = written.split(b"/")
    return b"\0" not in written and len(written) < _LONGEST_PATH and max(map(len, names)) <= _LONGEST_NAME


def expand(value: str, home: Path) -> Path:
    """A configured path: `~` is the given home, and a relative one hangs from the working directory."""
    value = value.strip()
    return home / value[2:] if value == "~" or value.startswith("~/") else Path(value).absolute()


def exists(path: Path) -> bool:
    """False too where we may not look."""
    return os.access(path, os.F_OK)


@dataclass(frozen=True, slots=True)
class Place:
    path: Path
    why: str


@dataclass(frozen=True, slots=True)
class Places:
    # What the console names in its header.
    home: Path
    database: Place
    drafts: Place
    buffers: Place
    lessons: Place
    memory: Place
    history: Path = field(default_factory=lambda: data_folder() / HISTORY)
    state_dir: Place | None = None
    openclaw_config: Path | None = None
    trajectories: Path | None = None
    # Only if the flag names it. It may be in the settings instead.
    omegaclaw: Place | None = None
    # The folders of Markdown memory that --workspace names.
    workspaces: tuple[Path, ...] = ()
    # Where OpenClaw's agents keep their notes, if they have written any.
    notes: tuple[Path, ...] = ()
    # By the name of its source, the home of each other agent that was found, and of each that was not.
    agents: Mapping[str, Place] = field(default_factory=dict)
    absent: Mapping[str, Path] = field(default_factory=dict)
    # The whole OpenClaw config, and each plugin's own settings, as written.
    openclaw: Mapping[str, Any] = field(default_factory=dict, repr=False)
    plugin_settings: Mapping[str, Any] = field(default_factory=dict, repr=False)
    remnic_settings: Mapping[str, Any] = field(default_factory=dict, repr=False)
    # Where we looked and found nothing.
    looked: tuple[Path, ...] = ()
    warnings: tuple[str, ...] = ()
    # Whether these are the stores that a run without flags finds.
    usual: bool = False
    # Where this host's memory was kept before. It is to be merged into these places.
    former: tuple["Places", ...] = ()
    # Databases of ours that may or may not be this host's.
    others: tuple[Path, ...] = ()

    @property
    def has_store(self) -> bool:
        """Whether any part of its TotalReClaw store is there."""
        return any(exists(getattr(self, part).path) for part in PARTS)

    @property
    def stores(self) -> dict[str, Place]:
        return {
            "database": self.database,
            "drafts": self.drafts,
            "buffers": self.buffers,
            "remnic": self.memory,
        }

    @property
    def any_store(self) -> bool:
        stores = (place.path for place in self.stores.values())
        has_agent = bool(self.agents) or bool(self.state_dir and self.state_dir.why == LAST_SEEN)
        return has_agent or any(map(exists, (*stores, *self.workspaces, *self.notes)))

    @property
    def cache(self) -> Path:
        stores = (place.path for place in self.stores.values())
        return platformdirs.user_cache_path(APP) / key_of(*stores, *sorted(self.workspaces))

    @property
    def without_agents(self) -> "Places":
        """For whatever answers an agent, which is never given what was found in another's home."""
        return replace(self, agents={}, absent={})


def laid_out(home: Path, memory: Place, store: Place | None = None) -> Places:
    folder = store or Place(home, "")
    database, drafts, buffers, lessons = (Place(folder.path / name, folder.why) for _, name in PARTS.values())
    return Places(home, database, drafts, buffers, lessons, memory)


def with_store(places: Places, store: Place) -> Places:
    moved = laid_out(places.home, places.memory, store)
    return replace(places, **{part: getattr(moved, part) for part in PARTS})
