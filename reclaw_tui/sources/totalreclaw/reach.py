"""What was turned down, or still waits, and yet is within the agent's reach."""

import os
from contextlib import suppress

from reclaw_tui.journal.history import History
from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.review.item_cache import ItemCache
from reclaw_tui.storage.stores import Stores
from reclaw_tui.storage.totalreclaw.drafts import DISMISSED, Drafts


def drafts_in_place(stores: Stores, cache: ItemCache) -> list[str]:
    """Those that were dismissed, and that the plugin would still accept."""
    root = f"{stores.drafts.root}/"
    return [path for path in cache.paths_with(Drafts.name, *DISMISSED) if os.path.lexists(root + path)]


def drafts_left_aside(stores: Stores, cache: ItemCache) -> list[str]:
    """Those whose dismissal was taken back after a crash, or by hand."""
    aside = stores.drafts.set_aside()
    return sorted(aside.intersection(cache.paths_with(Drafts.name, "pending", "accepted"))) if aside else []


def overruled(drafts: Drafts, history: History, path: str) -> str:
    """For an accepted draft: the status that our last decision gave it, if that one dismissed it."""
    for entry in history.about(drafts.key(path))[:1]:
        for change in history.readable_changes(entry.id) or []:
            if isinstance(change, FileChange) and (change.folder, change.path) == (drafts.name, path):
                with suppress(Unreadable):
                    if (status := drafts.parse(path, change.after or b"").status) in DISMISSED:
                        return status
    return ""
