"""What was turned down, or still waits, and yet is within the agent's reach."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from reclaw_tui.journal.history import History
from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.errors import Refused, StoreError, Unreadable
from reclaw_tui.recall.cache import Cache
from reclaw_tui.sources.remnic.files import presence
from reclaw_tui.sources.remnic.files.layout import tier_of
from reclaw_tui.sources.remnic.files.memory_file import TURNED_DOWN
from reclaw_tui.storage.aside import AsideFolder
from reclaw_tui.storage.stores import Stores
from reclaw_tui.storage.totalreclaw.drafts import DISMISSED, Drafts


def paths_with(cache: Cache, folder: str, *statuses: str) -> list[str]:
    marks = ", ".join("?" * len(statuses))
    sql = f"SELECT key FROM files WHERE folder = ? AND status IN ({marks}) ORDER BY key"
    return [key.partition(":")[2] for (key,) in cache.run(sql, [folder, *statuses])]


def drafts_in_place(stores: Stores, cache: Cache) -> list[str]:
    """Those that were dismissed, and that the plugin would still accept."""
    root = f"{stores.drafts.root}/"
    return [path for path in paths_with(cache, Drafts.name, *DISMISSED) if os.path.lexists(root + path)]


def _drafts_left_aside(stores: Stores, cache: Cache) -> list[str]:
    """Those whose dismissal was taken back after a crash, or by hand."""
    aside = stores.drafts.set_aside()
    return sorted(aside.intersection(paths_with(cache, Drafts.name, "pending", "accepted"))) if aside else []


def put_in_place(stores: Stores, cache: Cache) -> list[str]:
    """Move what an earlier release, an import or a crash left in the wrong place. Returns its keys.

    No content changes, so it is no decision. What cannot be moved is named by `doctor`.
    """
    if stores.database.read_only:
        return []
    drafts, memories = stores.drafts, stores.memories
    misplaced: list[tuple[AsideFolder[Any], str]] = [
        *((drafts, path) for path in (*drafts_in_place(stores, cache), *_drafts_left_aside(stores, cache))),
        *((memories, path) for path in memories.misplaced()),
    ]
    moved = []
    with suppress(Refused, Unreadable):
        stores.trajectories.gather()
    if misplaced:
        with suppress(StoreError), stores.database.exclusive():
            # Recovery may yet take such a decision back.
            unfinished = {key for entry in History(stores.database).unfinished() for key in entry.subjects}
            for folder, path in misplaced:
                if folder.key(path) not in unfinished:
                    with suppress(Refused):
                        folder.put_in_place(path)
                        moved.append(folder.key(path))
    return moved


def overruled(drafts: Drafts, history: History, path: str) -> str:
    """For an accepted draft: the status that our last decision gave it, if that one dismissed it."""
    for entry in history.about(drafts.key(path))[:1]:
        for change in history.readable_changes(entry.id) or []:
            if isinstance(change, FileChange) and (change.folder, change.path) == (drafts.name, path):
                with suppress(Unreadable):
                    if (status := drafts.parse(path, change.after or b"").status) in DISMISSED:
                        return status
    return ""


def still_searched(stores: Stores, cache: Cache) -> Iterator[str]:
    """The paths of the memories that were turned down with a status that Remnic 9's search ignores."""
    memories = stores.memories
    paths = paths_with(cache, memories.name, *TURNED_DOWN) if presence.has_remnic(stores.places) else []
    for stored in memories.readable(path for path in paths if tier_of(path) != "archive"):
        if stored.value.written_status in TURNED_DOWN:
            yield stored.path
