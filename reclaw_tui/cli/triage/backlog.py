"""The commands for clearing a backlog: triage and tidy."""

from collections.abc import Sequence

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.items import ids_argument, print_blocks
from reclaw_tui.cli.output import json_option, print_json, say, tell, with_progress
from reclaw_tui.cli.review.deciding import carried_out, decide, outcome_json, report_failures
from reclaw_tui.model.detail import Heading
from reclaw_tui.model.items import CHANGES
from reclaw_tui.review.deciding.outcome import Outcome
from reclaw_tui.review.finding.lookup import find
from reclaw_tui.review.finding.query import parse_query
from reclaw_tui.review.kinds.base import Options


@click.command()
@click.argument("pane", type=click.Choice([CHANGES]), required=False)
@click.option("--apply", "applying", is_flag=True, help="Do it, as one undo step.")
@click.option("--filter", "filter_text", default="", metavar="Q", help="Only those that match.")
@json_option
@pass_invocation
def triage(invocation: Invocation, pane: str | None, applying: bool, filter_text: str, as_json: bool) -> None:
    """Show what could be done with the drafts that need no person, by reason and with examples.

    With `changes`, the same for what the agent has added to its files.
    """
    query = parse_query(filter_text)
    backend = invocation.backend
    if pane:
        with_progress(backend.look_for_changes())
    rows = [
        row for name in ([pane] if pane else ["drafts", "sessions"]) for row in backend.items(name, query)
    ]
    plan = backend.triage(rows)
    outcome = Outcome("triage")
    if not as_json and plan.count:
        print_blocks(plan.blocks())
    if applying:
        outcome = carried_out(backend, lambda: backend.decisions.triage(plan), asking=not as_json)
    if as_json:
        batches = [
            {
                "decision": kind.decision,
                "reason": kind.reason,
                "count": len(items),
                "ids": [item.id for item in items],
            }
            for kind, items in plan.batches.items()
        ]
        counts = {"drafts": plan.looked_at, "remaining": plan.remaining}
        print_json({**counts, "suggestions": batches, "applied": applying, **outcome_json(outcome)})
    elif not plan.count:
        tell("There is nothing to suggest.")
    elif applying:
        say(f"{outcome.summary} To take it back: reclaw undo")
    else:
        tell(f"Nothing was changed. To do this: reclaw triage {f'{pane} ' * bool(pane)}--apply")
    report_failures(outcome)


@click.command()
@ids_argument
@click.option("--dry-run", is_flag=True, help="Only show the diff.")
@json_option
@pass_invocation
def tidy(invocation: Invocation, ids: Sequence[str], dry_run: bool, as_json: bool) -> None:
    """Strip chat wrappers, role words and recalled blocks from drafts, records or notes, and redact them."""
    if not dry_run:
        decide(invocation, "tidy", ids, Options(), as_json)
        return
    backend = invocation.backend
    items = [find(backend, name, accepted=True) for name in ids]
    if as_json:
        texts = ((item, *backend.kinds[item.kind].tidying(item)) for item in items)
        print_json(
            [{"id": item.id, "before": before.text, "after": after.text} for item, before, after in texts]
        )
        return
    for item in items:
        diff = backend.tidy_diff(item)
        print_blocks([Heading(item.id, () if diff else ("It is tidy already.",)), *diff])
