"""`reclaw hook`."""

import click

from reclaw_tui.agent.hooks import holding
from reclaw_tui.agent.hooks.process import Line, run_hook
from reclaw_tui.cli.invocation import Invocation, pass_invocation

HOOKS = ("before_prompt_build", "before_message_write", "before_reset", holding.NAME)


@click.command()
@click.argument("name", type=click.Choice(HOOKS))
@pass_invocation
def hook(invocation: Invocation, name: str) -> None:
    """Answer a hook. The event comes on stdin, as {"event": {...}, "ctx": {...}}.

    It prints {"prependContext": "..."} or {}. On any error, or at hookTimeoutMs, it prints {}, logs the
    cause and exits 0. PreToolUse is Claude Code's, and has that program's event and answer.
    """

    if name == holding.NAME:
        if not invocation.read_only:
            holding.main()
        return

    def work(line: Line) -> None:
        from reclaw_tui.agent.hooks.events import serve

        serve(name, invocation.places, invocation.settings, invocation.read_only, line)

    run_hook(name, work, writes=name != "before_prompt_build")
