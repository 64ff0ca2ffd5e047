"""A dialog with a list, and under it the detail of the row that is chosen."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult

from reclaw_tui.model.detail import Block
from reclaw_tui.ui.dialogs.base import Dialog
from reclaw_tui.ui.render.chrome import rule
from reclaw_tui.ui.render.layout import lay_out
from reclaw_tui.ui.render.styled import fitted, joined, selected, styled, wrapped
from reclaw_tui.ui.terminal.lines import Lines

# The frame, the rule and the hints.
_SPARE_LINES = 4
_MOVES = {"down": 1, "up": -1, "page_down": 10, "page_up": -10, "top": -(10**9), "bottom": 10**9}


class Choosing(Dialog):
    most_rows, most_detail = 10, 14

    def __init__(self, title: str) -> None:
        super().__init__(title, "wide")
        self.rows: Sequence[Text] = ()
        self.cursor = 0
        # Why the last key did nothing.
        self.refusal = ""
        self._list, self._detail = Lines(self.draw), Lines(self.draw)
        self._top = 0

    def content(self) -> ComposeResult:
        yield self._list
        yield self._detail

    def detail(self) -> Sequence[Block]:
        raise NotImplementedError

    def keys(self) -> Sequence[tuple[str, str]]:
        raise NotImplementedError

    def move(self, step: int) -> None:
        self.cursor, self._top = max(0, min(self.cursor + step, len(self.rows) - 1)), 0

    def navigate(self, action: str) -> bool:
        """Whether that is one of the actions that move or scroll."""
        if action in _MOVES:
            self.move(_MOVES[action])
        self._top += {"detail_down": 4, "detail_up": -4}.get(action, 0)
        return action in (*_MOVES, "detail_down", "detail_up")

    def draw(self) -> None:
        """Its height stays the same as the cursor moves."""
        room, width = self.app.size.height - _SPARE_LINES - (self.field is not None), self.width
        height = max(
            min(self.most_rows if self.field is not None else len(self.rows), self.most_rows, room // 2), 1
        )
        top = max(0, self.cursor - height + 1)
        rows = [
            selected(fitted(joined("> ", row), width))
            if n == self.cursor
            else fitted(joined("  ", row), width)
            for n, row in enumerate(self.rows[top : top + height], top)
        ]
        self._list.fit([*rows, *[joined()] * (height - len(rows))])
        lines, room = (
            lay_out(self.detail(), width, longest=2000),
            max(min(room - height, self.most_detail), 1),
        )
        self._top = max(0, min(self._top, len(lines) - room))
        shown = lines[self._top : self._top + room]
        place = f"{self.cursor + 1:,} of {len(self.rows):,}" if len(self.rows) > height else ""
        more = "more: J" if self._top + room < len(lines) and self.field is None else ""
        self._detail.fit([rule(width, left=place, right=more), *shown, *[joined()] * (room - len(shown))])
        refusal = wrapped(styled(self.refusal, "warning"), width)[:1]
        self.hints.show(refusal if self.refusal else [self.key_line(*self.keys())])
