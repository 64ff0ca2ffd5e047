"""The lines around the panels: tabs, borders with their titles, and hints of keys."""

from collections.abc import Mapping
from functools import lru_cache

from rich.text import Text

from reclaw_tui.ui.input.actions import OVERVIEW, PANES
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render.styled import fitted, in_tones, joined, styled

TOP, MIDDLE, BOTTOM = "╭╮", "├┤", "╰╯"
_NOTHING = Text()


def tabs(keymap: Keymap, counts: Mapping[str, str], active: str, width: int) -> dict[str, Text]:
    """The names are shortened, all but the active one, and then left out, until they fit."""
    for letters, with_overview in ((99, True), (4, True), (4, False), (0, False), (-1, False)):
        drawn = {}
        for pane in (*PANES, OVERVIEW):
            name, key = pane.capitalize(), "".join(keymap.keys(f"pane_{pane}")[:1])
            count = f" {counts[pane]}" if counts.get(pane) else ""
            if pane == active:
                drawn[pane] = styled(f"[{key} {name}{count}]", "tab")
            elif letters >= 0 and (pane != OVERVIEW or with_overview):
                name = name if len(name) <= letters + 2 * bool(letters) else name[:letters]
                drawn[pane] = in_tones(
                    [
                        (f" {key}{' ' * bool(name)}", "muted"),
                        (name or ":" * bool(count), ""),
                        (f"{count if name else count[1:]} ", "accent"),
                    ]
                )
        if sum(tab.cell_len for tab in drawn.values()) <= width:
            break
    return drawn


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
