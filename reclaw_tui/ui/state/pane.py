"""The state of one pane: its rows, cursor, marks and filter. It draws nothing."""

import time
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from reclaw_tui.model.items import Item
from reclaw_tui.review.arranging.outline import CUT
from reclaw_tui.review.finding.query import Query

GONE = "gone"
# The kind of the row that shows the agent's block. No action applies to it.
ANSWER = "answer"
# A key that arrives this soon after the row changed was meant for what it said before.
_REACTION_SECONDS = 0.5
# The clock may start at boot, so zero is not long ago.
_NEVER = float("-inf")
_REMEMBERED = 5


class Position(NamedTuple):
    """Where the operator was in a list."""

    filter_text: str
    key: str
    cursor: int
    top: int


class Pane:
    def __init__(self, name: str) -> None:
        self.name = name
        self.rows: list[Item] = []
        self.cursor = 0
        # The first row and the first line of the detail that are in view.
        self.top = 0
        self.detail_top = 0
        # Each as it was when marked, so that a change since then is refused.
        self.marks: dict[str, Item] = {}
        self.filter_text = ""
        self.query = Query()
        # What the sort key has chosen. A filter's own `sort:` goes before it.
        self.order = ""
        # By their keys, how many lines the details of the last few rows have had.
        self._heights: dict[str, int] = {}
        # Goes up when rows may have come, and not when some were decided.
        self.fetches = 0
        # What to go back to, while the members of a group are shown.
        self.outside_group: Position | None = None
        # The backend's revision when the rows were fetched.
        self.revision = -1
        # Whether there are more rows than were fetched.
        self.cut_short = False
        self._changed_at = _NEVER

    def note(self, item: Item) -> str:
        """What a row shows at its very end."""
        return ""

    @property
    def ordered(self) -> Query:
        return replace(self.query, order=self.query.order or self.order)

    @property
    def current(self) -> Item | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def count(self) -> int:
        return len(self.rows) - self._on_ghost

    @property
    def _on_ghost(self) -> bool:
        return bool(self.rows) and self.rows[self.cursor].status == GONE

    @property
    def targets(self) -> list[Item]:
        """What the next action applies to."""
        return list(self.marks.values()) or self.rows[self.cursor : self.cursor + 1]

    def index_of(self, key: str, rows: list[Item] | None = None) -> int | None:
        rows = self.rows if rows is None else rows
        near = range(max(self.cursor - 2, 0), min(self.cursor + 3, len(rows)))
        found = next((index for index in near if rows[index].key == key), None)
        return found if found is not None else next((i for i, row in enumerate(rows) if row.key == key), None)

    def follow(self, rows: list[Item]) -> None:
        """Take rows that others changed. The cursor's item stays under it, even if it is gone."""
        held, line = self.current, self.cursor - self.top
        index = self.index_of(held.key, rows) if held else 0
        if held and index is None:
            index = min(self.cursor, len(rows))
            rows.insert(index, held._replace(status=GONE))
        if rows and index is not None and (held is None or held.version != rows[index].version):
            self.note_change()
        self._take(rows, index or 0)
        if self.top:
            self.top = max(self.cursor - line, 0)

    def note_change(self) -> None:
        """What is under the cursor has changed, and not by the last key."""
        self._changed_at = time.monotonic()

    def advance(self, rows: list[Item], leaving: Iterable[str] = ()) -> None:
        """Take rows after our own action: stay on the item, or if it is `leaving` go to the next."""
        leaving = set(leaving)
        onward = (self.rows[index].key for index in range(self.cursor, len(self.rows)))
        following = next((key for key in onward if key not in leaving), None)
        index = self.index_of(following, rows) if following else None
        self._take(rows, min(self.cursor, len(rows) - 1) if index is None else index)

    def restart(self, rows: list[Item]) -> None:
        self._take(rows, 0)
        self.top, self._heights = 0, {}
        self.fetches += 1

    def _take(self, rows: list[Item], cursor: int) -> None:
        before = self.current
        self.fetches += len(rows) > len(self.rows)
        self.rows, self.cursor = rows, max(cursor, 0)
        if before is None or self.current is None or before.key != self.current.key:
            self.detail_top = 0
        if self.marks:
            shown = {row.key for row in rows if row.status != GONE}
            self.marks = {key: item for key, item in self.marks.items() if key in shown}

    def move_to(self, index: int) -> None:
        index = max(0, min(index, len(self.rows) - 1))
        if index != self.cursor:
            if self._on_ghost:
                del self.rows[self.cursor]
                index -= index > self.cursor
            self.cursor, self.detail_top, self._changed_at = index, 0, _NEVER

    def surprise(self) -> str:
        """Why the cursor's row is not what the operator thinks, if so. Asking settles it."""
        changed_at, self._changed_at = self._changed_at, _NEVER
        if self.marks:
            return ""
        if self._on_ghost:
            del self.rows[self.cursor]
            self.cursor = max(min(self.cursor, len(self.rows) - 1), 0)
            return "That item was decided or removed elsewhere. Nothing was done."
        if time.monotonic() - changed_at < _REACTION_SECONDS:
            return "This item has only just changed. Nothing was done; look again."
        return ""

    def toggle_mark(self) -> None:
        if (
            (item := self.current)
            and not self.marks.pop(item.key, None)
            and item.status != GONE
            and item.kind not in (ANSWER, CUT)
        ):
            self.marks[item.key] = item

    def toggle_all(self) -> None:
        everything = {
            row.key: row for row in self.rows if row.status != GONE and row.kind not in (ANSWER, CUT)
        }
        self.marks = {} if len(self.marks) == len(everything) else everything

    def detail_height(self, lines: int) -> int:
        """The most that the last few rows have needed, so that the split does not jump at every key."""
        self._heights[self.current.key if self.current else ""] = lines
        self._heights = dict(list(self._heights.items())[-_REMEMBERED:])
        return max(self._heights.values())

    def window(self, height: int) -> range:
        """Scroll so that the cursor is in view, and give the rows that are."""
        if not self.top <= self.cursor < self.top + height:
            # Half a page at a time: every line is sent again whenever the list scrolls.
            self.top = self.cursor - height // 2
        self.top = max(0, min(self.top, len(self.rows) - height))
        return range(self.top, min(self.top + height, len(self.rows)))
