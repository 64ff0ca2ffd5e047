"""`reclaw move`."""

from collections.abc import Sequence

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option
from reclaw_tui.cli.review.deciding import finish, reason_option
from reclaw_tui.model.errors import Refused, UsageError
from reclaw_tui.review.arranging.outline import spot_of
from reclaw_tui.review.arranging.places import Spot, Target
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.lookup import find
from reclaw_tui.workflows.arranging import decisions
from reclaw_tui.workflows.arranging.targets import file_at
from reclaw_tui.workflows.moving import moving, project_named


def _spot(backend: Backend, name: str) -> Spot:
    if (spot := spot_of(find(backend, name))) is None:
        raise Refused(
            f"{name} is no entry of an agent's file. To write it to one: reclaw remember TEXT --to FILE"
        )
    return spot


@click.command()
@click.argument("names", metavar="ID... | OLD NEW", nargs=-1, required=True)
@click.option("--to", metavar="FILE", help="Any agent's file of memory or instructions. It may be new.")
@click.option("--under", default="", metavar="HEADING", help="One that is not there is made.")
@click.option("--copy", is_flag=True, help="Leave the entries where they are, too.")
@reason_option
@json_option
@pass_invocation
def move(
    invocation: Invocation,
    names: Sequence[str],
    to: str | None,
    under: str,
    copy: bool,
    reason: str,
    as_json: bool,
) -> None:
    """Move entries to a file, in the form that its agent uses, as one decision.

    Without --to, give a Claude Code project's memory to the project in the folder NEW. OLD is the folder
    that the project had, or the id of any of its entries.
    """
    if to is None and (under or copy or len(names) != 2):
        raise UsageError("Give ID... --to FILE, or OLD NEW.")
    backend = invocation.backend
    if to is None:
        source, project = project_named(backend, names[0])
        finish(backend, lambda: moving(backend, source, project, names[1], reason), as_json)
    else:
        spots, target = [_spot(backend, name) for name in names], Target(file_at(backend, to), under)
        finish(backend, lambda: decisions.moving(backend, spots, [target], copy, reason), as_json)
