"""`reclaw mute`."""

from collections.abc import Sequence

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, print_table, tell
from reclaw_tui.cli.review.deciding import finish, reason_option
from reclaw_tui.model.errors import UsageError
from reclaw_tui.review.finding.lookup import find


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--list", "listing", is_flag=True, help="List what is muted. `undo ENTRY` lifts one.")
@reason_option
@json_option
@pass_invocation
def mute(invocation: Invocation, ids: Sequence[str], listing: bool, reason: str, as_json: bool) -> None:
    """Reject a draft or an entry, and from now on suggest the same for whatever has its shape.

    Texts have one shape if they differ only in times and counts.
    """
    if listing == bool(ids):
        raise UsageError("Give either an ID or --list.")
    backend = invocation.backend
    if ids:
        items = [find(backend, name) for name in dict.fromkeys(ids)]
        finish(backend, lambda: backend.decisions.mute(items, reason), as_json)
        return
    numbers = sorted(set(backend.queues.shapes.mutes.values()), reverse=True)
    steps = list(filter(None, map(backend.journal.history.step, numbers)))
    if as_json:
        print_json(
            [
                {"entry": s.id, "at": s.at, "actor": s.actor, "title": s.title, "reason": s.reason}
                for s in steps
            ]
        )
        return
    print_table((str(step.id), step.actor, step.title) for step in steps)
    if not steps:
        tell("Nothing is muted.")
