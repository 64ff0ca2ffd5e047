"""Opening the stores of one host with their history."""

import os
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from reclaw_tui.review.upgrade.start import copy_history, must_borrow
from reclaw_tui.storage.discovery.openclaw_home import state_dir_of
from reclaw_tui.storage.discovery.places import HISTORY, LAST_SEEN, Place, Places
from reclaw_tui.storage.history.folders import Folders, real
from reclaw_tui.storage.stores import Stores


def open_stores(places: Places, read_only: bool) -> tuple[Stores, TemporaryDirectory[str] | None]:
    """With the folder of a history that lasts only for this run, if an upgrade is due and cannot be made."""
    stores, scratch = Stores(places, read_only=read_only), None
    if must_borrow(stores):
        stores.close()
        scratch = TemporaryDirectory(prefix="reclaw-")
        copy_history(places.history, copy := Path(scratch.name, HISTORY))
        stores = Stores(replace(places, history=copy), read_only=True)
        stores.history.read_only = False
    stores.places = _with_deleted_agents(stores)
    return stores, scratch


def _with_deleted_agents(stores: Stores) -> Places:
    """What was seen of an agent whose home is not there stays in sight, and its removal waits."""
    places = stores.places
    looks = Folders(stores.history).looks() if places.absent else []

    def has_files(folder: Path) -> bool:
        return any(file.reviewed or file.seen for file in stores.files.under(folder).values())

    def was_seen(name: str, home: Path) -> bool:
        folders = {look.path for look in looks if look.source == name}
        return real(home) in folders and any(has_files(Path(os.fsdecode(one))) for one in folders)

    state = state_dir_of(Path.home()).path
    if places.usual and not places.state_dir and not os.path.lexists(state) and has_files(state):
        places = replace(places, state_dir=Place(state, LAST_SEEN))
    gone = {
        name: Place(home, LAST_SEEN)
        for name, home in places.absent.items()
        if was_seen(name, home) and not os.path.lexists(home)
    }
    absent = {name: home for name, home in places.absent.items() if name not in gone}
    return replace(places, agents={**places.agents, **gone}, absent=absent)
