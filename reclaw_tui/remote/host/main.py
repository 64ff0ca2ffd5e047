"""Doing the one job that the other end asks for."""

import json
import os
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.remote.host.channel import answer, receive
from reclaw_tui.remote.host.folder import DEFAULT_FOLDER, Folder
from reclaw_tui.remote.host.installing import install
from reclaw_tui.remote.host.links import Links
from reclaw_tui.remote.host.uninstalling import uninstall


def main(search_path: str) -> None:
    """`search_path` is the PATH that `ssh HOST COMMAND` gets, before a wrapper of Python could add to it."""
    with suppress(EOFError, BrokenPipeError):
        # Relative paths hang from here, wherever the login shell has gone.
        with suppress(OSError):
            os.chdir(Path.home())
        answer(None)
        request, links = json.loads(receive()), Links(search_path)
        named = request["folder"] or links.folder() or DEFAULT_FOLDER
        folder = Folder(Path(os.path.normpath(Path.home() / os.path.expanduser(named))))  # noqa: PTH111
        try:
            answer({"install": install, "uninstall": uninstall}[request["job"]](folder, links, request))
        except ReclawError as error:
            answer(str(error), "error")
        except OSError as error:
            cause = (error.strerror or str(error)).lower()
            answer(f"Cannot change {error.filename or folder.root}: {cause}.", "error")
