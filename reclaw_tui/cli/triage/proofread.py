"""`reclaw proofread`."""

import sys
from dataclasses import asdict
from pathlib import Path

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, print_table, say, tell, with_progress
from reclaw_tui.model.detail import Section
from reclaw_tui.model.errors import ReadOnly, Refused, UsageError
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.query import is_of
from reclaw_tui.workflows.proofreading.models import Model
from reclaw_tui.workflows.proofreading.run import NOT_SET_UP, Proofreading
from reclaw_tui.workflows.proofreading.sheets import Scope, scopes_of


def _chosen(backend: Backend, agent: str) -> list[Scope]:
    scopes, stores = scopes_of(backend), backend.queues.entries.document_stores
    if not agent:
        project = str(backend.project_of(Path.cwd()))
        return [scope for scope in scopes if scope.project == project] or scopes
    own = {key for key, store in stores.items() if is_of(store.name, store.owner, (agent.casefold(),))}
    narrowed = (scope._replace(files=[file for file in scope.files if file[0] in own]) for scope in scopes)
    if not (found := [scope for scope in narrowed if scope.files]):
        raise UsageError(f"No agent or project called {agent} has any memory. See: reclaw doctor")
    return found


def _agree(run: Proofreading, can_ask: bool) -> None:
    """With no one to ask, the operator's own setting is the choice."""
    for block in run.notice():
        for line in block.lines if isinstance(block, Section) else ():
            tell(f"{line.lead} {line.text}".strip())
    if can_ask and not click.confirm("Send it, and keep this choice?", err=True):
        raise Refused("Nothing was sent.")
    run.agree()


@click.command()
@click.option("--agent", default="", metavar="NAME", help="Only the memory of this agent or project.")
@click.option("--dry-run", is_flag=True, help="Print exactly what would be sent, and send nothing.")
@json_option
@pass_invocation
def proofread(invocation: Invocation, agent: str, dry_run: bool, as_json: bool) -> None:
    """Have your own model read memory, and propose corrections. They wait in Drafts.

    Inside a project it reads that project's memory, and elsewhere that of each agent and project in turn.
    It sends only what has something new.
    """
    can_ask = sys.stdin.isatty() and sys.stderr.isatty() and not as_json
    model = Model.of(invocation.settings) or (Model.ready_made() if can_ask else None)
    if not dry_run and (invocation.read_only or not model):
        offer = " To be offered Claude Code, run this in a terminal." * bool(Model.ready_made())
        raise ReadOnly if invocation.read_only else Refused(NOT_SET_UP + offer)
    backend = invocation.checked
    run = Proofreading(backend, _chosen(backend, agent), model)
    with_progress(run.prepare())
    if not (prompts := run.prompts):
        tell("There is nothing new to proofread, so nothing is sent.")
    elif not dry_run:
        if not run.is_agreed:
            _agree(run, can_ask)
        with_progress(run.steps())
    if as_json:
        print_json(asdict(run.report) | ({"prompts": prompts} if dry_run else {}))
    elif dry_run:
        click.echo("".join(prompts), nl=False)
    elif prompts:
        print_table((str(one["id"]), f"{one['path']}:{one['line']}") for one in run.report.proposed)
        for said in run.report.dropped_in_words:
            tell(f"Dropped {said}")
        if run.report.proposed or not run.failure:
            say(run.report.summary)
    if run.failure:
        raise run.failure
