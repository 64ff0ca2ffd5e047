"""The part of a source that the queues call: its files that are each one row, and rows that it derives."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from reclaw_tui.model.items import Item, Progress
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.item_cache import Described
from reclaw_tui.storage.disk.folder import Folder
from reclaw_tui.storage.review_state import SettledPair


class QueueOwner:
    """All of it is optional but the name."""

    # What `--source`, `source:` and `agent:` call it.
    name: str
    # Files that hold many entries each.
    document_stores: Sequence[DocumentStore] = ()
    # Files that hold one item each.
    folders: Sequence[Folder[Any]] = ()

    def add_former(self) -> None:
        """Add the stores that only the history still knows of. Every source has found its own by then."""

    def describe(self, key: str, path: str, value: Any, version: str) -> Described | None:
        """The row of what a file in one of those folders holds. Raises Unreadable with the cause."""
        return None

    def put_in_place(self) -> list[str]:
        """Move files to where the agent should find them, or should not. Returns their keys."""
        return []

    def place(self, key: str, item: Item | None) -> bool:
        """Told of every file's row. True if it has listed or hidden that row itself."""
        return False

    def hidden_keys(self) -> Iterable[str]:
        return ()

    def follow_records(self, ids: set[str] | None) -> Iterator[Progress]:
        """Told which accepted records have changed. With None, any may have."""
        yield from ()

    def settled_item(self, settled: SettledPair) -> Item | None:
        return None
