"""Where the list and the detail go, and the frames around them."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text
from textual.cache import LRUCache
from textual.geometry import Region

from reclaw_tui.ui.render.chrome import BOTTOM, MIDDLE, TOP, border
from reclaw_tui.ui.render.styled import fitted, joined, styled

LIST, DETAIL = "list", "detail"
# From this width on, the detail stands beside the list, and is as wide as is good to read.
_SIDE_BY_SIDE, _READABLE = 190, 78
_FEWEST_ROWS = 10
_EDGE, _BLANK = styled("│", "border"), Text()


class Areas(NamedTuple):
    """Inside their frames. One that is not shown is empty."""

    rows: Region
    detail: Region


class Titles(NamedTuple):
    tabs: Text
    place: Text = _BLANK
    # What narrows the list, and where the cursor is in it.
    narrowing: Text = _BLANK
    position: Text = _BLANK
    detail: Text = _BLANK
    gauge: Text = _BLANK
    more: Text = _BLANK


def areas_of(width: int, height: int, rows: int, lines: int, zoom: str = "") -> Areas:
    """The list takes what the detail's `lines` do not need, and gives back what its `rows` do not."""
    whole = Region(1, 1, max(width - 2, 1), max(height - 2, 1))
    if zoom == LIST:
        return Areas(whole, Region())
    if zoom == DETAIL or not rows:
        return Areas(Region(), whole._replace(x=2, width=max(width - 4, 1)))
    if width >= _SIDE_BY_SIDE:
        left = width - _READABLE - 4
        return Areas(whole._replace(width=left - 2), whole._replace(x=left + 2, width=_READABLE))
    room = max(height - 3, 2)
    fewest = max(min(_FEWEST_ROWS, room * 3 // 5), room * 2 // 5, 1)
    listed = max(min(rows, max(room - lines, fewest)), 1)
    return Areas(
        whole._replace(height=listed), Region(2, listed + 2, max(width - 4, 1), max(room - listed, 1))
    )


class Panels:
    def __init__(self) -> None:
        # By what it is made of, so that a line which stays is neither built nor painted again.
        self._framed: LRUCache[tuple[int, ...], tuple[object, Text]] = LRUCache(400)

    def _line(self, parts: Sequence[tuple[Text, Region]]) -> Text:
        key = tuple(number for text, area in parts for number in (id(text), area.x, area.width))
        if (known := self._framed.get(key)) is None:
            pieces: list[Text | str] = []
            for text, area in parts:
                margin = " " * (area.x > 1)
                pieces += (_EDGE, margin, text, " " * (area.width - text.cell_len) + margin, _EDGE)
            self._framed[key] = known = (parts, joined(*pieces))
        return known[1]

    def _inside(self, *columns: tuple[Sequence[Text], Region]) -> list[Text]:
        return [
            self._line([(lines[y] if y < len(lines) else _BLANK, area) for lines, area in columns])
            for y in range(columns[0][1].height)
        ]

    def lines(
        self, width: int, areas: Areas, titles: Titles, rows: Sequence[Text], detail: Sequence[Text]
    ) -> list[Text]:
        listed, shown = (rows, areas.rows), (detail, areas.detail)
        top = border(TOP, width, titles.tabs, titles.place, tight=True)
        if not areas.detail:
            return [top, *self._inside(listed), border(BOTTOM, width, titles.narrowing, titles.position)]
        if not areas.rows:
            return [
                top,
                *self._inside(shown),
                _border_keeping_right(
                    BOTTOM, width, titles.gauge or titles.narrowing, titles.more or titles.position
                ),
            ]
        if areas.detail.y == areas.rows.y:
            left = areas.rows.width + 2
            return [
                joined(border(TOP, left, titles.tabs, tight=True), border(TOP, width - left, titles.detail)),
                *self._inside(listed, shown),
                joined(
                    border(BOTTOM, left, titles.narrowing, titles.position),
                    _border_keeping_right(BOTTOM, width - left, titles.gauge, titles.more),
                ),
            ]
        position = joined(titles.narrowing, styled(" · " * bool(titles.narrowing), "muted"), titles.position)
        return [
            top,
            *self._inside(listed),
            _border_keeping_right(MIDDLE, width, titles.detail, position),
            *self._inside(shown),
            _border_keeping_right(BOTTOM, width, titles.gauge, titles.more),
        ]


def _border_keeping_right(corners: str, width: int, left: Text, right: Text) -> Text:
    """The left title is cut to make room."""
    room = width - right.cell_len - 9
    if right and left.cell_len > room:
        left = fitted(left, room) if room > 8 else _BLANK
    return border(corners, width, left, right)
