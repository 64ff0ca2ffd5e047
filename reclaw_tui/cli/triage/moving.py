"""`reclaw move`."""

from pathlib import Path

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option
from reclaw_tui.cli.review.deciding import finish, reason_option
from reclaw_tui.workflows.moving import moving, project_named


@click.command()
@click.argument("old")
@click.argument("new", type=click.Path(path_type=Path))
@reason_option
@json_option
@pass_invocation
def move(invocation: Invocation, old: str, new: Path, reason: str, as_json: bool) -> None:
    """Give a Claude Code project's memory to the project in the folder NEW, as one decision.

    OLD is the folder that the project had, or the id of any of its entries.
    """
    backend = invocation.backend
    source, project = project_named(backend, old)
    finish(backend, lambda: moving(backend, source, project, str(new), reason), as_json)
