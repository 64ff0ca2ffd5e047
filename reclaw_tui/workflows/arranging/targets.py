"""The files that an entry can be put in, and which agents are then given it."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import File
from reclaw_tui.model.loading import NEVER, ON_DEMAND
from reclaw_tui.review.abilities import Loading, Recalling
from reclaw_tui.review.arranging import places
from reclaw_tui.review.arranging.cargo import file_name
from reclaw_tui.review.arranging.places import Target
from reclaw_tui.review.backend import Backend
from reclaw_tui.storage.discovery.places import expand, is_path
from reclaw_tui.text.phrases import abbreviated, listed
from reclaw_tui.workflows.past.choosing import files_named


class Choice(NamedTuple):
    label: str
    remark: str
    targets: tuple[Target, ...]


def file_at(backend: Backend, typed: str) -> File:
    """It need not exist yet, but its agent must look for it. A folder of memory stands for its index."""
    stores = backend.queues.entries.document_stores.values()
    path = Path(os.path.abspath(expand(typed, Path.home()))) if typed and is_path(typed) else Path("/")  # noqa: PTH100
    for store in sorted(stores, key=lambda store: -len(store.root.parts)):
        for own, root in (
            (path, store.root),
            (Path(os.path.realpath(path)), Path(os.path.realpath(store.root))),
        ):
            name = own.relative_to(root).as_posix() if own.is_relative_to(root) else ""
            name = store.loaded[0] if name == "." and store.loaded else name
            if name and store.would_list(name):
                return store.key, name
    if (
        os.path.lexists(path)
        or "/" in typed.removeprefix("memory/")
        or len(found := files_named(backend, [typed])) > 1
    ):
        raise Refused(f"{typed} is no file that an agent here keeps memory or instructions in.")
    return found[0]


def common_files(backend: Backend) -> list[File]:
    return [
        (store.key, path) for source in backend.context.able(Loading) for store, path in source.common_files()
    ]


def lasting(backend: Backend, target: Target) -> tuple[Target, str]:
    """Or another of that agent's, with what to say of that."""
    stores = backend.queues.entries.document_stores
    if not (store := stores[target.file[0]]).is_rewritten:
        return target, ""
    file = next(one for one in common_files(backend) if stores[one[0]].name == store.name)
    return Target(
        file, target.heading
    ), f"{store.owner} rewrites {target.file[1]}, so it would not last there."


def name_of(backend: Backend, file: File) -> str:
    return abbreviated(backend.queues.entries.document_stores[file[0]].root / file[1])


def reach_of(backend: Backend, file: File) -> str:
    """As a clause."""
    store = backend.queues.entries.document_stores[file[0]]
    load, document = (
        store.load_of(store.front_of(file[1])),
        store.document(file[1]) or store.absent(file[1]),
    )
    if load and load.when == NEVER:
        return f"no agent is given it, since {load.why}"
    if store.subagent and document.loaded and not document.is_one_entry:
        return f"the subagent {store.subagent} is given it in every prompt"
    if not document.loaded or document.is_one_entry or (load and load.when == ON_DEMAND):
        return f"{store.owner} reads it on demand"
    return f"{store.owner} is given it in every prompt"


def who_gets_records(backend: Backend) -> list[str]:
    return [name for source in backend.context.able(Recalling) for name in source.recipients()]


def reach_of_records(backend: Backend) -> str:
    if names := who_gets_records(backend):
        return f"Once it is accepted, {listed(names)} will recall it."
    return "No agent is given it, unless one asks reclaw over MCP."


def common_choices(backend: Backend, but: str = "") -> Iterator[Choice]:
    """Each agent's own file for every project, after one row for them all."""
    stores = backend.queues.entries.document_stores
    files = [file for file in common_files(backend) if stores[file[0]].name != but]
    if files[1:]:
        owners = listed(stores[folder].owner for folder, _ in files)
        yield Choice(f"Every {'other ' * bool(but)}agent", owners, tuple(map(Target, files)))
    yield from (_of_file(backend, file) for file in files)


def _of_file(backend: Backend, file: File) -> Choice:
    owner = backend.queues.entries.document_stores[file[0]].owner
    return Choice(f"{owner}: {file[1]}", "", (Target(file),))


def headings_in(backend: Backend, file: File) -> Iterator[Choice]:
    text = backend.queues.entries.tracked(*file).current
    for place in (place for place in places.headings_of(text) if place != places.title_of(text)):
        entry = text.entries[place]
        yield Choice(
            f"{'#' * places.level_of(entry)} {entry.text}", file[1], (Target(file, text.ids[place]),)
        )


def choices_near(backend: Backend, file: File, copies: bool) -> list[Choice]:
    """A move most often stays in its file, and a copy most often goes to another agent."""
    stores = backend.queues.entries.document_stores
    own, home = stores[file[0]], (file[0], stores[file[0]].front_of(file[1]))
    sql = "SELECT folder, path, in_prompt FROM documents WHERE size > 0 AND NOT one_entry"
    rows = [row for row in backend.cache.run(sql) if row[0] in stores and not stores[row[0]].is_rewritten]
    rows.sort(key=lambda row: (not row[2], stores[row[0]].owner != own.owner, row[:2]))
    common = [one for one in common_choices(backend, own.name * copies) if copies or not one.targets[1:]]
    files = [*common, *(_of_file(backend, (folder, path)) for folder, path, _ in rows)]
    headings = list(headings_in(backend, home))
    found = [*files, *headings] if copies else [*headings, *files]
    return list({one.targets: one for one in found if one.targets != (Target(home),)}.values())


def new_choices(backend: Backend, file: File, typed: str) -> Iterator[Choice]:
    """A heading or a file of that name."""
    store = backend.queues.entries.document_stores[file[0]]
    home = (file[0], store.front_of(file[1]))
    if not store.separator:
        yield Choice(f"New heading: {typed}", home[1], (Target(home, typed),))
    if (new := store.new_file(file_name(typed.removesuffix(".md")), "")) and not store.instructs:
        yield Choice(f"New file: {new.path}", store.owner, (Target((store.key, new.path)),))
