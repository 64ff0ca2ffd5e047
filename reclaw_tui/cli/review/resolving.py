"""The resolve command."""

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.items import full_json, print_detail
from reclaw_tui.cli.output import json_option, print_json, say, tell
from reclaw_tui.cli.review.deciding import finish, reason_option
from reclaw_tui.model.errors import Refused, UsageError
from reclaw_tui.review.finding.lookup import find, find_conflicts, find_pair
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.text.phrases import quoted

_ACTIONS = ("keep-newer", "keep-older", "keep-left", "merge", "defer", "keep-both")


@click.command()
@click.argument("query", nargs=-1)
@click.option("--action", type=click.Choice(_ACTIONS), help="Without one, the conflicts are only shown.")
@click.option("--left", metavar="ID", help="One record of the pair.")
@click.option("--right", metavar="ID", help="The other record.")
@reason_option
@json_option
@pass_invocation
def resolve(
    invocation: Invocation,
    query: tuple[str, ...],
    action: str | None,
    left: str | None,
    right: str | None,
    reason: str,
    as_json: bool,
) -> None:
    """Show or settle a conflict, named by its id, by some of its words, or by its two records."""
    if (left is None) != (right is None):
        raise UsageError("--left and --right go together.")
    if action and not (query or left):
        raise UsageError("--action needs a QUERY, or --left and --right.")
    if action == "keep-left" and not left:
        raise UsageError("keep-left keeps the side that --left names.")
    backend, text = invocation.backend, " ".join(query)
    found = [find_pair(backend, left, right)] if left and right else find_conflicts(backend, text)
    if action is None:
        if as_json:
            print_json([full_json(backend, item) for item in found])
        for item in () if as_json else found:
            print_detail(backend, item)
            say()
        if not found:
            tell("No conflict matches." if text else "No conflict is waiting.")
    elif not found:
        raise Refused(f"No conflict matches {quoted(text)}; see: reclaw queue conflicts")
    elif len(found) > 1:
        names = ", ".join(f"{item.id} {quoted(item.title)}" for item in found[:10])
        raise Refused(f"{len(found)} conflicts match; name one: {names}.")
    elif action == "merge":
        finish(backend, lambda: backend.decisions.merge(found, None, Options(reason)), as_json)
    else:
        options = Options(
            reason, until=backend.default_deferral(), side=find(backend, left).id if left else ""
        )
        action = action.replace("left", "side")
        finish(backend, lambda: backend.decisions.decide(action, found, options), as_json)
