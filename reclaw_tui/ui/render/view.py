"""The main screen's widgets: the panels and the status line as one, over a footer or a filter."""

import socket
import time
from collections.abc import Callable, Mapping, Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.geometry import Region

from reclaw_tui.review.first_frame import FirstFrame
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui.input.actions import USUAL_PANE
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render import chrome
from reclaw_tui.ui.render.panels import Areas, Panels, Titles, areas_of
from reclaw_tui.ui.render.row_text import columns_for, row_text
from reclaw_tui.ui.render.styled import joined, styled
from reclaw_tui.ui.terminal.lines import Lines


class View(Vertical):
    def __init__(self, draw: Callable[[], None], keymap: Keymap, first_frame: FirstFrame) -> None:
        super().__init__()
        self._keymap = keymap
        self._first_frame = first_frame
        self.host = first_frame.host or socket.gethostname().partition(".")[0]
        self.place = styled(one_line(first_frame.location), "muted")
        self.tabs: dict[str, Text] = {}
        self._tabs: tuple[object, Text] = (None, Text())
        self.areas = Areas(Region(), Region())
        self._panels = Panels()
        # When the first frame was drawn, if it had rows.
        self.first_rows_at = 0.0
        self.body, self.footer = Lines(draw, "body"), Lines(draw, "footer")
        self._slash = Lines(lambda: self._slash.show([styled(" /", "accent")]), "slash")
        # Its field is mounted when it is first needed.
        self.filter_line = Horizontal(self._slash, id="filter")

    def compose(self) -> ComposeResult:
        yield self.body
        yield self.footer
        yield self.filter_line

    def show_first_frame(self) -> None:
        """It is drawn before the stores are opened."""
        (width, height), items = self.body.size, self._first_frame.rows
        self.areas = areas_of(width, height - 1, len(items), height)
        columns = columns_for(items, self.areas.rows.width)
        rows = [
            row_text(item, columns, selected=not n) for n, item in enumerate(items[: self.areas.rows.height])
        ]
        self.show(
            Titles(self.tab_line({}, 0, items[0].pane if items else USUAL_PANE), self.place), rows, (), ()
        )
        self.footer.show(())
        self.first_rows_at = self.first_rows_at or time.monotonic() * bool(rows)

    def tab_line(self, counts: Mapping[str, int], files: int, active: str) -> Text:
        width = self.areas.rows.width or self.body.size.width - 2
        if (state := (dict(counts), files, active, width)) != self._tabs[0]:
            self.tabs = chrome.tabs(self._keymap, counts, files, active, width)
            self._tabs = state, joined(*self.tabs.values())
        return self._tabs[1]

    def show(
        self, titles: Titles, rows: Sequence[Text], detail: Sequence[Text], status: Sequence[Text]
    ) -> None:
        """A message of several lines covers the foot of the panels, so that nothing moves."""
        lines = self._panels.lines(self.body.size.width, self.areas, titles, rows, detail)
        covered = max(len(status) - 1, 0)
        self.body.show([*lines[: len(lines) - covered - 1], lines[-1], *status])
