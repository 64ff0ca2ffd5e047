"""The main screen's widgets: a list and the detail of its current row, between a header and a footer."""

import socket
from collections.abc import Callable, Mapping

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical

from reclaw_tui.review.first_frame import FirstFrame
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui.input.actions import USUAL_PANE
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render import chrome
from reclaw_tui.ui.render.row_text import row_text
from reclaw_tui.ui.render.styled import styled
from reclaw_tui.ui.terminal.lines import Lines

# Below this width the list stands above the detail.
_SIDE_BY_SIDE = 100


class View(Vertical):
    def __init__(self, draw: Callable[[], None], keymap: Keymap, first_frame: FirstFrame) -> None:
        super().__init__()
        self._keymap = keymap
        self._first_frame = first_frame
        self._host = first_frame.host or socket.gethostname().partition(".")[0]
        self.tabs: dict[str, Text] = {}
        self._header_state: object = None
        self.header, self.status, self.footer = (Lines(draw, id) for id in ("header", "status", "footer"))
        self.rows, self._divider, self.detail = (Lines(draw, id) for id in ("rows", "divider", "detail"))
        self._top_rule, self._bottom_rule = Lines(draw, "top-rule"), Lines(draw, "bottom-rule")
        self._slash = Lines(lambda: self._slash.show([styled(" /", "accent")]), "slash")
        # Its field is mounted when it is first needed.
        self.filter_line = Horizontal(self._slash, id="filter")

    def compose(self) -> ComposeResult:
        self.fit_to(self.app.size.width)
        yield self.header
        yield self._top_rule
        yield Container(self.rows, self._divider, self.detail, id="body")
        yield self._bottom_rule
        yield self.status
        yield self.footer
        yield self.filter_line

    def fit_to(self, width: int) -> None:
        self.set_class(width < _SIDE_BY_SIDE, "stacked")

    def show_first_frame(self) -> None:
        """The first frame, drawn before the stores are opened."""
        width, height = self.rows.size
        self.show_header({}, self._first_frame.rows[0].pane if self._first_frame.rows else USUAL_PANE)
        self.rows.show(
            [
                row_text(item, width, selected=index == 0)
                for index, item in enumerate(self._first_frame.rows[:height])
            ]
        )
        self.show_rules()
        for empty in (self.detail, self.status, self.footer):
            empty.show(())

    def show_header(self, counts: Mapping[str, int], active: str) -> None:
        width = self.app.size.width
        if (state := (counts, active, width)) == self._header_state:
            return
        self._header_state = state
        self.tabs = chrome.tabs(self._keymap, counts, active, width)
        self.header.show([chrome.header(self.tabs, self._host, one_line(self._first_frame.location), width)])

    def show_rules(self, narrowed: str = "", mode: str = "", position: str = "", below: str = "") -> None:
        """The notes are those above and below the list, and above and below the detail."""
        width, at = self.app.size.width, self.rows.size.width
        if self.has_class("stacked"):
            self._top_rule.show([chrome.rule(width, left=narrowed, right=mode)])
            self._divider.show([chrome.rule(width, left=position)])
            self._bottom_rule.show([chrome.rule(width, right=below)])
        else:
            self._top_rule.show([chrome.rule(width, "┬", at, narrowed, mode)])
            self._divider.show([chrome.DIVIDER] * self._divider.size.height)
            self._bottom_rule.show([chrome.rule(width, "┴", at, position, below)])
