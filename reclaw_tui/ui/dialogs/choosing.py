"""A dialog with a list, and under it the detail of the row that is chosen."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult

from reclaw_tui.model.detail import Block
from reclaw_tui.model.items import MEMORY
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui.dialogs.base import Dialog
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render.chrome import rule
from reclaw_tui.ui.render.layout import lay_out
from reclaw_tui.ui.render.styled import fitted, joined, selected, styled, wrapped
from reclaw_tui.ui.terminal import fields
from reclaw_tui.ui.terminal.lines import Lines

# The frame, the rule and the hints.
_SPARE_LINES = 4
_MOVES = {"down": 1, "up": -1, "page_down": 10, "page_up": -10, "top": -(10**9), "bottom": 10**9}


_SCROLLS = {"detail_down": 4, "detail_up": -4}
# Where letters are typed into a field.
_ARROWS = {"down": 1, "ctrl+n": 1, "up": -1, "ctrl+p": -1, "pagedown": 10, "pageup": -10}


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

    def action_of(self, key: str, keymap: Keymap) -> str:
        """The name of the action that a key has in the panes. Each key ends the last one's refusal."""
        self.refusal = ""
        return action.name if (action := keymap.action(MEMORY, key)) else ""

    def navigate(self, key: str, action: str) -> None:
        """Any action that neither moves nor scrolls is refused."""
        if action in _MOVES:
            self.move(_MOVES[action])
        elif action in _SCROLLS:
            self._top += _SCROLLS[action]
        else:
            self.refusal = one_line(f"{key} does nothing until this is closed.")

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


class Narrowing(Choosing):
    """Its rows follow what is typed above them."""

    def __init__(self, title: str, placeholder: str) -> None:
        super().__init__(title)
        self.input = fields.line_field(placeholder=placeholder)
        # What the rows were made for.
        self.words: str | None = None

    def content(self) -> ComposeResult:
        yield self.input
        yield from super().content()

    @property
    def field(self) -> fields.TextField:
        return self.input

    def rows_for(self, typed: str) -> Sequence[Text]:
        raise NotImplementedError

    def follow(self) -> None:
        if (typed := self.input.value.strip()) != self.words:
            self.words, self.cursor, self.rows = typed, 0, self.rows_for(typed)

    def draw(self) -> None:
        self.follow()
        super().draw()

    async def press(self, key: str) -> None:
        if key in _ARROWS:
            self.follow()
            self.move(_ARROWS[key])
        else:
            await super().press(key)
