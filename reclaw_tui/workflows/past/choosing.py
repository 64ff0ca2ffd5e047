"""From the paths that an operator types to the files that are meant."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import CHANGES, File, Item
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.query import parse_query
from reclaw_tui.storage.discovery.places import expand, is_path
from reclaw_tui.text.phrases import abbreviated, listed


def location_of(backend: Backend, file: File) -> Path:
    return backend.queues.entries.document_stores[file[0]].root / file[1]


def known_files(backend: Backend) -> list[File]:
    """With those that are gone."""
    stores = backend.queues.entries.document_stores
    rows = backend.cache.run("SELECT folder, path FROM documents ORDER BY folder, path")
    return [(folder, path) for folder, path in rows if folder in stores]


def _is_in(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")


def files_named(backend: Backend, typed: Sequence[str]) -> list[File]:
    """Each is a file or a folder: from here, or else within the one agent's memory that has it."""
    known, found = known_files(backend), []
    paths = (
        {file: (str(path := location_of(backend, file)), os.path.realpath(path)) for file in known}
        if typed
        else {}
    )
    for name in typed:
        real = os.path.realpath(expand(name, Path.home())) if name and is_path(name) else "\0"
        named = [file for file in known if any(_is_in(path, real) for path in paths[file])]
        if not named:
            named = [file for file in known if _is_in(file[1], os.path.normpath(name))]
            roots = list(
                dict.fromkeys(abbreviated(location_of(backend, (folder, name))) for folder, _ in named)
            )
            if roots[1:]:
                raise Refused(f"{name} could be {listed(roots[:6] + ['others'] * bool(roots[6:]), 'or')}.")
        if not named:
            raise Refused(f"{name} is no file of memory that reclaw knows, and has none in it.")
        found += named
    return list(dict.fromkeys(found)) if typed else known


def changes_of(backend: Backend, files: Iterable[File]) -> list[Item]:
    """All that waits of them, deferred or not."""
    wanted, items = set(files), backend.items(CHANGES, parse_query("status:waiting,deferred"), unfolded=True)
    return [item for item in items if not wanted.isdisjoint(files_of(item))]


def files_of(change: Item) -> list[File]:
    return [*change.files, *((one.folder, one.path) for one in change.partners)]
