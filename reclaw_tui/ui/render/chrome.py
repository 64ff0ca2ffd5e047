"""The lines around the panes: the header, rules and hints of keys."""

from collections.abc import Mapping
from functools import lru_cache

from rich.text import Text

from reclaw_tui.text.safe import shorten
from reclaw_tui.ui.input.actions import PANES
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render.styled import joined, spread, styled

DIVIDER = styled("│", "muted")


def tabs(keymap: Keymap, counts: Mapping[str, int], active: str, width: int) -> dict[str, Text]:
    """The names are shortened, all but the active one, until they fit."""
    for letters in (None, 6, 4, 1):
        drawn = {}
        for pane in PANES:
            name = pane.capitalize()
            if letters and pane != active and len(name) > letters:
                name = name[: min(letters, 4)]
            key = "".join(key for key in keymap.keys(f"pane_{pane}")[:1])
            count = f" {counts[pane]:,}" if pane in counts else ""
            if pane == active:
                drawn[pane] = styled(f"[{key} {name}{count}]", "selected")
            else:
                drawn[pane] = joined(styled(f" {key} ", "muted"), name, styled(f"{count} ", "strong"))
        if sum(tab.cell_len for tab in drawn.values()) <= width:
            break
    return drawn


def header(drawn_tabs: Mapping[str, Text], host: str, location: str, width: int) -> Text:
    right = joined(*drawn_tabs.values())
    for parts in (("reclaw", host, location), ("reclaw", host), ("reclaw",), ("",)):
        name, *rest = parts
        left = joined(" ", styled(name, "accent"), *(styled(f"  {part}", "muted") for part in rest), " ")
        if left.cell_len + right.cell_len <= width:
            break
    return spread(left, right, width) if right.cell_len < width else right


@lru_cache(maxsize=32)
def rule(width: int, junction: str = "", at: int = 0, left: str = "", right: str = "") -> Text:
    """A horizontal line, with a note on either side of where the columns meet."""
    split = at if junction else width
    first = f"─ {left} " if left else ""
    last = f" {shorten(right, max(width - len(first) - 4, 2))} ─" if right else ""
    line = (first[:split].ljust(split, "─") + junction).ljust(width, "─")
    return styled(line[: width - len(last)] + last, "muted")


@lru_cache(maxsize=32)
def key_hints(*pairs: tuple[str, str]) -> Text:
    return joined(*(joined(" ", styled(key, "accent"), f" {label} ") for key, label in pairs))
