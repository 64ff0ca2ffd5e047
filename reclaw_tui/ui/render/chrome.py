"""The lines around the panels: tabs, borders with their titles, and hints of keys."""

from collections.abc import Mapping
from functools import lru_cache

from rich.text import Text

from reclaw_tui.model.items import MEMORY
from reclaw_tui.ui.input.actions import OVERVIEW, PANES
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render.styled import fitted, in_tones, joined, styled

TOP, MIDDLE, BOTTOM = "╭╮", "├┤", "╰╯"
_NOTHING = Text()


def tabs(keymap: Keymap, counts: Mapping[str, str], active: str, width: int) -> dict[str, Text]:
    """No name is cut. Until they fit, one after another is left out: first those of empty panes."""
    panes = (*PANES, OVERVIEW)
    unnamed = sorted(
        (pane for pane in reversed(panes) if pane != active),
        key=lambda pane: (pane in counts, pane == MEMORY),
    )

    def tab(pane: str, is_named: bool) -> Text:
        key, count = "".join(keymap.keys(f"pane_{pane}")[:1]), counts.get(pane, "")
        if pane == active:
            return styled(f"[{key} {pane.capitalize()} {count}".rstrip() + "]", "tab")
        name = f" {pane.capitalize()}{' ' * bool(count)}" if is_named else ":" * bool(count)
        return in_tones([(f" {key}", "muted"), (name, ""), (f"{count} ", "accent")])

    for count in range(len(unnamed) + 1):
        drawn = {pane: tab(pane, pane not in unnamed[:count]) for pane in panes}
        if sum(one.cell_len for one in drawn.values()) <= width:
            return drawn
    return {active: drawn[active]}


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
