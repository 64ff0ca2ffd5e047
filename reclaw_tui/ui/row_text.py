"""One row of a list."""

from functools import lru_cache

from rich.text import Text

from reclaw_tui.model.clock import now
from reclaw_tui.model.flags import GUARDED
from reclaw_tui.model.items import LOG, MEMORY, Item
from reclaw_tui.review.query import CATEGORY_LABELS
from reclaw_tui.text.phrases import brief_span
from reclaw_tui.ui.pane import GONE
from reclaw_tui.ui.styled import cell, joined, styled

_PLAIN_STATUSES = ("pending", "done")
_STATUS_TONES = {"unreadable": "danger", "locked": "warning", "open": "good"}
_ACTOR_WIDTH = 8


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
    return "", ""


@lru_cache(maxsize=512)
def _row(item: Item, age: str, width: int, note: str, selected: bool, marked: bool) -> Text:
    def tone(name: str) -> str:
        # Colours inside a reversed row would turn into patches of background.
        return "" if selected else name

    if item.pane == LOG:
        kind = cell(item.source, _ACTOR_WIDTH, tone("muted"))
    else:
        kind = cell(CATEGORY_LABELS.get(item.category, item.category[:4]), 4, tone("muted"))
    badge, badge_tone = _badge(item)
    start = joined(">" if selected else " ", styled("*" if marked else " ", tone("accent")))
    start = joined(start, styled(f"{age:>4} ", tone("muted")), kind, " ")
    end = joined(
        " ",
        styled(badge, tone(badge_tone)),
        " " if badge else "",
        styled(note and f"{note} ", tone("strong")),
    )
    title_tone = "muted" if item.status in (GONE, "undone") else "strong" if marked else ""
    row = joined(start, cell(item.title, width - start.cell_len - end.cell_len, tone(title_tone)), end)
    if selected:
        row.stylize("reverse")
    return row
