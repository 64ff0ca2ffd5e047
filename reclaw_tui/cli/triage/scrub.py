"""`reclaw scrub`."""

import sys
from collections.abc import Iterable, Sequence

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.items import ids_argument
from reclaw_tui.cli.output import json_option, print_json, say, tell, with_progress
from reclaw_tui.cli.review.deciding import consents
from reclaw_tui.model.detail import Block
from reclaw_tui.model.errors import Refused, UsageError
from reclaw_tui.text.safe import visible
from reclaw_tui.workflows.scrub import carrying_out
from reclaw_tui.workflows.scrub.file_sweep import Spot
from reclaw_tui.workflows.scrub.report import ROTATE

_UNWRAPPED = 100_000


def _text(blocks: Iterable[Block]) -> str:
    from reclaw_tui.ui.render.layout import lay_out

    return visible("\n".join(line.plain.rstrip() for line in lay_out(blocks, _UNWRAPPED)))


def _confirm(plan: carrying_out.ScrubPlan) -> None:
    click.echo(_text(carrying_out.plan_blocks(plan)), err=True)
    if not sys.stdin.isatty():
        raise UsageError("scrub cannot be undone, and there is no terminal to confirm on; add --yes.")
    if not click.confirm("Scrub?", err=True):
        raise Refused("Nothing was changed.")


def _as_json(report: carrying_out.ScrubReport, done: list[str], failed: dict[str, str]) -> dict[str, object]:
    plan = report.plan

    def spots(found: Iterable[Spot]) -> list[dict[str, str]]:
        return [
            {"where": plan.eraser.erase(spot.where), "why": plan.eraser.erase(spot.why)} for spot in found
        ]

    return {
        "action": "scrub",
        "entry": report.entry,
        "clean": report.clean,
        "done": [{"id": name} for name in done],
        "failed": [{"id": name, "error": error} for name, error in failed.items()],
        "secrets": [{"kind": s.kind, "masked": s.masked, "common": s.common} for s in plan.secrets],
        "cleaned": [
            {"kind": place.kind, "where": plan.eraser.erase(place.where)} for place in report.cleaned
        ],
        "not_cleaned": spots(report.failed),
        "out_of_reach": spots(
            [*plan.unreachable, *(Spot(what, "it is not searched") for what in plan.beyond)]
        ),
        "advice": ROTATE if plan.items else "",
    }


@click.command()
@ids_argument
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@json_option
@pass_invocation
def scrub(invocation: Invocation, ids: Sequence[str], yes: bool, as_json: bool) -> None:
    """Remove the secrets of these items from every place that holds them. This cannot be undone."""
    backend = invocation.backend
    items, failed = {}, {}
    for name in ids:
        try:
            item = carrying_out.find_for_scrub(backend, name)
            items[item.key] = item
        except Refused as error:
            failed[name] = str(error)
    plan = carrying_out.plan_scrub(backend, list(items.values()))
    if not (yes or as_json) and consents(backend, plan.files.unasked):
        plan = carrying_out.plan_scrub(backend, list(items.values()))
    failed |= {backend.queues.public_id(item): plan.eraser.erase(str(error)) for item, error in plan.refused}
    for name, reason in failed.items():
        tell(f"reclaw: {name}: {reason}")
    report = carrying_out.ScrubReport(plan)
    if plan.items:
        if not yes:
            _confirm(plan)
        report = carrying_out.scrub(backend, plan)
        with_progress(report.steps)
    names = list(map(backend.queues.public_id, plan.items))
    if not report.clean:
        failed |= dict.fromkeys(names, "The scrub is not finished.")
    if as_json:
        print_json(_as_json(report, names if report.clean else [], failed))
    elif plan.items:
        say(_text(report.blocks))
    for spot in report.failed:
        tell(plan.eraser.erase(f"reclaw: not cleaned: {spot.where}: {spot.why}"))
    if failed:
        raise click.exceptions.Exit(1)
