"""The folder that we install into.

installed-by-reclaw   says that the folder is ours, and is locked during a change
releases/ID/          whole copies
bin/reclaw            a link into the current one; replacing it is the upgrade
connections/          the OpenClaw homes that run this copy
"""

import fcntl
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.remote.host.release import Release

DEFAULT_FOLDER = "~/.local/lib/reclaw"
LAUNCHER = "bin/reclaw"


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.launcher = root / LAUNCHER
        self._marker = root / "installed-by-reclaw"
        self._releases = root / "releases"
        self._connections = root / "connections"
        self._next_launcher = root / "bin/.next"

    @classmethod
    def running(cls) -> "Folder | None":
        """The one that this process was started from, if `reclaw install` made it."""
        parents = Path(__file__).parents
        return folder if len(parents) > 6 and (folder := cls(parents[6])).is_ours() else None

    def is_ours(self) -> bool:
        return os.access(self._marker, os.F_OK)

    def check_usable(self) -> None:
        nearest = next(path for path in (self.root, *self.root.parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise ReclawError(f"{nearest} is not a folder. Choose another with --folder.")
        if not os.access(nearest, os.R_OK | os.W_OK | os.X_OK):
            raise ReclawError(f"You cannot write in {nearest}. Choose another folder with --folder.")
        if nearest == self.root and not self.is_ours() and any(self.root.iterdir()):
            raise ReclawError(
                f"{self.root} holds files that reclaw did not install. Choose a new or empty --folder."
            )

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Make it if need be, and keep other installs out."""
        self.check_usable()
        self.root.mkdir(parents=True, exist_ok=True)
        with self._marker.open("a") as marker:
            try:
                fcntl.flock(marker, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise ReclawError(f"Another install or uninstall is at work in {self.root}.") from None
            yield

    def releases(self) -> list[Release]:
        return [Release(path) for path in self._releases.glob("*")]

    def current(self) -> Release | None:
        if not self.launcher.is_symlink():
            return None
        return Release(self._releases / self.launcher.readlink().parent.name)

    def new_release(self) -> Release:
        return Release(self._releases / os.urandom(4).hex())

    def switch_to(self, release: Release) -> None:
        self.launcher.parent.mkdir(exist_ok=True)
        self._next_launcher.unlink(missing_ok=True)
        self._next_launcher.symlink_to(".." / release.launcher.relative_to(self.root))
        self._next_launcher.replace(self.launcher)

    def prune(self) -> None:
        for release in self.releases():
            if release != self.current() and not release.is_running():
                release.remove()

    def note_connection(self, key: str, location: dict[str, Any]) -> None:
        self._connections.mkdir(exist_ok=True)
        (staged := self._connections / f"{key}.tmp").write_text(json.dumps(location))
        staged.replace(staged.with_suffix(".json"))

    def connections(self) -> list[dict[str, Any]]:
        return [json.loads(path.read_text()) for path in sorted(self._connections.glob("*.json"))]

    def remove(self) -> None:
        """Only what we made. The marker goes last, so that a removal that was cut short can be repeated."""
        for link in (self.launcher, self._next_launcher):
            link.unlink(missing_ok=True)
        for tree in (self._releases, self._connections):
            with suppress(FileNotFoundError):
                shutil.rmtree(tree)
        self._marker.unlink()
        for folder in (self.launcher.parent, self.root):
            with suppress(OSError):
                folder.rmdir()
