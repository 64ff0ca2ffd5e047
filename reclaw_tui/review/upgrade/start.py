"""Whether a start finds anything of an earlier format, and what is then done. Finding none is quick."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext, suppress
from pathlib import Path

from reclaw_tui.model.errors import StoreError
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.listings import FirstLooks
from reclaw_tui.storage.discovery.owner import other_owner
from reclaw_tui.storage.discovery.places import PARTS, STORE, data_folder, data_folders, exists, key_of
from reclaw_tui.storage.history.database import ENTRIES, FORMER
from reclaw_tui.storage.history.folders import Folders
from reclaw_tui.storage.history.known_store import KnownStore
from reclaw_tui.storage.merging.tables import merged_mark
from reclaw_tui.storage.sqlite.database import Database, set_meta
from reclaw_tui.storage.stores import Stores

_SWEPT = "own stores upgraded"


def is_former(database: Database) -> bool:
    with suppress(StoreError):
        return ENTRIES in database.tables()
    return False


def must_borrow(stores: Stores) -> bool:
    """Whether there is something to upgrade that this run may not change. It then works on a copy."""
    path, places = stores.database.path, stores.places
    if not is_former(stores.database):
        return stores.history.read_only and bool(
            stores.history.select(FORMER, f"SELECT 1 FROM {FORMER} LIMIT 1")
        )
    # The log must not leave its owner for the history of another operator.
    is_foreign = other_owner(places) is not None and places.history.parent == data_folder()
    return (
        stores.history.read_only
        or is_foreign
        or not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK))
    )


def copy_history(history: Path, to: Path) -> None:
    if exists(history):
        uri = f"{history.as_uri()}?mode=ro"
        with (
            suppress(sqlite3.Error),
            closing(sqlite3.connect(uri, uri=True)) as old,
            closing(sqlite3.connect(to)) as new,
        ):
            old.backup(new)


def _others(stores: Stores) -> Iterator[Path]:
    """Our own stores hold histories of files too, which a scrub must reach."""
    if stores.history.meta(_SWEPT) is None and not stores.database.read_only:
        name = PARTS["database"][1]
        for folder in (stores.history.path.parent, *data_folders()[1:]):
            with suppress(OSError):
                yield from (*folder.glob(f"{STORE}/{name}"), *folder.glob(f"stores/*/{name}"))


def upgrade(stores: Stores, documents: Iterable[DocumentStore]) -> list[str]:
    """Returns what the operator should be told. Raises StoreError."""
    if stores.history.read_only:
        return []
    merging = [old.database.path for old in stores.places.former]
    paths = {key_of(path): path for path in (*merging, stores.database.path, *_others(stores))}
    notices, own = [], {stores.known.number}
    for path in paths.values():
        with closing(Database(path, read_only=stores.database.read_only)) as database:
            if is_former(database):
                notices += _move_in(stores, database, is_merging=path in merging)
            own.add(
                KnownStore(database, stores.history).number if path in (*merging, stores.database.path) else 0
            )
    if notices and stores.history.meta(_SWEPT) is None:
        with stores.history.transaction() as db:
            set_meta(db, _SWEPT, "yes")
    if stores.history.select(FORMER, f"SELECT 1 FROM {FORMER} LIMIT 1"):
        for store in documents:
            _convert(stores, store, own)
    return [] if stores.database.read_only else notices


def _move_in(stores: Stores, database: Database, is_merging: bool) -> list[str]:
    from reclaw_tui.review.upgrade.moving_in import MovingIn, first_decision

    with stores.history.exclusive(), nullcontext() if database.read_only else database.exclusive():
        if not is_former(database):
            return []
        if (
            is_merging
            and not database.read_only
            and first_decision(database) == first_decision(stores.database) != []
        ):
            with database.transaction():
                mark = merged_mark(database)
            with stores.database.transaction() as db:
                set_meta(db, mark, "yes")
        MovingIn(database, stores.history).run()
    return [f"The log of {database.path} is now in {stores.history.path}. Back that up from now on too."]


def _of_instructions(store: DocumentStore) -> tuple[str, ...]:
    """A project's AGENTS.md had a store of its own, and so had the other files of Codex and of Gemini."""
    name = key_of(store.root)
    return (f"instructions/{name}", f"{store.name}/{key_of(store.home)}/{name}") * store.is_found


def _convert(stores: Stores, store: DocumentStore, own: set[int]) -> None:
    """An OpenClaw agent's name tells its workspace only beside the store that it was used with."""
    keys = [
        store.key,
        *(_of_instructions(store) if store.instructs else (f"notes/{agent}" for agent in store.agents)),
        *[f"workspace/{key_of(store.root)}"] * bool(store.agents and not store.instructs),
    ]
    sql = f"SELECT DISTINCT store FROM {FORMER} WHERE folder = ?"
    for key in dict.fromkeys(keys):
        for (origin,) in stores.history.select(FORMER, sql, [key]):
            if origin in own or not key.startswith("notes/"):
                _convert_one(stores, store, key, origin)


def _is_inside(path: str) -> bool:
    return not (path.startswith("/") or "\0" in path or ".." in path.split("/"))


def _convert_one(stores: Stores, store: DocumentStore, key: str, origin: int) -> None:
    from reclaw_tui.review.upgrade.converting import Converting

    where = f"FROM {FORMER} WHERE folder = ? AND store = ?"
    with stores.history.exclusive(), stores.history.transaction() as db:
        data = {
            path: json.loads(stored)
            for path, stored in db.execute(f"SELECT path, data {where}", [key, origin])
        }
        was_looked_at = data.pop("", None) is not None
        Converting(
            db, stores.files, store, key, {path: data[path] for path in data if _is_inside(path)}
        ).run()
        db.execute(f"DELETE {where}", [key, origin])
        if was_looked_at:
            # Far more instructions are watched now. Those that were not get their first look.
            looks = FirstLooks(Folders(stores.history)).new_looks([store])
            Folders.add_in(db, [look for look in looks if not look.kind.endswith("instructions")])
