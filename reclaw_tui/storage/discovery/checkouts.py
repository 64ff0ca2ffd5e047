"""Which git checkout, and so which project, a folder belongs to."""

import os
import re
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage.disk import files


def git_root(folder: Path) -> Path | None:
    """Of its own checkout, which may be a worktree. It is asked of every project at each start."""
    place = str(folder).rstrip("/")
    while not os.access(f"{place}/.git", os.F_OK):
        if not place:
            return None
        place = place.rpartition("/")[0]
    return Path(place or "/")


def project_at(folder: Path) -> str:
    """What agents that work anywhere in it share: its main checkout, if it has one below the home folder."""
    if (root := git_root(folder)) is None or root in (Path.home(), Path(folder.anchor)):
        return os.path.realpath(folder)
    with suppress(Unreadable):
        link = files.read(root / ".git", largest=4096) if (root / ".git").is_file() else b""
        if main := re.fullmatch(rb"gitdir: ([^\0]+)/\.git/worktrees/[^/]+", (link or b"").strip()):
            return os.path.realpath(root / os.fsdecode(main[1]))
    return os.path.realpath(root)


def down_to(folder: Path, top: Path | None) -> list[Path]:
    """Every folder from the top to that one. Without a top, that one alone."""
    return [one for one in (*reversed(folder.parents), folder) if one.is_relative_to(top or folder)]
