"""`reclaw slash`."""

import os

import click

from reclaw_tui.agent.slash import arguments_for
from reclaw_tui.cli.capture.reading import STDIN, read_input
from reclaw_tui.cli.invocation import Invocation
from reclaw_tui.model.audience import Audience
from reclaw_tui.model.errors import Unreadable, UsageError


@click.command()
@click.option("--session", "session_key", default="", metavar="KEY", help="The session that it was typed in.")
@click.pass_context
def slash(ctx: click.Context, session_key: str) -> None:
    """Run the words that follow /reclaw, which come on stdin.

    They may name check, recall, explain, capture, sessions, summary, timeline, session close, session
    import or sync. No flag that decides, or that names a file, is taken.
    """
    try:
        typed = read_input(STDIN)
    except Unreadable as error:
        raise UsageError(f"Cannot read what follows /reclaw: {error}.") from None
    name, *arguments = arguments_for(typed.decode("utf-8-sig", "replace"), session_key)
    # Closing a session is logged, and it was not the gateway's user who asked.
    os.environ["RECLAW_OPERATOR"] = "chat"
    ctx.ensure_object(Invocation).audience = Audience.of(session_key)
    root = ctx.find_root()
    assert isinstance(root.command, click.Group)
    command = root.command.get_command(root, name)
    assert command
    with command.make_context(name, arguments, parent=root) as inner:
        command.invoke(inner)
