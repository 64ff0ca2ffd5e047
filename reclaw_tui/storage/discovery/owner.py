"""Whose memory a run is about. Its history is kept in that user's data folder."""

import os
import pwd
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reclaw_tui.storage.discovery.places import HISTORY, Places, data_folder


def _owners(paths: Iterable[Path]) -> list[int]:
    found = []
    for path in paths:
        with suppress(OSError):
            found.append(path.stat().st_uid)
    return list(dict.fromkeys(found))


def other_owner(places: Places) -> pwd.struct_passwd | None:
    """The user whose memory it is, if that is someone else, who has a home."""
    state = [places.state_dir.path] if places.state_dir else []
    named = _owners((*state, places.database.path.parent, places.memory.path, *places.workspaces))
    owners = named or _owners(place.path for place in places.agents.values())[:1]
    if len(owners) == 1 and owners[0] not in (0, os.geteuid()):
        with suppress(KeyError):
            if _owners([Path((user := pwd.getpwuid(owners[0])).pw_dir)]) == owners:
                return user
    return None


def with_history(places: Places) -> Places:
    """Another user's history takes in nobody else's memory."""
    if (user := other_owner(places)) is None:
        return places
    history = data_folder(Path(user.pw_dir)) / HISTORY
    if os.geteuid() and not os.access(history, os.R_OK | os.W_OK):
        return places
    foreign = {
        name: one for name, one in places.agents.items() if _owners([one.path]) not in ([], [user.pw_uid])
    }
    said = (
        f"{one.path} is not read with {user.pw_name}'s memory, as it is another user's."
        for one in foreign.values()
    )
    agents = {name: one for name, one in places.agents.items() if name not in foreign}
    return replace(places, history=history, agents=agents, warnings=(*places.warnings, *said))
