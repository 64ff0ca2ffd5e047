"""The host's side of an uninstall. Nothing is removed until the stores can do without us."""

import json
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.remote.host.folder import Folder
from reclaw_tui.remote.host.links import Links

# The copy on the host knows its stores best, and may be of another version: keep this call as it is.
_LEAVE = "from reclaw_tui.remote.leaving import main; main(sys.argv[1])"
_ANYWAY = "To remove reclaw all the same, add --force."
# Long enough for a hook to end.
_WAIT_SECONDS = 2


def uninstall(folder: Folder, links: Links, request: dict[str, Any]) -> dict[str, Any]:
    if not folder.is_ours():
        raise ReclawError(
            f"`reclaw install` has put nothing in {folder.root}. If it is elsewhere, name it with --folder."
        )
    if absent := [path for path in request["paths"].values() if not Path(path).is_dir()]:
        raise ReclawError(f"There is no folder {absent[0]}.")
    with folder.claimed():
        if not request["force"] and not _falls_idle(folder):
            raise ReclawError(f"A console or server still runs from {folder.root}; quit it. {_ANYWAY}")
        left = _leave_stores(folder, request)
        removed = links.to(folder)
        for link in (*removed, folder.launcher):
            link.unlink(missing_ok=True)
        # A hook that started meanwhile would fill the cache again.
        _falls_idle(folder)
        caches = {platformdirs.user_cache_path("reclaw"), *map(Path, left.pop("caches"))}
        emptied = [cache for cache in sorted(caches) if cache.is_dir()]
        for cache in emptied:
            _empty(cache)
        folder.remove()
    for path in (folder.root, *emptied):
        if os.path.lexists(path):
            left["kept"].append({"name": "not ours", "path": str(path)})
            left["notes"].append(f"Removed only reclaw's own files from {path}.")
        else:
            removed.append(path)
    return {"folder": str(folder.root), "removed": list(map(str, removed)), **left}


def _falls_idle(folder: Folder) -> bool:
    deadline = time.monotonic() + _WAIT_SECONDS
    while any(release.is_running() for release in folder.releases()):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def _leave_stores(folder: Folder, request: dict[str, Any]) -> dict[str, list[Any]]:
    left: dict[str, list[Any]] = {"disconnected": [], "kept": [], "caches": [], "notes": []}
    if not (release := folder.current()):
        return left
    for location in ({"paths": request["paths"], "env": {}}, *folder.connections()):
        asked = json.dumps({"paths": location["paths"], "launcher": str(folder.launcher)})
        try:
            report = release.run_code(_LEAVE, asked, location["env"])
        except ReclawError as error:
            report = {
                "problems": [f"The installed copy does not run, so it cannot check the stores ({error})."]
            }
        if report["problems"] and not request["force"]:
            raise ReclawError(" ".join((*report["problems"], _ANYWAY)))
        report["notes"] = report.get("notes", []) + report["problems"]
        for name, entries in left.items():
            entries += [entry for entry in report.get(name, []) if entry not in entries]
    return left


def _empty(cache: Path) -> None:
    """Each store's cache is named by 16 hex digits. The folder may be a link to one that holds more."""
    for inner in cache.glob("[0-9a-f]" * 16):
        shutil.rmtree(inner)
    with suppress(OSError):
        cache.rmdir()
