"""The lines around the panels: tabs, borders with their titles, and hints of keys."""

from collections.abc import Mapping
from functools import lru_cache

from rich.text import Text

from reclaw_tui.model.items import CHANGES
from reclaw_tui.text.phrases import counted
from reclaw_tui.ui.input.actions import OVERVIEW, PANES
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render.styled import fitted, in_tones, joined, styled

TOP, MIDDLE, BOTTOM = "╭╮", "├┤", "╰╯"
_NOTHING = Text()


def tabs(keymap: Keymap, counts: Mapping[str, int], files: int, active: str, width: int) -> dict[str, Text]:
    """No name is cut. To fit, they do without their keys, and then Changes counts no files."""
    panes = (*PANES, OVERVIEW)

    def tab(pane: str, has_key: bool, has_unit: bool) -> Text:
        key = "".join(keymap.keys(f"pane_{pane}")[:1]) * has_key
        count = f"{counts[pane]:,}" if counts.get(pane) else ""
        count = counted(files, "file") if has_unit and files and pane == CHANGES else count
        if pane == active:
            return styled(f"[{' '.join(filter(None, (key, pane.capitalize(), count)))}]", "tab")
        parts = [(f"{key} " * bool(key), "muted"), (pane.capitalize(), ""), (f" {count}".rstrip(), "accent")]
        if has_unit:
            return in_tones([(" ", ""), *parts, (" ", "")])
        return in_tones(
            [*parts, ("│" * (pane != panes[-1] and panes[panes.index(pane) + 1] != active), "border")]
        )

    for style in ((True, True), (False, True), (False, False)):
        drawn = {pane: tab(pane, *style) for pane in panes}
        if sum(one.cell_len for one in drawn.values()) <= width:
            return drawn
    # On a very narrow screen they scroll, and a mark says on which side there are more.
    shown = list(panes)
    while shown[1:] and sum(drawn[pane].cell_len for pane in shown) + 2 > width:
        shown.pop(0 if shown.index(active) * 2 >= len(shown) else -1)
    first, last = panes.index(shown[0]), panes.index(shown[-1])
    before, after = panes[:first][-1:], panes[last + 1 :][:1]
    marks = [dict.fromkeys(side, styled(mark, "muted")) for side, mark in ((before, "<"), (after, ">"))]
    return marks[0] | {pane: drawn[pane] for pane in shown} | marks[1]


def border(
    corners: str, width: int, left: Text = _NOTHING, right: Text = _NOTHING, tight: bool = False
) -> Text:
    """With a title near each end. The right one goes if both do not fit."""
    left = (
        left
        if tight or not left
        else joined(" ", left if left.cell_len < width - 5 else fitted(left, width - 6), " ")
    )
    right = joined(" ", right, " ") if right and left.cell_len + right.cell_len + 7 <= width else _NOTHING
    start, end = corners[0] + "─" * (not tight), "─" * bool(right) + corners[1]
    filling = "─" * (width - left.cell_len - right.cell_len - len(start) - len(end))
    return joined(styled(start, "border"), left, styled(filling, "border"), right, styled(end, "border"))


def rule(width: int, left: str = "", right: str = "") -> Text:
    return border("──", width, styled(left, "muted"), styled(right, "muted"))


@lru_cache(maxsize=32)
def key_hints(*pairs: tuple[str, str]) -> Text:
    return joined(*(joined(" ", styled(key, "accent"), f" {label} ") for key, label in pairs))
