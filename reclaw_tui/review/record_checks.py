"""When all the records are checked for the agent's writes, and when a look at the newest will do."""

import time
from math import inf
from typing import NamedTuple

from reclaw_tui.recall.index.record_index import RecordIndex
from reclaw_tui.storage.sqlite.database import Database

_WITHIN = 30.0

Revision = tuple[int, int]


class Glance(NamedTuple):
    revision: Revision
    has_moved: bool
    # The keys of the rows that were added. They are indexed already.
    inserted: list[str]
    needs_check: bool


class RecordChecks:
    """A commit that adds rows is taken in at once. The check of all the others then follows later."""

    def __init__(self, database: Database, index: RecordIndex) -> None:
        self._database, self._index = database, index
        # The database's revision when all of it was checked. None asks for a check.
        self.checked: Revision | None = None
        self._glanced: Revision | None = None
        self._due = inf
        # Goes up whenever any record may have changed; and the keys of those added since.
        self.count = 0
        self.inserted: list[str] = []

    def glance(self, may_put_off: bool) -> Glance:
        revision, may_put_off = self._database.revision(), may_put_off and self.checked is not None
        has_moved = revision != self._glanced
        if inserted := self._index.follow_insertions() if has_moved and may_put_off else []:
            self.inserted += inserted
            self._due = min(self._due, time.monotonic() + _WITHIN)
        is_due = not may_put_off or time.monotonic() >= self._due or (has_moved and not inserted)
        return Glance(revision, has_moved, inserted, is_due and revision != self.checked)

    def start_over(self) -> None:
        self.count, self.inserted = self.count + 1, []

    def conclude(self, glance: Glance) -> None:
        """Once all that it called for is done."""
        self._glanced = glance.revision
        if glance.needs_check:
            self.checked, self._due = glance.revision, inf
