"""Remake screenshots/ from the demo, its animation too: uv run scripts/screenshots.py

Give it SVG files, such as the snapshots of the tests, to render those to PNG instead.
"""

import asyncio
import io
import os
import re
import sys
import tempfile
import time
from pathlib import Path

import resvg_py
from PIL import Image
from rich.console import Console as Recorder
from rich.terminal_theme import TerminalTheme
from textual import events

from reclaw_tui.demo.build import FIRST_FRAME, demo_backend
from reclaw_tui.storage.settings import Settings
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render.themes import THEMES
from reclaw_tui.ui.terminal.app import Console

FOLDER = Path(__file__).parent.parent / "screenshots"
FONT = "DejaVu Sans Mono"


def terminal(background, foreground, colours):
    def rgb(code):
        return tuple(bytes.fromhex(code))

    return TerminalTheme(rgb(background), rgb(foreground), [rgb(code) for code in colours.split()])


DARK = terminal("16181d", "d8dee9", "16181d f07178 a3d977 e6c384 7aa2f7 d19af0 7dcfff d8dee9")
LIGHT = terminal("fdfdfb", "24292f", "24292f cf222e 116329 7d4e00 0969da 8250df 1b7c83 fdfdfb")
# What stands for pasting it, among the keys.
ANSWER = "PgBouncer on db-2 listens on port 6433, so point the reports job there."

# The size, the theme, and the keys that lead there.
SHOTS = {
    "changes": ((120, 34), "dark", "0 enter"),
    "drafts": ((120, 32), "dark", "j j a j j"),
    "proposals": ((120, 30), "dark", "1"),
    "outdated": ((120, 22), "dark", "O"),
    "sessions": ((120, 32), "dark", "2 j"),
    "conflicts": ((120, 26), "dark", "3"),
    "procedures": ((120, 30), "dark", "4 j"),
    "memory": ((120, 32), "dark", " ".join(("5 /", *"grafana", "space", *"restart", "enter"))),
    "blame": ((120, 26), "dark", "0 enter j j j j j j j B"),
    "overview": ((120, 22), "dark", "7"),
    "triage": ((120, 30), "dark", "s"),
    "merge": ((120, 34), "dark", "j m"),
    "log": ((120, 26), "dark", "3 n 6"),
    "light-80x24": ((80, 24), "light", "3 j"),
}
# A review: each step's keys, the words over it, and the seconds for which it stays.
FILM = (
    ("0 enter", "Overnight, the agents rewrote their memory", 3),
    ("j j", "j: a threshold was changed", 2.5),
    ("a", "a keeps it, r reverts it, and u undoes either", 2),
    ("G k", "This order came from a web page, and no person gave it", 4),
    ("r P", "P: what each agent is given in every prompt", 4),
    ("q O", "O: this fact names a file that has left the code", 4),
    ("N", "N gives it its new name, in every entry", 3.5),
    ("y paste", "Paste a wrong answer, to find the memory behind it", 3.5),
)


def to_png(svg):
    svg = re.sub(r"font-family: (Fira Code|arial)[^;]*;", f"font-family: {FONT};", svg)
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, monospace_family=FONT))


async def shoot(size, theme, *steps):
    """A picture after each step, which is its keys and its title."""
    pictures = []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOME"] = folder
        backend = demo_backend(Path(folder, ".openclaw"), Settings())
        app = Console(lambda: backend, Keymap({}), FIRST_FRAME._replace(host="ops-1"))
        app.tones = THEMES[theme]
        async with app.run_test(size=size) as pilot:
            while not (app.controller and backend.traces.is_ready):
                await pilot.pause(0.05)
            for keys, title, *_ in steps:
                for key in keys.split():
                    app.post_message(events.Paste(ANSWER)) if key == "paste" else await pilot.press(key)
                await pilot.pause(0.7)
                pictures.append(to_png(export(app, LIGHT if theme == "light" else DARK, title)))
        backend.close()
    return pictures


def export(app, colours, title):
    """Textual's own export would not draw the terminal's colours as a terminal does."""
    width, height = app.size
    with Path(os.devnull).open("w") as nowhere:
        recorder = Recorder(width=width, height=height, file=nowhere, force_terminal=True, record=True)
        recorder.print(app.screen._compositor.render_update(full=True, simplify=True))
    return recorder.export_svg(title=title, theme=colours)


def film():
    frames = [
        Image.open(io.BytesIO(png)).convert("RGB") for png in asyncio.run(shoot((110, 26), "dark", *FILM))
    ]
    first, *rest = (frame.quantize(128, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        FOLDER / "review.gif",
        save_all=True,
        append_images=rest,
        duration=[s * 1000 for *_, s in FILM],
        loop=0,
    )


def prepare():
    os.environ.update(RECLAW_NOW="2026-12-01T12:00:00Z", RECLAW_OPERATOR="ops", TZ="UTC", LANG="C.UTF-8")
    time.tzset()


def main():
    for name in sys.argv[1:]:
        Path(tempfile.gettempdir(), Path(name).stem + ".png").write_bytes(to_png(Path(name).read_text()))
    if sys.argv[1:]:
        print(f"Written to {tempfile.gettempdir()}")
        return
    prepare()
    for name, (size, theme, keys) in SHOTS.items():
        (FOLDER / f"{name}.png").write_bytes(*asyncio.run(shoot(size, theme, (keys, "reclaw"))))
    film()


if __name__ == "__main__":
    main()
