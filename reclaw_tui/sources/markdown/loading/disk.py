"""The disk, as a description of loading asks about it. What it asked tells when to ask again."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from reclaw_tui.model import limits
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.loading import ON_DEMAND, Load
from reclaw_tui.storage.disk import files
from reclaw_tui.text.decoding import decode
from reclaw_tui.text.lines import lines_in

SKILL = "SKILL.md"
_DEEPEST, _MOST_FOLDERS = 6, 50_000
_NOT_SEARCHED = ("node_modules", "venv", "__pycache__")


def stamp_of(path: Path) -> str:
    """Of what it leads to."""
    try:
        return files.stamp_of(path.stat())
    except (OSError, ValueError):
        return ""


class Shared:
    """What the sessions of one look at the disk have in common, so that it is read once."""

    def __init__(self) -> None:
        self.stamps: dict[Path, str] = {}
        self.read: dict[tuple[object, Path], Any] = {}

    def stamp(self, path: Path) -> str:
        if path not in self.stamps:
            self.stamps[path] = stamp_of(path)
        return self.stamps[path]


class Disk:
    """For one session."""

    def __init__(self, shared: Shared, is_thorough: bool = False) -> None:
        """Only if it `is_thorough` may a project's whole tree be searched."""
        self._shared, self.is_thorough = shared, is_thorough
        self.asked: dict[Path, str] = {}
        # Where a file would be watched, and the folders in which any would be: each with its root.
        self.sought: dict[Path, Path] = {}
        self.trees: dict[Path, Path] = {}
        # By a file of settings that could not be read, why.
        self.unread: dict[Path, str] = {}

    def has(self, path: Path) -> bool:
        self.asked[path] = self._shared.stamp(path)
        return bool(self.asked[path])

    def _once(self, way: object, path: Path, read: Callable[[], Any]) -> Any:
        if (way, path) not in self._shared.read:
            self._shared.read[way, path] = read()
        return self._shared.read[way, path]

    def data(self, path: Path, largest: int = limits.LARGEST_AGENT_NOTES) -> bytes:
        """Empty if it cannot be read. Whoever lists the file says why."""

        def read() -> bytes:
            with suppress(Unreadable):
                return files.read(files.followed(path), largest=largest) or b""
            return b""

        return bytes(self._once("data", path, read)) if self.has(path) else b""

    def text(self, path: Path) -> str:
        return "\n".join(lines_in(self.data(path)))

    def settings(self, path: Path, parse: Callable[[str], object]) -> dict[str, Any]:
        """Without the file, or where `parse` raises Unreadable or ValueError, the defaults hold."""

        def read() -> object:
            try:
                return parse(decode(files.read(path, follow_links=True) or b""))
            except Unreadable as error:
                return error
            except (ValueError, RecursionError):
                # The parser's own message could quote a key.
                return Unreadable("it is not valid")

        found = self._once(parse, path, read) if self.has(path) else {}
        if isinstance(found, Unreadable):
            self.unread[path] = str(found)
        return found if isinstance(found, dict) else {}

    def found(self, load: Load) -> list[Load]:
        """That file, if it is there. If not, its coming is watched for."""
        if load.root:
            self.sought.setdefault(load.path, load.root)
        return [load] if self.has(load.path) and not load.path.is_dir() else []

    def listing(self, folder: Path) -> tuple[list[str], list[str]]:
        """The names of its files and of its folders, but for hidden ones."""

        def read() -> tuple[list[str], list[str]]:
            names: tuple[list[str], list[str]] = [], []
            with suppress(OSError), os.scandir(folder) as entries:
                for entry in sorted(entries, key=lambda entry: entry.name):
                    if not entry.name.startswith(".") and entry.name not in _NOT_SEARCHED:
                        with suppress(OSError):
                            names[entry.is_dir()].append(entry.name)
            return names

        return self._once("listing", folder, read) if self.has(folder) else ([], [])

    def markdown_in(self, folder: Path, root: Path) -> Iterator[Path]:
        """At any depth, and through links to folders."""
        self.trees.setdefault(folder, root)
        seen: set[str] = set()

        def below(folder: Path, depth: int) -> Iterator[Path]:
            names, folders = self.listing(folder)
            if (names or folders) and depth < _DEEPEST and (real := os.path.realpath(folder)) not in seen:
                seen.add(real)
                for name in sorted((*names, *folders)):
                    if name in folders:
                        yield from below(folder / name, depth + 1)
                    elif name.endswith(".md"):
                        yield folder / name

        return below(folder, 0)

    def skills(
        self, folder: Path, root: Path, is_shipped: Callable[[Path], bool] = lambda _: False
    ) -> Iterator[Load]:
        """With the Markdown files beside each SKILL.md. What came with a program is only named."""
        paths = list(self.markdown_in(folder, root))
        skills = {path.parent: is_shipped(path.parent) for path in paths if path.name == SKILL}
        for path in paths:
            if skill := next((one for one in path.parents if one in skills), None):
                why = (
                    "a skill, whose description is in every prompt"
                    if path.name == SKILL
                    else "a skill's file"
                )
                if not skills[skill] or path.name == SKILL:
                    yield Load(path, ON_DEMAND, why, None if skills[skill] else root)

    def nested(self, folder: Path, name: str) -> list[Path]:
        """The files of that name in its subfolders: the first level's, and any that git tracks."""
        if Path.home().is_relative_to(folder):
            return []
        if self.is_thorough:
            paths = []
            for parent, folders, names in islice(os.walk(folder), _MOST_FOLDERS):
                folders[:] = [one for one in folders if one[0] != "." and one not in _NOT_SEARCHED]
                paths += [Path(parent, name)] * (name in names and Path(parent) != folder)
            return sorted(paths)
        near = (folder / one / name for one in self.listing(folder)[1])
        tracked = (folder / path for path in _tracked(self.data(folder / ".git/index", 64 << 20), name))
        return sorted(path for path in {*near, *tracked} if self.has(path))


def _tracked(index: bytes, name: str) -> Iterator[str]:
    """In git's index, a path follows two bytes that give its length."""
    ending, end = f"/{name}\0".encode(), 0
    while (end := index.find(ending, end + 1)) > 0:
        entry = index[index.rfind(b"\0", 0, end) + 1 : end + len(ending) - 1]
        if entry[0] == len(entry) - 1 and b"/." not in b"/" + entry[1:] and entry[1:2] != b"/":
            yield os.fsdecode(entry[1:])
