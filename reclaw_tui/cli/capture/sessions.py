"""`reclaw session close` and `reclaw session import`."""

from pathlib import Path

import click

from reclaw_tui.cli.capture.reading import require_writable
from reclaw_tui.cli.groups import Commands
from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, say, tell, with_progress
from reclaw_tui.cli.review.deciding import failures_json, report
from reclaw_tui.model.errors import UsageError
from reclaw_tui.model.logs.conversations import Conversation
from reclaw_tui.review.deciding.outcome import Outcome
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.sources.openclaw.channels.history import PastSessions
from reclaw_tui.sources.totalreclaw.session_import import SessionImport, choose, open_session
from reclaw_tui.text.phrases import counted, quoted


@click.group(cls=Commands)
def session() -> None:
    """Make summary drafts of sessions."""


@session.command()
@click.option("--current", is_flag=True, help="The session that was active last. This is the default.")
@click.option("--session", "name", metavar="ID", help="The session with this id or key.")
@json_option
@pass_invocation
def close(invocation: Invocation, current: bool, name: str | None, as_json: bool) -> None:
    """Close an open session into a pending summary draft."""
    if current and name is not None:
        raise UsageError("session close takes --current or --session ID, not both.")
    backend = invocation.backend
    item = open_session(backend, name, invocation.audience)
    outcome = backend.decisions.decide("close", [item], Options()).run()
    outcome.done = [
        done._replace(note=f"Its summary is pending as {done.made}. {done.note}".strip())
        for done in outcome.done
    ]
    report(outcome, as_json)


@session.command("import")
@click.option(
    "--db", type=click.Path(path_type=Path), metavar="FILE", help="An lcm.db. Default: this host's history."
)
@click.option(
    "--limit", type=click.IntRange(min=1), default=10, metavar="N", help="Look at the newest N. Default: 10."
)
@click.option("--conversation", "number", type=int, metavar="N", help="Only this conversation of lcm.db.")
@click.option("--session", "name", metavar="ID", help="Only the session with this id or key.")
@click.option("--accept", is_flag=True, help="Accept the new drafts, except those that would need --force.")
@json_option
@pass_invocation
def import_(
    invocation: Invocation,
    db: Path | None,
    limit: int,
    number: int | None,
    name: str | None,
    accept: bool,
    as_json: bool,
) -> None:
    """Draft summaries of past sessions, from lcm.db or else from OpenClaw's transcripts.

    A session that has a summary or a draft already is skipped, so a second run adds nothing.
    """
    require_writable(invocation)
    history = PastSessions(invocation.places, db)
    heard = [past for past in history.conversations if invocation.audience.hears(past.session_key)]
    chosen = choose(heard, number, name)
    run = SessionImport(invocation.backend)
    with_progress(run.run(chosen[:limit]))
    job = run.backend.decisions.decide(
        "accept", [item for _, item in run.drafted] if accept else [], Options()
    )
    with_progress(job.steps)
    for problem in history.problems:
        tell(problem)
    _report(history.source, run, job.outcome, len(chosen[limit:]), as_json)


def _report(source: Path, run: SessionImport, accepting: Outcome, older: int, as_json: bool) -> None:
    accepted = {done.id for done in accepting.done}
    unaccepted = failures_json(accepting.failed_outright)
    if as_json:
        sessions = {item.id: _named(past) for past, item in run.drafted}
        drafted = [
            {
                **_named(past),
                "id": item.id,
                "title": item.title,
                "status": "accepted" if item.id in accepted else "pending",
                "flags": item.flags,
            }
            for past, item in run.drafted
        ]
        print_json(
            {
                "source": str(source),
                "imported": drafted,
                "skipped": [{**_named(past), "reason": reason} for past, reason in run.skipped],
                "failed": [
                    *({**_named(past), "id": None, "error": cause} for past, cause in run.failed),
                    *({**sessions[failure["id"]], **failure} for failure in unaccepted),
                ],
                "entry": accepting.step,
            }
        )
    else:
        for _, item in run.drafted:
            say(f"{item.id}: {'Accepted' if item.id in accepted else 'Drafted'} {quoted(item.title)}.")
        reasons = [reason for _, reason in run.skipped]
        skipped = ", ".join(f"{reasons.count(reason)} ({reason})" for reason in dict.fromkeys(reasons))
        imported = f"Imported {counted(len(run.drafted), 'session')} from {source}"
        say(f"{imported}; skipped {skipped}." if skipped else f"{imported}.")
    if older:
        tell(f"Raise --limit to reach {counted(older, 'older session')}.")
    for failed in accepting.failed:
        tell(f"{failed.id} stays pending: {failed.error}")
    for past, cause in run.failed:
        tell(f"reclaw: Cannot read {past.source}: {cause}.")
    if run.failed or unaccepted:
        raise click.exceptions.Exit(1)


def _named(past: Conversation) -> dict[str, object]:
    return {"session_id": past.session_id, "conversation": past.number}
