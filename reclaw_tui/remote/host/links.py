"""The link that makes `reclaw` a command, with no change to the user's shell files."""

import os
import shutil
from pathlib import Path

from reclaw_tui.remote.host.folder import LAUNCHER, Folder

OWN_FOLDERS = ("~/.local/bin", "~/bin")
SHARED_FOLDER = "/usr/local/bin"


class Links:
    def __init__(self, search_path: str) -> None:
        self._search_path = search_path
        searched = [Path(entry).expanduser() for entry in search_path.split(os.pathsep)]
        own = [Path(folder).expanduser() for folder in OWN_FOLDERS]
        found = [folder for folder in (*own, Path(SHARED_FOLDER)) if folder in searched]
        usable = [folder for folder in found if os.access(folder, os.W_OK) or folder in own]
        # The best place comes first.
        self._places = [folder / "reclaw" for folder in dict.fromkeys((*usable, *own))]

    def folder(self) -> Path | None:
        """Where this user has installed before."""
        return next((folder.root for folder in map(_folder_behind, self._places) if folder), None)

    def to(self, folder: Folder) -> list[Path]:
        return [link for link in self._places if link.is_symlink() and link.readlink() == folder.launcher]

    def make(self, folder: Folder) -> Path:
        """It takes the name from a dead link or an earlier install. From anything else, it raises OSError."""
        link = self._places[0]
        if link not in self.to(folder):
            if link.is_symlink() and (_folder_behind(link) or not link.exists()):
                link.unlink()
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(folder.launcher)
        return link

    def command(self) -> Path | None:
        """What `ssh HOST reclaw` would run."""
        found = shutil.which("reclaw", path=self._search_path)
        return Path(found) if found else None


def _folder_behind(link: Path) -> Folder | None:
    if not link.is_symlink() or link.lstat().st_uid != os.geteuid() or not link.readlink().match(LAUNCHER):
        return None
    folder = Folder(link.readlink().parent.parent)
    return folder if folder.is_ours() else None
