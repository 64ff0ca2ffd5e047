"""The databases that a host has used, so that a change of store can be told of."""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage.discovery.places import APP, Places, exists, key_of
from reclaw_tui.storage.disk import files


def _list_of(places: Places) -> Path:
    host = places.state_dir.path if places.state_dir else places.home
    return platformdirs.user_state_path(APP) / "stores" / key_of(host)


def used_by(places: Places) -> list[Path]:
    try:
        listed = files.read(_list_of(places)) or b""
    except Unreadable:
        return []
    return [Path(os.fsdecode(path)) for path in listed.split(b"\0") if path]


def note_use(places: Places) -> None:
    database = places.database.path
    if exists(database) and database not in used_by(places):
        # It serves only a warning, and must not stand in the way of the work.
        with suppress(OSError):
            files.append(_list_of(places), os.fsencode(database) + b"\0")
