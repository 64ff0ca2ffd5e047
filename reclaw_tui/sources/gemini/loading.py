"""What Gemini CLI loads in a folder."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from reclaw_tui.model.loading import ALWAYS, NEVER, ON_DEMAND, Load, Session
from reclaw_tui.sources.markdown.loading.disk import Disk
from reclaw_tui.sources.markdown.loading.imports import Importing, with_imports
from reclaw_tui.storage.discovery.checkouts import down_to, git_root
from reclaw_tui.storage.discovery.openclaw_config import lookup, parse_json5
from reclaw_tui.storage.discovery.places import is_path

OWN, INDEX = "GEMINI.md", "MEMORY.md"
_DEEPEST_IMPORT = 5


def _obstacle(by: Path, path: Path) -> str:
    return (
        "" if path.is_relative_to(git_root(by.parent) or by.parent) else "it is outside that file's project"
    )


def _is_trusted(disk: Disk, home: Path, folder: Path, settings: dict[str, Any]) -> bool:
    """The nearest rule decides. Without one it asks, and most people agree."""
    if lookup(settings, "security", "folderTrust", "enabled") is False:
        return True
    rules = disk.settings(home / "trustedFolders.json", parse_json5)
    return (
        next((rules[str(one)] for one in (folder, *folder.parents) if str(one) in rules), "")
        != "DO_NOT_TRUST"
    )


def loads(disk: Disk, session: Session, memory: Path | None) -> Iterator[Load]:
    """`memory` is the folder in which it keeps that of the project."""
    home, folder, seen = session.home, session.folder, set[str]()
    settings = disk.settings(home / "settings.json", parse_json5)
    is_trusted = folder is not None and _is_trusted(disk, home, folder, settings)
    own = disk.settings(folder / ".gemini/settings.json", parse_json5) if folder and is_trusted else {}
    named = lookup(own, "context", "fileName") or lookup(settings, "context", "fileName")
    given = (name for name in (named if isinstance(named, list) else [named]) if isinstance(name, str))
    names = dict.fromkeys(
        (*(one for one in given if one.endswith(".md") and "/" not in one and is_path(one)), OWN)
    )

    def file(load: Load) -> Iterator[Load]:
        for found in disk.found(load):
            yield from with_imports(disk, found, Importing(_DEEPEST_IMPORT, _obstacle), seen)

    for name in names:
        yield from file(Load(home / name, ALWAYS, "yours, for every project", home))
    if memory:
        yield from file(Load(memory / INDEX, ALWAYS, "the index of its memory"))
        legacy = Load(memory / OWN, ALWAYS, "its memory, in the older form")
        yield from file(
            legacy._replace(when=NEVER, why=f"{INDEX} takes its place")
            if disk.has(memory / INDEX)
            else legacy
        )
    for path in (home / "extensions" / name / OWN for name in disk.listing(home / "extensions")[1]):
        yield from disk.found(Load(path, ALWAYS, "an extension's"))
    if folder:
        when, why = (
            (ALWAYS, "the project's") if is_trusted else (NEVER, "trustedFolders.json distrusts its folder")
        )
        for root, name in product(down_to(folder, git_root(folder)), names):
            yield from file(Load(root / name, when, why, root)) if root != home else ()
        for path in (path for name in names for path in disk.nested(folder, name)):
            why = f"when a tool touches {path.parent.relative_to(folder)}"
            yield from file(Load(path, ON_DEMAND, why, folder, paths=why, is_indirect=True))
    yield from disk.skills(home / "skills", home)
    yield from disk.skills(Path.home() / ".agents/skills", Path.home() / ".agents")
    for name in (".gemini", ".agents") if folder and folder != Path.home() else ():
        yield from disk.skills(folder / name / "skills", folder) if folder else ()
