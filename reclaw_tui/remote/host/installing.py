"""The host's side of an install. The copy in use is not touched until the new one has been seen to run."""

import json
import platform
from typing import Any

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.remote.host import machine
from reclaw_tui.remote.host.channel import answer, receive
from reclaw_tui.remote.host.folder import Folder
from reclaw_tui.remote.host.links import Links
from reclaw_tui.remote.host.release import Release

# A link that died without a word must not keep the folder locked.
_SILENCE_SECONDS = 120
# `doctor` does not.
_LOAD_CONSOLE = """import pkgutil, reclaw_tui.ui as ui
for module in pkgutil.walk_packages(ui.__path__, "reclaw_tui.ui."): __import__(module.name)
print("true")"""


def install(folder: Folder, links: Links, request: dict[str, Any]) -> dict[str, Any]:
    machine.check_python()
    folder.check_usable()
    before = current.facts() if (current := folder.current()) else {}
    answer({"machine": machine.describe(), "extras": before.get("extras", [])})
    parcel = json.loads(receive())
    with folder.claimed():
        # Now and not afterwards: a hook may be starting from the old copy at the moment of the switch.
        folder.prune()
        previous, release = folder.current(), folder.new_release()
        try:
            for _ in range(parcel["wheels"]):
                answer(None)
                release.unpack(receive(_SILENCE_SECONDS), previous)
            release.finish(parcel["version"], parcel["extras"], machine.python_path())
            if not previous:
                # There is nothing to protect, and a plugin may be waiting for this path.
                folder.switch_to(release)
            doctor = _verify(release, request["flags"])
        except BaseException:
            (release if previous else folder).remove()
            raise
        folder.switch_to(release)
    return {
        "previous_version": before.get("version"),
        "folder": str(folder.root),
        "launcher": str(folder.launcher),
        "python": machine.python_path(),
        "python_version": platform.python_version(),
        "doctor": doctor,
        **_expose(folder, links, request["link"]),
    }


def _verify(release: Release, flags: list[str]) -> Any:
    try:
        release.run_code(_LOAD_CONSOLE)
        return release.run_command(*flags, "--read-only", "doctor", "--json")
    except ReclawError as error:
        raise ReclawError(f"The new copy does not run, so nothing was changed: {error}") from None


def _expose(folder: Folder, links: Links, wanted: bool) -> dict[str, Any]:
    link, notes = next(iter(links.to(folder)), None), []
    if (earlier := links.folder()) and earlier != folder.root:
        notes.append(f"The copy in {earlier} stays, until you uninstall with that --folder.")
    try:
        link = links.make(folder) if wanted else link
    except OSError as error:
        notes.append(f"Made no link at {error.filename2 or error.filename}: {str(error.strerror).lower()}.")
    found = links.command()
    on_path = found is not None and found.samefile(folder.launcher)
    if found and not on_path:
        notes.append(f"Plain `reclaw` runs another copy there, {found}.")
    elif wanted and not found:
        notes.append("Plain `reclaw` is not on the PATH that ssh gives a command there.")
    return {"link": link and str(link), "on_path": on_path, "notes": notes}
