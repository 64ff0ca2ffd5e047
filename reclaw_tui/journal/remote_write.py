"""The change of a decision that is made on another host.

It is journalled as a change to a row of the table `schema.BACKBOARD`, which is in no database of
ours. A decision holds at most one, since the service has no transactions.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reclaw_tui.model.changes import Change, RowChange
from reclaw_tui.model.errors import StoreError
from reclaw_tui.storage import schema
from reclaw_tui.storage.stores import Stores

if TYPE_CHECKING:
    from reclaw_tui.sources.backboard.writer import BackboardWrite


class Unconfirmed(StoreError):
    """A decision is neither known to be made nor taken back, so its entry stays pending, with the text."""


def remote_change(changes: Sequence[Change]) -> RowChange | None:
    return next((c for c in changes if isinstance(c, RowChange) and c.table == schema.BACKBOARD), None)


def remote_write(stores: Stores, change: RowChange) -> "BackboardWrite":
    # Most runs have no such change, and the client is slow to import.
    from reclaw_tui.sources.backboard.writer import BackboardWrite

    return BackboardWrite(stores, change)
