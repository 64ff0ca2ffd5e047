"""Opening the console, on the host's stores or on the demo's."""

import gc
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.model.errors import ReclawError, UsageError
from reclaw_tui.review.first_frame import FirstFrame, first_frame_of
from reclaw_tui.storage.settings import Settings
from reclaw_tui.text.safe import visible
from reclaw_tui.ui.input.keymap import Keymap

if TYPE_CHECKING:
    from reclaw_tui.review.backend import Backend
    from reclaw_tui.storage.unsaved import Unsaved

_LEAVING_SECONDS = 5
_ENDING_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)


def _require_terminal() -> None:
    # Textual draws on stderr.
    if not all(os.isatty(descriptor) for descriptor in (0, 1, 2)) or os.environ.get("TERM") == "dumb":
        raise ReclawError(
            "The console needs a terminal (over SSH, use ssh -t). Without one, use: reclaw queue"
        )


def keymap_of(settings: Settings) -> Keymap:
    try:
        return Keymap(settings.table("keys"))
    except UsageError as error:
        raise settings.error(error) from None


def _here() -> Path | None:
    with suppress(OSError):
        return Path.cwd()
    return None


def open_console(invocation: Invocation) -> None:
    _require_terminal()
    # Starting makes many objects and no garbage. The console turns it on again.
    gc.disable()
    _run(invocation.unopened_backend, invocation.settings, first_frame_of(invocation.places), _here())


def _run(
    open_backend: "Callable[[], Backend]",
    settings: Settings,
    first_frame: FirstFrame,
    started_in: Path | None = None,
) -> None:
    from reclaw_tui.ui.terminal.app import Console

    app = Console(
        open_backend,
        keymap_of(settings),
        first_frame,
        settings["console.ascii"],
        settings["console.theme"],
        started_in,
    )

    def leave(number: int, _frame: object) -> None:
        # On a stalled link the terminal takes nothing more, and giving it back would never end.
        last_resort = threading.Timer(_LEAVING_SECONDS, os._exit, [128 + number])
        last_resort.daemon = True
        last_resort.start()
        app.leave(128 + number)

    for number in _ENDING_SIGNALS:
        signal.signal(number, leave)
    app.run(mouse=settings["console.mouse"])
    if app.failure:
        raise getattr(app.failure, "error", app.failure)
    if app.controller:
        _print_unwritten(app.controller.state.backend.unsaved)
    sys.exit(app.return_code or 0)


def _print_unwritten(unsaved: "Unsaved") -> None:
    """On a full disk, the terminal is the last place left for it."""
    with suppress(OSError):
        for path, text in unsaved.unwritten.items():
            fields = "".join(f"\n=== {label} ===\n{value}" for label, value in text.values.items())
            click.echo(visible(f"Your unsaved text could not be kept in {path.parent}:{fields}"), err=True)


@click.command()
@pass_invocation
def demo(invocation: Invocation) -> None:
    """Open the console on a week of an invented ops host. It is deleted when you quit."""
    from reclaw_tui.demo.build import FIRST_FRAME, demo_backend

    _require_terminal()
    # A connection that drops while it is being made must remove the folder too.
    for number in _ENDING_SIGNALS:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    with (
        tempfile.TemporaryDirectory(prefix="reclaw-demo-") as folder,
        closing(demo_backend(Path(folder), invocation.settings, read_only=invocation.read_only)) as backend,
    ):
        _run(lambda: backend, invocation.settings, FIRST_FRAME)
