"""`reclaw import backboard` and `reclaw export backboard`."""

from collections.abc import Sequence

import click

from reclaw_tui.cli.capture.reading import require_writable
from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.items import item_json
from reclaw_tui.cli.memories.backboard_options import account_for, latest, scope_option, session_option
from reclaw_tui.cli.output import json_option, print_json, print_table, say, tell, with_progress
from reclaw_tui.cli.review.deciding import outcome_json, reason_option, report_failures
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.records import Record
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.outcome import Outcome
from reclaw_tui.review.finding.lookup import find
from reclaw_tui.sources.backboard.access import NAME
from reclaw_tui.sources.backboard.transfer import Export, Importing, new_id
from reclaw_tui.text.phrases import counted
from reclaw_tui.text.safe import shorten


@click.command(NAME)
@scope_option
@session_option
@json_option
@pass_invocation
def import_backboard(invocation: Invocation, scope: str, session: str, as_json: bool) -> None:
    """Make drafts of Backboard's memories, each only once, with secrets redacted."""
    require_writable(invocation)
    memories = latest(account_for(invocation), scope, session)
    importing = Importing(backend := invocation.backend)
    with_progress(importing.load(memories[::-1]))
    if as_json:
        drafts = [
            item_json(backend, find(backend, backend.stores.drafts.path_of(name))) for name in importing.added
        ]
        print_json({"source": NAME, "drafts": drafts, "present": importing.present})
    else:
        present = f" It had {importing.present:,} already." if importing.present else ""
        say(f"Imported {counted(len(importing.added), 'draft')} from Backboard into the store.{present}")


def _record(backend: Backend, name: str) -> Record:
    if (record := backend.stores.records.get(find(backend, name, accepted=True).id)) is None:
        raise Refused(f"{name} is not an accepted record.")
    return record


@click.command(NAME)
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--dry-run", is_flag=True, help="List what would be sent, and send none of it.")
@reason_option
@json_option
@pass_invocation
def export_backboard(
    invocation: Invocation, ids: Sequence[str], dry_run: bool, reason: str, as_json: bool
) -> None:
    """Send accepted records to Backboard, each only once, as one undo step. Never one with a secret."""
    if not dry_run:
        require_writable(invocation)
    account_for(invocation)
    backend = invocation.backend
    export = Export.of(backend, [_record(backend, name) for name in ids])
    outcome = Outcome("export")
    if not dry_run:
        job = export.job(reason)
        with_progress(job.steps)
        outcome = job.outcome
    made = {done.id: new_id(backend, done) for done in outcome.done}
    sent = [record for record in export.new if dry_run or record.id in made]
    if as_json:
        print_json(
            {
                "target": NAME,
                "dry_run": dry_run,
                "entry": outcome.step,
                "exported": [{"id": one.id, "title": one.summary, "made": made.get(one.id)} for one in sent],
                "present": export.present,
                "withheld": [record.id for record in export.withheld],
                "failed": outcome_json(outcome)["failed"],
            }
        )
    else:
        print_table((record.id, shorten(record.summary, 90)) for record in sent if dry_run)
        present = f" It had {export.present:,} already." if export.present else ""
        verb = "Would export" if dry_run else "Exported"
        say(f"{verb} {counted(len(sent), 'record')} to Backboard.{present}")
    for record in export.withheld:
        tell(f"{record.id} is left out: it holds a secret.")
    report_failures(outcome)
