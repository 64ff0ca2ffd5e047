"""`reclaw watch`."""

import signal
import threading

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, say, tell
from reclaw_tui.model.clock import local, now
from reclaw_tui.model.errors import ReadOnly, ReclawError
from reclaw_tui.workflows.watching.loop import Watch


@click.command()
@click.option("--once", is_flag=True, help="Look once and end, as from cron.")
@json_option
@pass_invocation
def watch(invocation: Invocation, once: bool, as_json: bool) -> None:
    """Record each version of the agents' files as it appears, and tell of danger. It decides nothing.

    It tells once of each dangerous flag, and of each file that has lost most of its text, is over its limit
    or cannot be read. It prints a line, and gives that to watch.command. With --once, it exits 1 if a message
    could not be delivered.
    """
    if invocation.read_only:
        raise ReadOnly("Watching records what it sees.")
    backend = invocation.recovered_backend()
    if looked := backend.looked_in:
        raise ReclawError(f"There is nothing to watch: no store was found. Looked for {', '.join(looked)}.")

    def show(event: dict[str, object]) -> None:
        if as_json:
            print_json(event, compact=True)
        else:
            say(f"{local(now())}  {event['message']}")

    watching = Watch(backend, show, tell)
    if once:
        watching.look()
        raise click.exceptions.Exit(0 if watching.deliver() else 1)
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    watching.run(stop)
