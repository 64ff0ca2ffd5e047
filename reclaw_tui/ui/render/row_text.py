"""One row of a list."""

import re
from functools import lru_cache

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
_ACTOR_WIDTH = 8
_FILE_WIDTH = 9
SIGNS = {"added": ("+", "good"), "edited": ("~", "warning"), "removed": ("-", "danger")}


def row_text(item: Item, width: int, note: str = "", *, selected: bool, marked: bool = False) -> Text:
    """`note` stands at the very end."""
    note = f"x{item.copies + 1:,}" if item.copies else note
    return _row(item, brief_span(now() - item.created) if item.created else "", width, note, selected, marked)


def _badge(item: Item) -> tuple[str, str]:
    usual = item.status in _PLAIN_STATUSES or (item.pane == MEMORY and item.status in ("accepted", "active"))
    if not usual and not (item.flags and item.status == "open"):
        return item.status, _STATUS_TONES.get(item.status, "muted")
    if item.flags:
        gravest, *others = item.flags
        return gravest + "+" * bool(others), "danger" if gravest in GUARDED else "warning"
    return ("cut", "warning") if item.cut else ("", "")


def _file_of(item: Item) -> str:
    """A daily note is known by its day."""
    name = item.source.partition(":")[2].rpartition("/")[2] or item.source
    return re.sub(r"^\d{4}-(?=\d\d-\d\d)", "", name)


def title_of(item: Item) -> str:
    """A fold of one section goes by its heading."""
    is_section = item.copies and item.group_key.startswith("section-")
    return item.heading if is_section and item.heading else item.title


@lru_cache(maxsize=512)
def _row(item: Item, age: str, width: int, note: str, selected: bool, marked: bool) -> Text:
    if item.pane == LOG:
        kind = padded(item.source, _ACTOR_WIDTH)
    elif item.pane == CHANGES:
        kind = padded(_file_of(item), _FILE_WIDTH)
    else:
        kind = padded(CATEGORY_LABELS.get(item.category, item.category[:4]), 4)
    badge, badge_tone = _badge(item)
    start = [
        (">" if selected else " ", ""),
        ("*" if marked else " ", "accent"),
        SIGNS.get(item.change, ("", "")),
        (f"{age:>4} {kind} ", "muted"),
    ]
    end = [(" ", ""), (badge and f"{one_line(badge)} ", badge_tone), (note and f"{note} ", "strong")]
    room = width - sum(cell_len(text) for text, _ in (*start, *end))
    tone = "muted" if item.status in (GONE, "undone") else "strong" if marked else ""
    parts = (*start, (padded(title_of(item), room), tone), *end)
    # Colours inside a reversed row would turn into patches of background.
    return in_tones([("".join(text for text, _ in parts), "selected")] if selected else parts)
