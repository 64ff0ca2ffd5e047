"""A widget that shows ready-made lines, and sends only those that changed."""

from collections.abc import Sequence

from rich.text import Text
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from reclaw_tui.ui.styled import CONSOLE, joined


class Lines(Widget):
    ALLOW_SELECT = False

    class Resized(Message):
        """Its lines must be made again for the new size."""

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.lines: Sequence[Text] = ()

    def on_resize(self) -> None:
        self.post_message(self.Resized())

    def show(self, lines: Sequence[Text]) -> None:
        old, self.lines = self.lines, lines
        for y in range(min(max(len(old), len(lines)), self.size.height)):
            before, after = (side[y] if y < len(side) else Text() for side in (old, lines))
            if before != after or before.style != after.style:
                self.refresh(Region(0, y, max(before.cell_len, after.cell_len), 1))

    def fit(self, lines: Sequence[Text]) -> None:
        """Show the lines, and be exactly as tall as they are."""
        self.styles.height = len(lines)
        self.show(lines)

    def render_line(self, y: int) -> Strip:
        # Rich drops the base style of a text that has no spans, unless it is part of another.
        segments = joined(self.lines[y]).render(CONSOLE) if y < len(self.lines) else ()
        return Strip(segments).adjust_cell_length(self.size.width).apply_style(self.rich_style)
