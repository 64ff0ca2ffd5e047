"""Following `@path` as an agent does. Only Markdown and plain text are ever read."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.model import limits
from reclaw_tui.model.loading import NEVER, Load
from reclaw_tui.sources.markdown.loading.disk import Disk
from reclaw_tui.storage.discovery.places import is_path
from reclaw_tui.text.phrases import abbreviated

_CODE = re.compile(r"(?ms)^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)|`[^`\n]*`")
_COMMENT = re.compile(r"(?s)<!--.*?-->")
_IMPORT = re.compile(r"(?<!\S)@((?:[\w./~-])(?:[^\s\\]|\\ )*)")
_READ = (".md", ".txt")


class Importing(NamedTuple):
    # How many imports may lie between a file that the agent finds and the last that it loads.
    depth: int
    # From the importing file and the imported: why the agent does not load it, if so.
    obstacle: Callable[[Path, Path], str]
    # Whether `~/` and `#section` are understood, and comments are passed over.
    is_lenient: bool = False


def _is_meant_for_a_file(name: str) -> bool:
    """Unlike a person's handle, or a package's name."""
    return name.startswith(("./", "../", "~/")) or name.rstrip(".,;:)").endswith(_READ)


def _unfit(path: Path) -> str:
    if not path.is_file():
        return "it is not a regular file"
    return f"it is {limits.too_large(limits.LARGEST_AGENT_NOTES)}" * (
        path.stat().st_size > limits.LARGEST_AGENT_NOTES
    )


def with_imports(
    disk: Disk, load: Load, rules: Importing, seen: set[str], way: tuple[str, ...] = ()
) -> Iterator[Load]:
    """That file, and then what it imports. One that is among those `seen` is loaded only once."""
    if (real := os.path.realpath(load.path)) in seen:
        if real in way:
            yield load._replace(when=NEVER, why=f"it is {load.why} in a loop, and is loaded once", root=None)
        return
    seen.update([real] * (load.when != NEVER))
    text = "" if load.when == NEVER or load.is_unread else _CODE.sub(" ", disk.text(load.path))
    broken, imported = [], []
    for written in _IMPORT.findall(_COMMENT.sub(" ", text) if rules.is_lenient else text):
        name = written.partition("#")[0].replace("\\ ", " ") if rules.is_lenient else written
        base = Path.home() if rules.is_lenient and name.startswith("~/") else Path(real).parent
        path = (
            Path(os.path.normpath(base / name.removeprefix("~/" * rules.is_lenient)))
            if is_path(name)
            else None
        )
        if path and (found := _imported(disk, load, path, rules, len(way))):
            imported.append(found)
        elif _is_meant_for_a_file(name):
            broken.append(written)
    yield load._replace(broken=tuple(broken))
    for one in imported:
        yield from with_imports(disk, one, rules, seen, (*way, real))


def _imported(disk: Disk, by: Load, path: Path, rules: Importing, depth: int) -> Load | None:
    is_inside = by.root is not None and by.root != Path.home() and path.is_relative_to(by.root)
    is_read = path.suffix in _READ
    root = (by.root if is_inside else path.parent) if is_read else None
    load = by._replace(
        path=path, why=f"imported by {abbreviated(by.path)}", root=root, is_indirect=True, is_import=True
    )
    if not disk.found(load := load._replace(is_unread=not is_read, is_managed=by.is_managed and is_inside)):
        return None
    if unfit := _unfit(path):
        return load._replace(when=NEVER, why=f"it is {load.why}, but {unfit}", is_unread=True)
    too_deep = f"imports nest only {rules.depth} deep" * (depth >= rules.depth)
    why_not = too_deep or rules.obstacle(by.path, path)
    return load._replace(when=NEVER, why=f"it is {load.why}, but {why_not}") if why_not else load
