"""A widget that shows ready-made lines, and sends only those that changed."""

from collections.abc import Callable, Sequence

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.cache import LRUCache
from textual.color import Color
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from reclaw_tui.ui.render.styled import segments

_BLANK = Text()
_REMEMBERED = 300


def _line(lines: Sequence[Text], y: int) -> Text:
    return lines[y] if y < len(lines) else _BLANK


class Lines(Widget):
    """Of its styles it heeds the size, the left padding and the text style."""

    ALLOW_SELECT = False

    def __init__(self, draw: Callable[[], None], id: str | None = None, classes: str | None = None) -> None:
        """`draw` shows lines for a new size. It is called as that is painted, which saves a frame."""
        super().__init__(id=id, classes=classes)
        self.lines: Sequence[Text] = ()
        self._draw = draw
        self._shown_at: Size | None = None
        # By the identity of their text, so that a line which only moves is not painted again.
        self._strips: LRUCache[int, tuple[Text, Strip]] = LRUCache(_REMEMBERED)
        self._painted_with: tuple[int, Style] | None = None
        self._base_style = Style()

    def show(self, lines: Sequence[Text]) -> None:
        old, self.lines, size = self.lines, lines, self.size
        if size != self._shown_at:
            # Textual paints all of a widget whose size has changed.
            self._shown_at = size
            return
        changed = []
        for y in range(min(max(len(old), len(lines)), size.height)):
            before, after = _line(old, y), _line(lines, y)
            if before is not after and (before != after or before.style != after.style):
                changed.append(Region(0, y, max(before.cell_len, after.cell_len), 1))
        if changed:
            self.refresh(*changed)

    def fit(self, lines: Sequence[Text]) -> None:
        """Show the lines, and be exactly as tall as they are."""
        if self.styles.height is None or self.styles.height.value != len(lines):
            self.styles.height = len(lines)
        self.show(lines)

    def render_lines(self, crop: Region) -> list[Strip]:
        if self.size != self._shown_at:
            self._draw()
            self._shown_at = self.size
        width = self.region.width
        if (look := (width, self.styles.text_style)) != self._painted_with:
            self._painted_with, self._base_style = look, self.rich_style
            self._strips.clear()
        strips = [self._painted(_line(self.lines, y), width) for y in crop.line_range]
        return strips if crop.width == width else [strip.crop(*crop.column_span) for strip in strips]

    def _painted(self, text: Text, width: int) -> Strip:
        if known := self._strips.get(id(text)):
            return known[1]
        base = self._base_style
        line = segments(text, base)
        if padding := self.styles.padding.left:
            line.insert(0, Segment(" " * padding, base))
        strip = Strip(line).adjust_cell_length(width, base).simplify()
        for line_filter in self.get_line_filters():
            strip = strip.apply_filter(line_filter, Color(0, 0, 0))
        self._strips[id(text)] = (text, strip)
        return strip
