"""One row of a list."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from reclaw_tui.model.clock import now
from reclaw_tui.model.flags import GUARDED
from reclaw_tui.model.items import CHANGES, LOG, MEMORY, Item
from reclaw_tui.review.query import CATEGORY_LABELS
from reclaw_tui.text.phrases import brief_span
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui.render.styled import in_tones, padded
from reclaw_tui.ui.state.pane import GONE

_PLAIN_STATUSES = ("pending", "done")
_STATUS_TONES = {"unreadable": "danger", "damaged": "danger", "locked": "warning", "open": "good"}
SIGNS = {"added": ("+", "good"), "edited": ("~", "warning"), "removed": ("-", "danger")}
# The columns are fitted to so many of a list's rows.
_SAMPLED = 300
# What the other columns must leave for the title and the flags.
_LEAST_ROOM, _ROOM_FOR_ALL_FLAGS = 46, 100


class Columns(NamedTuple):
    """The width of the row, and of each column before the title. One that would say nothing has none."""

    width: int
    agent: int = 0
    project: int = 0
    kind: int = 0
    source: int = 0


def _project_of(item: Item) -> str:
    return item.project.rpartition("/")[2]


def _kind_of(item: Item) -> str:
    """For an entry, its file. A daily note is known by its day."""
    if item.pane == LOG:
        return item.source
    if not (item.line or item.pane == CHANGES):
        return CATEGORY_LABELS.get(item.category, item.category)
    name = item.source.partition(":")[2].rpartition("/")[2].removesuffix(".md") or item.source
    return re.sub(r"^\d{4}-(?=\d\d-\d\d)", "", name)


def _source_of(item: Item) -> str:
    source = item.source.partition(":")[0]
    return "" if item.pane in (LOG, CHANGES) or source == item.agent else source


def columns_for(items: Sequence[Item], width: int) -> Columns:
    items = items[:: len(items) // _SAMPLED + 1]

    def widest(texts: Iterable[str], most: int, alone: bool = False) -> int:
        found = set(texts)
        return min(max(map(cell_len, found)), most) if len(found) > (not alone) else 0

    is_wide = width >= _ROOM_FOR_ALL_FLAGS
    columns = Columns(
        width,
        widest(filter(None, (item.agent for item in items)), 11 if is_wide else 6),
        widest(map(_project_of, items), 14 if is_wide else 8),
        widest(map(_kind_of, items), 14 if is_wide else 7, alone=True),
        widest(filter(None, map(_source_of, items)), 9),
    )
    for name in ("source", "project", "agent", "kind"):
        if width - sum(size + 1 for size in columns[1:] if size) - 8 < (
            _LEAST_ROOM if name != "kind" else 24
        ):
            columns = columns._replace(**{name: 0})
    return columns


def row_text(item: Item, columns: Columns, note: str = "", *, selected: bool, marked: bool = False) -> Text:
    """`note` stands at the very end."""
    note = f"x{item.copies + 1:,}" if item.copies else note
    return _row(
        item, brief_span(now() - item.created) if item.created else "", columns, note, selected, marked
    )


def _badges(item: Item, is_wide: bool) -> list[tuple[str, str]]:
    usual = item.status in _PLAIN_STATUSES or (item.pane == MEMORY and item.status in ("accepted", "active"))
    if not usual and not (item.flags and item.status == "open"):
        return [(item.status, _STATUS_TONES.get(item.status, "muted"))]
    badges = [
        (flag, "danger" if flag in GUARDED else "warning") for flag in (*item.flags, *["cut"] * item.cut)
    ]
    shown = 2 if is_wide else 1
    return (
        [*badges[: shown - 1], (f"{badges[shown - 1][0]}+", badges[shown - 1][1])]
        if badges[shown:]
        else badges
    )


def title_of(item: Item) -> str:
    """A fold of one section goes by its heading."""
    is_section = item.copies and item.group_key.startswith("section-")
    return item.heading if is_section and item.heading else item.title


@lru_cache(maxsize=512)
def _row(item: Item, age: str, columns: Columns, note: str, selected: bool, marked: bool) -> Text:
    cells = (item.agent, _project_of(item), _kind_of(item), _source_of(item))
    own = zip(cells, columns[1:], ("label", "command", "muted", "muted"), strict=True)
    start = [
        (">" if selected else " ", "accent"),
        ("*" if marked else " ", "accent"),
        SIGNS.get(item.change, ("", "")),
        (f"{age:>4} ", "muted"),
        *((f"{padded(text, size)} ", tone) for text, size, tone in own if size),
    ]
    badges = (
        (f"{one_line(text)} ", tone) for text, tone in _badges(item, columns.width >= _ROOM_FOR_ALL_FLAGS)
    )
    end = [(" ", ""), *badges, (note and f"{note} ", "strong" if item.copies else "muted")]
    room = columns.width - sum(cell_len(text) for text, _ in (*start, *end))
    tone = "muted" if item.status in (GONE, "undone") else "strong" if marked else ""
    return in_tones((*start, (padded(title_of(item), room), tone), *end), "selected" if selected else "")
