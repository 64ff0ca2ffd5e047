"""The top of Drafts, or else of Changes, as the cache last had it. It needs no rule, so it shows at once."""

from contextlib import closing
from typing import NamedTuple

from reclaw_tui.model.items import CHANGES, QUEUES, Item
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.review.entries.rows import file_states, newest_changes
from reclaw_tui.review.item_cache import TOP_ROWS, newest_waiting
from reclaw_tui.review.pending_items import PendingItems
from reclaw_tui.review.tree import Tree
from reclaw_tui.storage.discovery.places import Places, exists
from reclaw_tui.storage.discovery.systems import FOUND
from reclaw_tui.storage.history.database import HistoryDatabase
from reclaw_tui.storage.review_state import ReviewState
from reclaw_tui.storage.sqlite.database import Database
from reclaw_tui.text.phrases import abbreviated


class FirstFrame(NamedTuple):
    location: str
    rows: tuple[Item, ...] = ()
    # In place of the machine's name.
    host: str = ""


def first_frame_of(places: Places) -> FirstFrame:
    """Raises StoreError if the database cannot be read."""
    pending, rows = PendingItems(), list[Item]()
    store, history = (
        Database(places.database.path, read_only=True),
        HistoryDatabase(places.history, read_only=True),
    )
    with closing(store), closing(history):
        pending.set_deferrals(ReviewState(store, history).deferrals())
    closed = FOUND.keys() - places.agents.keys()
    if places.any_store and exists(places.cache):
        with closing(Cache(places.cache)) as cache:
            # A merge of two records is shown in Conflicts.
            drafts = newest_waiting(cache, QUEUES[0], TOP_ROWS)
            pending.put_all(item for item in drafts if len(item.members) != 2 and item.agent not in closed)
            if not (rows := pending.waiting(QUEUES[0])):
                changes = newest_changes(cache, TOP_ROWS)
                pending.put_all(row.waiting() for row in changes if row.source not in closed)
                rows = Tree().rows(pending.unfolded(CHANGES), file_states(cache))
    return FirstFrame(abbreviated(places.home), tuple(rows))
