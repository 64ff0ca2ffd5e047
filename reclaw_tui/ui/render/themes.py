"""What each tone looks like. No theme paints the background, which would triple what is sent for a key."""

import os
from collections.abc import Mapping

Theme = Mapping[str, str]

# The terminal's own sixteen colours, on any background. Yellow fails on light ones.
TERMINAL: Theme = {
    "muted": "dim",
    "border": "dim",
    "strong": "bold",
    "accent": "bold blue",
    "label": "blue",
    "command": "cyan",
    "program": "bold cyan",
    "good": "green",
    "warning": "magenta",
    "danger": "bold red",
    "removed": "red",
    "marked": "bold underline magenta",
    "lost": "bold underline red",
    "gained": "bold underline green",
    "selected": "reverse",
    "tab": "reverse",
}


def _in_colour(colours: str, backgrounds: str) -> Theme:
    muted, border, accent, command, good, warning, danger = (f"#{code}" for code in colours.split())
    ink, paper, bar, lost, gained, marked = (f"#{code}" for code in backgrounds.split())
    return {
        "muted": muted,
        "border": border,
        "strong": "bold",
        "accent": f"bold {accent}",
        "label": accent,
        "command": command,
        "program": f"bold {command}",
        "good": good,
        "warning": warning,
        "danger": f"bold {danger}",
        "removed": danger,
        # Each of these names both its colours, so that it can be read on the wrong background too.
        "marked": f"bold {ink} on {marked}",
        "lost": f"bold {ink} on {lost}",
        "gained": f"bold {ink} on {gained}",
        "selected": f"{ink} on {bar}",
        "tab": f"bold {paper} on {accent}",
    }


THEMES = {
    "terminal": TERMINAL,
    "dark": _in_colour(
        "8790a3 565f75 6c9ef8 3fb6c4 62b86b d99a3d f0646f", "eef1f7 14171f 2c3b5c 7d2a33 1f5e31 6b4a12"
    ),
    "light": _in_colour(
        "667085 a3abba 0b5cd5 0a7280 1a7f37 9a5b00 cf222e", "1b1f27 ffffff d5e4fb ffc9cb b4eebf ffe29a"
    ),
}


def theme_named(name: str, colour_system: str | None) -> Theme:
    """`colour_system` is Rich's name for what the terminal can show."""
    if "NO_COLOR" in os.environ or colour_system not in ("256", "truecolor"):
        return TERMINAL
    if name != "auto":
        return THEMES[name]
    # Asking the terminal would cost a round trip, and a late answer would be taken for keys.
    return THEMES["light" if os.environ.get("COLORFGBG", "").rpartition(";")[2] in ("7", "15") else "dark"]
