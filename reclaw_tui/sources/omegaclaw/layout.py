"""Where OmegaClaw's two files are. They lie together in Docker's volume, and apart without Docker."""

from pathlib import Path

from reclaw_tui.storage.discovery.places import Place, Places, exists, expand, is_path
from reclaw_tui.storage.settings import Settings

# The names of the two sources, and the kinds of their items.
MEMORIES, TURNS = "omegaclaw", "omegaclaw-history"
MEMORY_KIND, TURN_KIND = "omegaclaw-memory", "omegaclaw-turn"
READ_ONLY = "OmegaClaw is read-only here."
HISTORY = "history.metta"
DATABASE = "chroma.sqlite3"
_MEMORY_FOLDERS = ("", "memory", "repos/OmegaClaw-Core/memory", "repos/omegaclaw/memory")


def omegaclaw_place(places: Places, settings: Settings) -> Place | None:
    named = settings["omegaclaw.dir"].strip()
    if not is_path(named):
        raise settings.error("omegaclaw.dir cannot be a path")
    return places.omegaclaw or (Place(expand(named, Path.home()), "omegaclaw.dir") if named else None)


def history_in(folder: Path) -> Path | None:
    return next(filter(exists, (folder / inner / HISTORY for inner in _MEMORY_FOLDERS)), None)


def database_in(folder: Path) -> Path | None:
    candidates = (folder / inner / "chroma_db" / DATABASE for inner in _MEMORY_FOLDERS)
    return next(filter(exists, (*candidates, folder / DATABASE)), None)
