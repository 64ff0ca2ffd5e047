"""Keeping a host's memory in sight when discovery leads to another store than before."""

import shlex
from pathlib import Path

from reclaw_tui.model.errors import Refused, StoreError
from reclaw_tui.storage.discovery.places import MERGED, Places, exists, key_of
from reclaw_tui.storage.discovery.used import note_use, used_by
from reclaw_tui.storage.stores import Stores


def gather(stores: Stores) -> list[str]:
    """Merge the host's former stores into the one in use. Returns what the operator should be told."""
    places, read_only = stores.places, stores.database.read_only
    notices = unmerged(places) if read_only else [_merged(stores, old) for old in _waiting(places)]
    if places.usual and places.database.path not in used_by(places):
        notices += out_of_sight(places)
        if not read_only:
            note_use(places)
    return list(filter(None, notices))


def _waiting(places: Places) -> list[Places]:
    if not places.former:
        return []
    from reclaw_tui.storage.merging.folders import is_waiting

    return [old for old in places.former if is_waiting(old, places)]


def _folder(old: Places, places: Places) -> Path:
    return old.memory.path if old.database.path == places.database.path else old.database.path.parent


def _merged(stores: Stores, old: Places) -> str:
    from reclaw_tui.storage.merging.folders import merge

    source, target = _folder(old, stores.places), _folder(stores.places, old)
    try:
        result = merge(old, stores)
    except (StoreError, Refused) as error:
        return f"This host has a second store in {source}, which could not be merged into {target}. {error}"
    if result is None:
        return ""
    kept = f" A backup is in {result.backup}." if exists(result.backup) else ""
    if result.was_copy:
        return f"{target} began as a copy of {source}, so only the files that it lacked were taken.{kept}"
    return f"This host had a second store in {source}. It is now merged into {target}.{kept}"


def unmerged(places: Places) -> list[str]:
    return [
        f"What {_folder(old, places)} holds is out of sight until it is merged into {_folder(places, old)}, "
        "which a run that may write to both does."
        for old in _waiting(places)
    ]


def out_of_sight(places: Places) -> list[str]:
    """Of the stores that may be another agent's by now, and so are left alone."""
    if not places.usual:
        return []
    known = {key_of(one.database.path) for one in (places, *places.former)}
    return [
        f"The store in use is {places.database.path} ({places.database.why}). The memory and log in {path} "
        f"are not shown; read or export them with `reclaw --store {shlex.quote(str(path.parent))}`."
        for path in dict.fromkeys((*used_by(places), *places.others))
        if exists(path) and key_of(path) not in known and not exists(path.parent / MERGED)
    ]
