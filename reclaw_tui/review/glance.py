"""The top of Drafts, or else of Changes, as the cache last had it. It needs no rule, so it shows at once."""

from contextlib import closing
from typing import NamedTuple

from reclaw_tui.model.items import CHANGES, QUEUES, Item
from reclaw_tui.recall.cache import Cache
from reclaw_tui.review.board import Board
from reclaw_tui.review.entries.rows import newest_changes
from reclaw_tui.review.shelf import newest_waiting
from reclaw_tui.stores.database import Database
from reclaw_tui.stores.discovery.places import Places, abbreviated, exists
from reclaw_tui.stores.sidecar import Sidecar

# More than a screen holds, since some are deferred or folded.
_READ = 150


class Glance(NamedTuple):
    location: str
    rows: tuple[Item, ...] = ()
    # In place of the machine's name.
    host: str = ""


def glance_at(places: Places) -> Glance:
    """Raises StoreError if the database cannot be read."""
    board = Board()
    with closing(Database(places.database.path, read_only=True)) as database:
        board.set_deferrals(Sidecar(database).deferrals())
    if places.any_store and exists(places.cache):
        with closing(Cache(places.cache)) as cache:
            # A merge of two records is shown in Conflicts.
            board.put_all(item for item in newest_waiting(cache, QUEUES[0], _READ) if len(item.members) != 2)
            if not board.waiting(QUEUES[0]):
                board.put_all(row.waiting() for row in newest_changes(cache, _READ))
    return Glance(abbreviated(places.home), tuple(board.waiting(QUEUES[0]) or board.waiting(CHANGES)))
