"""Remake screenshots/ from the demo: uv run scripts/screenshots.py

Give it SVG files, such as the snapshots of the tests, to render those to PNG instead.
"""

import asyncio
import os
import re
import sys
import tempfile
import time
from pathlib import Path

import resvg_py
from rich.console import Console as Recorder
from rich.terminal_theme import TerminalTheme

from reclaw_tui.demo.build import FIRST_FRAME, demo_backend
from reclaw_tui.storage.settings import Settings
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.terminal.app import Console

FOLDER = Path(__file__).parent.parent / "screenshots"
FONT = "DejaVu Sans Mono"


def theme(background, foreground, colours):
    def rgb(code):
        return tuple(bytes.fromhex(code))

    return TerminalTheme(rgb(background), rgb(foreground), [rgb(code) for code in colours.split()])


DARK = theme("16181d", "d8dee9", "16181d f07178 a3d977 e6c384 7aa2f7 d19af0 7dcfff d8dee9")
LIGHT = theme("fdfdfb", "24292f", "24292f cf222e 116329 7d4e00 0969da 8250df 1b7c83 fdfdfb")

# The size, the terminal's colours, and the keys that lead there.
SHOTS = {
    "changes": ((120, 22), DARK, "0 j"),
    "drafts": ((120, 26), DARK, "j a j j"),
    "sessions": ((120, 30), DARK, "2 j"),
    "conflicts": ((120, 26), DARK, "3"),
    "procedures": ((120, 30), DARK, "4 j"),
    "memory": ((120, 32), DARK, " ".join(("5 /", *"grafana", "space", *"restart", "enter"))),
    "triage": ((120, 30), DARK, "s"),
    "merge": ((120, 34), DARK, "m"),
    "log": ((120, 26), DARK, "3 n 6"),
    "light-80x24": ((80, 24), LIGHT, "3 j"),
}


def to_png(svg):
    svg = re.sub(r"font-family: (Fira Code|arial)[^;]*;", f"font-family: {FONT};", svg)
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, monospace_family=FONT))


async def shoot(size, colours, keys):
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOME"] = folder
        backend = demo_backend(Path(folder, ".openclaw"), Settings())
        app = Console(lambda: backend, Keymap({}), FIRST_FRAME._replace(host="ops-1"))
        async with app.run_test(size=size) as pilot:
            while not app.controller or app.controller.watcher.loading:
                await pilot.pause(0.05)
            await pilot.press(*keys.split())
            await pilot.pause(0.3)
            svg = export(app, colours)
        backend.close()
    return svg


def export(app, colours):
    """Textual's own export would not draw the terminal's colours as a terminal does."""
    width, height = app.size
    with Path(os.devnull).open("w") as nowhere:
        recorder = Recorder(width=width, height=height, file=nowhere, force_terminal=True, record=True)
        recorder.print(app.screen._compositor.render_update(full=True, simplify=True))
    return recorder.export_svg(title="reclaw", theme=colours)


def main():
    for name in sys.argv[1:]:
        Path(tempfile.gettempdir(), Path(name).stem + ".png").write_bytes(to_png(Path(name).read_text()))
    if sys.argv[1:]:
        print(f"Written to {tempfile.gettempdir()}")
        return
    os.environ.update(RECLAW_NOW="2026-12-01T12:00:00Z", RECLAW_OPERATOR="ops", TZ="UTC", LANG="C.UTF-8")
    time.tzset()
    for name, shot in SHOTS.items():
        (FOLDER / f"{name}.png").write_bytes(to_png(asyncio.run(shoot(*shot))))


if __name__ == "__main__":
    main()
