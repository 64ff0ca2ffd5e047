"""`reclaw slash`."""

import os

import click

from reclaw_tui.capture.note_bytes import LARGEST_NOTE
from reclaw_tui.cli.capture.reading import STDIN, read_input
from reclaw_tui.model.errors import UsageError
from reclaw_tui.review.slash import arguments_for


@click.command()
@click.option("--session", "session_key", default="", metavar="KEY", help="The session that it was typed in.")
@click.pass_context
def slash(ctx: click.Context, session_key: str) -> None:
    """Run the words that follow /reclaw, which come on stdin.

    They may name check, recall, explain, capture, sessions, summary, timeline, session close, session
    import or sync. No flag that decides, or that names a file, is taken.
    """
    if len(typed := read_input(STDIN, LARGEST_NOTE + 1)) > LARGEST_NOTE:
        raise UsageError(f"/reclaw takes at most {LARGEST_NOTE >> 20} MiB.")
    name, *arguments = arguments_for(typed.decode("utf-8-sig", "replace"), session_key)
    # Closing a session is logged, and it was not the gateway's user who asked.
    os.environ["RECLAW_OPERATOR"] = "chat"
    root = ctx.find_root()
    assert isinstance(root.command, click.Group)
    command = root.command.get_command(root, name)
    assert command
    with command.make_context(name, arguments, parent=root) as inner:
        command.invoke(inner)
