"""The procedural commands."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from reclaw_tui.capture.procedures.body import parse_procedure
from reclaw_tui.cli.groups import Commands
from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.items import ids_argument
from reclaw_tui.cli.output import json_option, print_json, say, tell, with_progress
from reclaw_tui.cli.procedures import options
from reclaw_tui.cli.review.deciding import decide, reason_option
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.sources.remnic.files.memories import Memories
from reclaw_tui.sources.remnic.items import title_of
from reclaw_tui.sources.remnic.procedures.recall import recall_procedures
from reclaw_tui.sources.remnic.procedures.stats import procedure_stats, stats_text
from reclaw_tui.sources.remnic.source import RemnicSource
from reclaw_tui.storage.procedure_settings import load_procedural
from reclaw_tui.text.phrases import quoted


@click.group(cls=Commands)
def procedural() -> None:
    """Mine, recall, count and retire procedures."""


@procedural.command()
@options.format_option("text", "json")
@options.memory_dir_option
@options.namespace_option
@json_option
@pass_invocation
def stats(invocation: Invocation, form: str, memory_dir: Path | None, namespace: str, as_json: bool) -> None:
    """Count the procedures, in Remnic's schema 1."""
    places = options.pointed_at(invocation, memory_dir).places
    config = load_procedural(invocation.settings, places)
    counted = procedure_stats(Memories(places.memory.path), config, namespace)
    if as_json or form == "json":
        print_json(counted)
    else:
        say(stats_text(counted))


@procedural.command()
@options.dry_run_option
@json_option
@pass_invocation
def mine(invocation: Invocation, dry_run: bool, as_json: bool) -> None:
    """Draft a procedure for each job that the agent keeps doing. It is safe to run from cron."""
    from reclaw_tui.sources.remnic.procedures.mining import Mining

    mining = Mining(invocation.backend, dry_run=dry_run)
    with_progress(mining.steps())
    report = mining.report
    if as_json:
        written = [
            {
                "id": None if dry_run else memory.id,
                "path": None
                if dry_run
                else str(invocation.backend.context.source(RemnicSource).memories.locate(path)),
                "title": title_of(memory),
                "status": "active" if memory.id in report.promoted else memory.status,
                "steps": [asdict(step) for step in parse_procedure(memory.body).steps],
                "structuredAttributes": memory.attributes,
            }
            for path, memory in report.written.items()
        ]
        print_json(
            {
                "clustersProcessed": report.clusters,
                "proceduresWritten": len(written),
                **({"skippedReason": report.skipped} if report.skipped else {}),
                "dryRun": dry_run,
                "runsRead": report.runs,
                "written": written,
                "refreshed": report.refreshed,
                "promoted": report.promoted,
                "failed": [{"error": failure} for failure in report.failures],
            }
        )
    else:
        for memory in report.written.values():
            what = f"{quoted(title_of(memory))}, from {memory.attributes['trajectory_count']} runs."
            say(f"Would draft {what}" if dry_run else f"{memory.id}: Drafted {what}")
        for name in report.promoted:
            say(f"{name}: {'Would be promoted' if dry_run else 'Promoted'}.")
        say(report.summary)
    for message in (*report.notes, *(f"reclaw: {failure}" for failure in report.failures)):
        tell(message)
    if report.failures:
        raise click.exceptions.Exit(1)


@procedural.command()
@click.argument("prompt", nargs=-1, required=True)
@click.option(
    "--ranking",
    type=click.Choice(("reclaw", "plugin")),
    help="`plugin` gives Remnic's choice. Default: the setting recall.ranking.",
)
@options.namespace_option
@json_option
@pass_invocation
def recall(
    invocation: Invocation, prompt: Sequence[str], ranking: str | None, namespace: str, as_json: bool
) -> None:
    """Print the procedures that the agent is given for a prompt that starts a task."""
    text = " ".join(prompt)
    found = recall_procedures(text, invocation.places, invocation.settings, ranking or "", namespace)
    if as_json:
        print_json(
            {
                "prompt": text,
                "enabled": found.enabled,
                "task_initiation": found.starts_task,
                "procedure_ids": [match.memory.id for match in found.matches],
                "procedures": [
                    {"id": match.memory.id, "title": title_of(match.memory), "score": round(match.score, 4)}
                    for match in found.matches
                ],
                "block": found.block or None,
            }
        )
    elif found.block:
        say(found.block)
    elif not found.enabled:
        tell("Recall is off: procedural.enabled is false.")
    else:
        tell("No active procedure fits." if found.starts_task else "The prompt does not start a task.")


def _add_decision(action: str, summary: str) -> None:
    @procedural.command(action, help=summary)
    @ids_argument
    @reason_option
    @json_option
    @pass_invocation
    def command(invocation: Invocation, ids: Sequence[str], reason: str, as_json: bool) -> None:
        decide(invocation, action, ids, Options(reason), as_json)


_add_decision("quarantine", "Hold procedures out of both recall and review.")
_add_decision("demote", "Send active or quarantined procedures back to review.")
_add_decision("archive", "Move procedures to Remnic's archive.")
