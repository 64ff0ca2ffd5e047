"""Moving a former store into the one in use. Nothing is removed until everything has been copied, so a
merge that was cut short is simply run again.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.model.errors import StoreError, Unreadable
from reclaw_tui.storage.discovery.own_stores import folder_for
from reclaw_tui.storage.discovery.places import MERGED, Places, exists, key_of
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.json_files import parse_object
from reclaw_tui.storage.history.known_store import KnownStore
from reclaw_tui.storage.merging.tables import is_copy, merge_tables, merged_mark
from reclaw_tui.storage.sqlite.database import Database
from reclaw_tui.storage.stores import Stores
from reclaw_tui.storage.unsaved import unsaved_folder_of


class Merged(NamedTuple):
    # Holds the former database, and the version that was not kept of each file that both stores had.
    backup: Path
    was_copy: bool


def is_waiting(old: Places, new: Places) -> bool:
    marked = not same_database(old, new) and exists(old.database.path.parent / MERGED)
    return not marked and any(exists(part) for part, _ in _parts(old, new))


def same_database(old: Places, new: Places) -> bool:
    """A link or the plugin's config may lead to it by another name."""
    return key_of(old.database.path) == key_of(new.database.path)


def merge(old: Places, stores: Stores) -> Merged | None:
    """None if another process has just done it."""
    new, folder = stores.places, old.database.path.parent
    # `scrub` searches this folder.
    backup = new.database.path.parent / "legacy" / f"merged-{os.urandom(4).hex()}"
    # --memory-dir goes on using this one.
    stays = not same_database(old, new) and folder == folder_for(old.memory.path)
    with ExitStack() as held:
        source = held.enter_context(closing(Database(old.database.path)))
        held.enter_context(stores.exclusive())
        held.enter_context(stores.database.exclusive())
        if not is_waiting(old, new):
            return None
        if key_of(folder) != key_of(new.database.path.parent):
            held.enter_context(source.exclusive())
        has_database = not same_database(old, new) and bool(source.tables())
        was_copy = has_database and is_copy(source, stores.database)
        try:
            copied = [
                _copy(path, target, _rival(stores, target), backup / name)
                for path, target, name in _files(old, new)
            ]
            if has_database and not stores.database.meta(merged_mark(source)):
                stores.known.take_over(KnownStore(source, stores.history))
            if has_database and not was_copy:
                merge_tables(source, stores.database)
            source.close()
            if stays:
                files.write_atomically(folder / MERGED, os.fsencode(new.database.path) + b"\n")
            else:
                _remove(old, new, copied, backup)
        except OSError as error:
            raise StoreError(f"Cannot move {error.filename or folder}: {files.cause_of(error)}.") from None
        finally:
            # Opening it again has the indexes take in the new rows.
            stores.database.close()
    return Merged(backup, was_copy)


def _parts(old: Places, new: Places) -> list[tuple[Path, Path]]:
    """Each part that is somewhere else now, with its new place."""
    pairs = [(old.stores[name].path, new.stores[name].path) for name in old.stores]
    pairs += [(old.lessons.path, new.lessons.path), (unsaved_folder_of(old), unsaved_folder_of(new))]
    return [(part, target) for part, target in pairs if key_of(part) != key_of(target)]


def _files(old: Places, new: Places) -> Iterator[tuple[Path, Path, Path]]:
    """Each with its new place, and its name in the backup."""
    for part, target in _parts(old, new):
        if part != old.database.path:
            for path in _within(part):
                yield path, target / path.relative_to(part), path.relative_to(part.parent)


def _within(part: Path) -> list[Path]:
    if not part.is_dir():
        return [part] if exists(part) else []
    return [path for path in sorted(part.rglob("*")) if path.is_symlink() or not path.is_dir()]


def _read(path: Path) -> bytes | None:
    try:
        return files.read(path, largest=sys.maxsize)
    except Unreadable as error:
        raise StoreError(f"Cannot read {path}: {error}. Mend it, or move it away.") from None


def _rival(stores: Stores, target: Path) -> Path:
    """The file that holds the same item. A dismissed draft has another name."""
    drafts = stores.drafts
    return drafts.locate(drafts.listed_as(target.name)) if target.parent == drafts.root else target


def _copy(path: Path, target: Path, rival: Path, spare: Path) -> Path:
    content, there = _read(path), _read(rival)
    if content is None or content == there:
        return path
    # Both stores may have drafted the same words, and one decided on them.
    wins = there is None or (_status(there) == "pending" and _status(content) not in ("pending", None))
    if there is not None:
        files.write_atomically(spare, there if wins else content)
    if wins:
        if rival != target:
            rival.unlink(missing_ok=True)
        files.write_atomically(target, content)
    return path


def _status(content: bytes) -> object:
    try:
        return parse_object(content).get("status")
    except Unreadable:
        return None


def _remove(old: Places, new: Places, copied: list[Path], backup: Path) -> None:
    suffixes = ("", "-wal", "-shm") if not same_database(old, new) else ()
    database = [Path(f"{old.database.path}{suffix}") for suffix in suffixes]
    for path in database[:2]:
        if content := _read(path):
            files.write_atomically(backup / path.name, content)
    for path in (*copied, *database):
        path.unlink(missing_ok=True)
    for part, _ in _parts(old, new):
        for folder, _, _ in os.walk(part, topdown=False):
            with suppress(OSError):
                Path(folder).rmdir()
