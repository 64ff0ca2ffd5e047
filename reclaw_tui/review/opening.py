"""Opening the stores of one host with their history."""

import os
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from reclaw_tui.review.upgrade.start import copy_history, must_borrow
from reclaw_tui.storage.discovery.places import HISTORY, Place, Places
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
    """The memory of an agent whose home is gone waits as removed, until that is kept."""
    places = stores.places
    looked = {look.path for look in Folders(stores.history).looks()} if places.absent else set()
    gone = {
        name: Place(home, "where it was last seen")
        for name, home in places.absent.items()
        if looked
        and real(home) in looked
        and not os.path.lexists(home)
        and any(file.reviewed or file.seen for file in stores.files.under(home).values())
    }
    absent = {name: home for name, home in places.absent.items() if name not in gone}
    return replace(places, agents={**places.agents, **gone}, absent=absent) if gone else places
