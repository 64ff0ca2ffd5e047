"""The stores that we keep in our data folder, and whether a host has one."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from reclaw_tui.model.errors import StoreError
from reclaw_tui.storage.discovery.places import (
    MERGED,
    STORE,
    Place,
    Places,
    data_folder,
    data_folders,
    exists,
    key_of,
    laid_out,
    own_store,
    with_store,
)
from reclaw_tui.storage.discovery.remnic_config import IN_STATE_DIR
from reclaw_tui.storage.sqlite import schema
from reclaw_tui.storage.sqlite.database import Database


def embedded(folder: Path | None = None) -> Places:
    folder, why = folder or data_folder(), "our data folder, as no plugin was found"
    return laid_out(folder, Place(folder / IN_STATE_DIR, why), Place(folder / STORE, why))


def folder_for(memory: Path) -> Path:
    """The store of a Remnic folder that has no TotalReClaw."""
    return own_store(key_of(memory))


def _in_use(places: Places) -> list[Place]:
    """Ours that hold something, of those that this host may have been given."""
    own = [embedded(folder).database for folder in data_folders()]
    keyed = Place(folder_for(places.memory.path), "our data folder, as there is no TotalReClaw")
    return [
        folder
        for folder in (*(Place(one.path.parent, one.why) for one in own), keyed)
        if with_store(places, folder).has_store and not exists(folder.path / MERGED)
    ]


def settled(places: Places, has_plugin: bool, may_merge: bool) -> Places:
    """Stay with a store of ours until there is a plugin's, and name those that this leaves behind."""
    folders, own_memory = _in_use(places), embedded().memory
    if folders and not has_plugin:
        places = with_store(places, folders.pop(0))
    if not may_merge:
        return replace(places, others=tuple(with_store(places, folder).database.path for folder in folders))
    if not exists(places.memory.path) and (exists(own_memory.path) or places.database == embedded().database):
        places = replace(places, memory=own_memory)
    former = [with_store(places, folder) for folder in folders]
    if exists(own_memory.path) and not own_memory.path.samefile(places.memory.path):
        former.append(replace(places, memory=own_memory))
    return replace(places, former=(*places.former, *former))


def holds_only_ours(path: Path) -> bool:
    """Whether a database has our tables, and nothing that a plugin could have put there."""
    try:
        with closing(Database(path, read_only=True)) as database:
            filled = (
                database.select(table, f"SELECT 1 FROM {table} LIMIT 1") for table in schema.PLUGIN_TABLES
            )
            return "reclaw_meta" in database.tables() and not any(filled)
    except StoreError:
        return False
