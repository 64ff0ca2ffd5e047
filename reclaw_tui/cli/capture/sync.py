"""`reclaw sync`."""

from dataclasses import asdict

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, print_table, say, tell, with_progress
from reclaw_tui.cli.review.deciding import failures_json
from reclaw_tui.model.clock import parse_span
from reclaw_tui.model.errors import NeedsForce, UsageError
from reclaw_tui.workflows.sync import SyncReport, start_sync


def _period(ctx: click.Context, param: click.Parameter, value: str | None) -> str:
    if value is not None and not parse_span(value):
        raise click.BadParameter(f"{value!r} is not a span such as 90m, 4h or 2d (m, h, d, w, mo or y).")
    return value or ""


@click.command()
@click.option("--since", metavar="SPAN", callback=_period, help="How far back to read; by default 4h.")
@click.option(
    "--limit", type=click.IntRange(min=1), metavar="N", help="How many sessions to read; by default 20."
)
@click.option("--channel", default="", metavar="NAME", help="Only this channel, such as discord.")
@click.option("--dry-run", is_flag=True, help="Show what would be drafted, and write nothing.")
@click.option("--accept", is_flag=True, help="Accept the new drafts at once, except flagged ones.")
@json_option
@pass_invocation
def sync(
    invocation: Invocation,
    since: str,
    limit: int | None,
    channel: str,
    dry_run: bool,
    accept: bool,
    as_json: bool,
) -> None:
    """Draft the decisions, tasks, preferences and news in what people said on the agent's channels.

    What is already in the notes, the store or the queue, or was rejected, is left out.
    """
    if dry_run and accept:
        raise UsageError("Use --dry-run or --accept, not both.")
    job = start_sync(invocation.backend, since, limit or 0, channel, dry_run, accept, invocation.audience)
    with_progress(job.steps)
    report = job.report
    items = _items(report)
    if as_json:
        print_json(
            {
                "since": report.since,
                "dry_run": report.dry_run,
                "sessions": report.sessions,
                "unread_sessions": report.unread,
                "channels": {name: asdict(news) for name, news in sorted(report.channels.items())},
                "drafts": items,
                "entry": report.acceptance.step,
                "problems": report.problems,
                "failed": failures_json(report.acceptance.failed_outright),
            }
        )
    else:
        print_table([str(item[name]) for name in ("id", "channel", "topic", "title")] for item in items)
        say(report.summary)
    _tell_the_rest(report)
    if report.failures:
        raise click.exceptions.Exit(1)


def _items(report: SyncReport) -> list[dict[str, object]]:
    accepted = {done.id: done for done in report.acceptance.done}
    waiting = "new" if report.dry_run else "pending"
    return [
        {
            "id": draft.id,
            "title": draft.title,
            "status": "accepted" if draft.id in accepted else waiting,
            **(asdict(draft.origin) if draft.origin else {}),
            "note": accepted[draft.id].note if draft.id in accepted else "",
        }
        for draft in report.drafts
    ]


def _tell_the_rest(report: SyncReport) -> None:
    outcome = report.acceptance
    held = (
        f"{each.id} stays pending: {each.error}"
        for each in outcome.failed
        if isinstance(each.error, NeedsForce)
    )
    notes = dict.fromkeys(done.note for done in outcome.done if done.note)
    for message in (*report.problems, *notes, *held, *(f"reclaw: {failure}" for failure in report.failures)):
        tell(message)
