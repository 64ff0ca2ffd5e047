"""Opening the console, on the host's stores or on the demo's."""

import os
import signal
import sys
import tempfile
import traceback
from pathlib import Path

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import tell
from reclaw_tui.model.errors import ReclawError, UsageError
from reclaw_tui.review.desk import Desk
from reclaw_tui.stores.settings import Settings
from reclaw_tui.ui.keymap import Keymap


def require_terminal() -> None:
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


def open_console(desk: Desk, host: str = "") -> None:
    from reclaw_tui.ui.app import Console

    app = Console(desk, keymap_of(desk.settings), host)
    # Leaving through the app gives the terminal back; each decision is on disk already.
    signal.signal(signal.SIGTERM, lambda number, _: app.exit(return_code=128 + number))
    app.run(mouse=desk.settings["console.mouse"])
    if crash := getattr(app.crash, "error", app.crash):
        # The frames and the type, without the message: that may quote stored text.
        click.echo("".join(traceback.format_tb(crash.__traceback__)), err=True)
        tell(f"reclaw crashed with {type(crash).__name__}. Every decision so far is saved.")
    sys.exit(app.return_code or 0)


@click.command()
@pass_invocation
def demo(invocation: Invocation) -> None:
    """Open the console on a week of an invented ops host. It is deleted when you quit."""
    from reclaw_tui.demo.build import HOST, demo_desk

    require_terminal()
    # A dropped connection must remove the folder too.
    signal.signal(signal.SIGHUP, lambda number, _: sys.exit(128 + number))
    with tempfile.TemporaryDirectory(prefix="reclaw-demo-") as folder:
        desk = demo_desk(Path(folder), invocation.settings, read_only=invocation.read_only)
        try:
            open_console(desk, HOST)
        finally:
            desk.close()
