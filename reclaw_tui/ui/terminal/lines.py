"""A widget that shows ready-made lines, and sends only what changed in them."""

import re
from collections.abc import Callable, Sequence
from os.path import commonprefix

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.cache import LRUCache
from textual.color import Color
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from reclaw_tui.ui.render.styled import segments
from reclaw_tui.ui.render.themes import TERMINAL, Theme

_BLANK = Text()
_REMEMBERED = 300
_NARROW = re.compile(r"[ -~─│]*")


def _line(lines: Sequence[Text], y: int) -> Text:
    return lines[y] if y < len(lines) else _BLANK


def _same_cells(one: Sequence[Segment], other: Sequence[Segment], step: int) -> int:
    """How many cells are alike, from the start or with a step of -1 from the end."""
    same = 0
    for ours, theirs in zip(one[::step], other[::step], strict=False):
        if ours != theirs:
            texts = [ours.text[::step], theirs.text[::step] * (ours.style == theirs.style)]
            shared = commonprefix(texts)  # noqa: RUF071
            # Only where a character is a cell, since an accent or an emoji may be the first to differ.
            return same + max(len(shared) - 1, 0) * (_NARROW.fullmatch(shared) is not None)
        same += ours.cell_length
    return same


def _differing(old: Strip, new: Strip) -> tuple[int, int]:
    """The columns that must be sent again."""
    one, other = list(old), list(new)
    return _same_cells(one, other, 1), new.cell_length - _same_cells(one, other, -1)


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

    @property
    def _theme(self) -> Theme:
        return getattr(self.app, "tones", TERMINAL)

    def show(self, lines: Sequence[Text]) -> None:
        old, self.lines, size = self.lines, lines, self.size
        if size != self._shown_at:
            # Textual paints all of a widget whose size has changed.
            self._shown_at = size
            return
        self._adopt_look()
        changed = []
        for y in range(min(max(len(old), len(lines)), size.height)):
            before, after = _line(old, y), _line(lines, y)
            if before is after:
                continue
            width = self.region.width
            start, end = _differing(self._painted(before, width), self._painted(after, width))
            changed += [Region(start - self.styles.padding.left, y, end - start, 1)] * (end > start)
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
        self._adopt_look()
        strips = [self._painted(_line(self.lines, y), width) for y in crop.line_range]
        return strips if crop.width == width else [strip.crop(*crop.column_span) for strip in strips]

    def _adopt_look(self) -> None:
        if (look := (self.region.width, self.styles.text_style)) != self._painted_with:
            self._painted_with, self._base_style = look, self.rich_style
            self._strips.clear()

    def _painted(self, text: Text, width: int) -> Strip:
        if known := self._strips.get(id(text)):
            return known[1]
        base = self._base_style
        line = segments(text, base, self._theme)
        if padding := self.styles.padding.left:
            line.insert(0, Segment(" " * padding, base))
        strip = Strip(line).adjust_cell_length(width, base).simplify()
        for line_filter in self.get_line_filters():
            strip = strip.apply_filter(line_filter, Color(0, 0, 0))
        self._strips[id(text)] = (text, strip)
        return strip
