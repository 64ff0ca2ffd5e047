"""The commands that decide. They run on the same code as the console's keys."""

import sys
from collections.abc import Callable, Sequence

import click

from reclaw_tui.cli.capture.reading import require_writable
from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.items import complete_ids, ids_argument, optional_ids_argument
from reclaw_tui.cli.output import json_option, print_json, say, tell, with_progress
from reclaw_tui.model.clock import parse_until
from reclaw_tui.model.errors import NeedsConsent, NeedsForce, Refused, UnknownOrder, UsageError
from reclaw_tui.model.items import Item
from reclaw_tui.review.arrivals import arrival_key
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.outcome import Failed, Job, Outcome
from reclaw_tui.review.entries.texts.ids import key_of
from reclaw_tui.review.finding.lookup import find
from reclaw_tui.review.judging.flagging import STILL_ON_DISK
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.workflows.past.choosing import changes_of, files_named

reason_option = click.option("--reason", default="", help="Why, for the log.")
force_option = click.option(
    "--force",
    is_flag=True,
    help="Also what is flagged secret, injection, risky, conflict or forgotten-before.",
)
group_option = click.option(
    "--group", "grouped", is_flag=True, help="Cover the rest of each one's group too."
)
file_option = click.option(
    "--file",
    "paths",
    multiple=True,
    metavar="PATH",
    type=click.Path(),
    help="All that waits now in a file or a folder. It may be repeated.",
)
_ENTRY = click.IntRange(min=1, max=2**62)


def outcome_json(outcome: Outcome) -> dict[str, object]:
    return {
        "action": outcome.action,
        "entry": outcome.step,
        "done": [
            {
                "id": done.id,
                "action": done.action,
                "title": done.title,
                "made": done.made or None,
                "note": done.note,
            }
            for done in outcome.done
        ],
        "failed": failures_json(outcome.failed),
    }


def failures_json(failures: list[Failed]) -> list[dict[str, str]]:
    return [{"id": failed.id, "error": str(failed.error)} for failed in failures]


def _named(name: str) -> str:
    """A decision on whole files has no id."""
    return f"{name}: " * bool(name)


def report(outcome: Outcome, as_json: bool) -> None:
    """Print what was done and name what failed. Exits 1 if anything did."""
    if as_json:
        print_json(outcome_json(outcome))
    for done in () if as_json else outcome.done:
        stored = f" Stored as {done.made}." if done.action == "accept" and done.made not in done.note else ""
        say(f"{_named(done.id)}{outcome.sentence(done)}{stored}")
    for done in outcome.done:
        if STILL_ON_DISK in done.note:
            tell(f"To remove the secret for good: reclaw scrub {done.id}")
    report_failures(outcome)


def report_failures(outcome: Outcome) -> None:
    for failed in outcome.failed:
        advice = ""
        if isinstance(failed.error, NeedsForce):
            replacing = "--replace to archive the old record, or " * ("conflict" in failed.error.reasons)
            advice = f" Add {replacing}--force to insist."
        elif isinstance(failed.error, UnknownOrder):
            left, right = failed.error.sides
            advice = (
                f" Name the one that holds first: resolve --left {left} --right {right} --action keep-left"
            )
        tell(f"reclaw: {_named(failed.id)}{failed.error}{advice}")
    if outcome.failed:
        raise click.exceptions.Exit(1)


def consents(backend: Backend, question: NeedsConsent | None) -> bool:
    """Asks, if there is someone to ask, and keeps the answer."""
    if question is None or not (sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    backend.answer(question, allowed := click.confirm(question.question, err=True))
    return allowed


def carried_out(backend: Backend, start: Callable[[], Job | Outcome], asking: bool = True) -> Outcome:
    """What failed for want of a consent is tried again once that is given."""
    begun = start()
    if isinstance(begun, Job):
        with_progress(begun.steps)
    outcome = begun.outcome if isinstance(begun, Job) else begun
    if asking and consents(backend, outcome.question):
        again, done = carried_out(backend, start, asking=False), {done.id for done in outcome.done}
        outcome.failed = [failed for failed in again.failed if failed.id not in done]
        outcome.done, outcome.step = outcome.done + again.done, again.step or outcome.step
    return outcome


def finish(backend: Backend, start: Callable[[], Job | Outcome], as_json: bool) -> None:
    report(carried_out(backend, start, asking=not as_json), as_json)


def decide(
    invocation: Invocation,
    action: str,
    ids: Sequence[str],
    options: Options,
    as_json: bool,
    grouped: bool = False,
    paths: Sequence[str] = (),
) -> None:
    if not (ids or paths):
        raise click.UsageError("Missing argument 'ID...', or --file.")
    backend = invocation.backend
    if action == "revalidate" or (action == "accept" and backend.changed_files):
        backend = invocation.checked
    items: dict[str, Item] = {}
    unknown = []
    for path in paths:
        try:
            if not (changes := changes_of(backend, files_named(backend, [path]))):
                raise Refused("No change to it waits.")
            items |= {item.key: item for item in changes}
        except Refused as error:
            unknown.append(Failed(path, path, error))
    for name in ids:
        try:
            item = find(backend, name, accepted=action in ("forget", "restore", "revalidate", "tidy"))
            if action in ("accept", "reject", "defer", "reopen"):
                # A change that has no row of its own stands for the one that it goes with.
                lead = backend.queues.entries.waiting.leads.get(item.id)
                item = backend.queues.pending.get(key_of(lead) if lead else arrival_key(item.key)) or item
            if grouped and (best := backend.queues.pending.leader(item)):
                item = best._replace(copies=1)
            items[item.key] = item
        except Refused as error:
            unknown.append(Failed(name, name, error))
    if options.without:
        linked = {record.id for item in items.values() for record in backend.linked_records(item)}
        if strangers := options.without - linked:
            valid = ", ".join(sorted(linked)) or "none"
            raise UsageError(f"--without {min(strangers)} is not a linked record; there are: {valid}.")
    outcome = carried_out(
        backend, lambda: backend.decisions.decide(action, list(items.values()), options), not as_json
    )
    if paths and outcome.done[1:] and not as_json:
        tell(outcome.summary)
    outcome.failed += unknown
    report(outcome, as_json)


@click.command()
@optional_ids_argument
@file_option
@click.option("--without", multiple=True, metavar="RECORD", help="Leave out a session's linked record.")
@force_option
@click.option(
    "--replace", "replacing", is_flag=True, help="Archive the accepted records that it contradicts."
)
@click.option(
    "--keep-secret", is_flag=True, help="Store a secret as it is. With --force alone it is redacted."
)
@group_option
@reason_option
@json_option
@pass_invocation
def accept(
    invocation: Invocation,
    ids: Sequence[str],
    paths: Sequence[str],
    without: Sequence[str],
    force: bool,
    replacing: bool,
    keep_secret: bool,
    grouped: bool,
    reason: str,
    as_json: bool,
) -> None:
    """Keep changes, or accept drafts into the agent's memory.

    A procedure is promoted, and an open session closed first.
    """
    options = Options(reason, force, keep_secret, replacing, without=frozenset(without))
    decide(invocation, "accept", ids, options, as_json, grouped, paths)


@click.command()
@optional_ids_argument
@file_option
@group_option
@reason_option
@json_option
@pass_invocation
def reject(
    invocation: Invocation,
    ids: Sequence[str],
    paths: Sequence[str],
    grouped: bool,
    reason: str,
    as_json: bool,
) -> None:
    """Revert changes, or reject drafts or procedures, which are then not made again."""
    decide(invocation, "reject", ids, Options(reason), as_json, grouped, paths)


@click.command()
@ids_argument
@click.option(
    "--until", metavar="WHEN", help="4h, 3d, tomorrow, monday, 17:30 or 2027-01-15. Default: a day."
)
@reason_option
@json_option
@pass_invocation
def defer(invocation: Invocation, ids: Sequence[str], until: str | None, reason: str, as_json: bool) -> None:
    """Hide items until they are due. They stay pending on disk."""
    due = invocation.backend.default_deferral() if until is None else parse_until(until)
    decide(invocation, "defer", ids, Options(reason, until=due), as_json)


@click.command()
@ids_argument
@force_option
@reason_option
@json_option
@pass_invocation
def promote(invocation: Invocation, ids: Sequence[str], force: bool, reason: str, as_json: bool) -> None:
    """Make pending procedures active, so that the agent follows them."""
    decide(invocation, "promote", ids, Options(reason, force), as_json)


@click.command()
@ids_argument
@reason_option
@json_option
@pass_invocation
def reopen(invocation: Invocation, ids: Sequence[str], reason: str, as_json: bool) -> None:
    """Put decided or deferred items back in their queue. What was accepted leaves the agent's memory."""
    decide(invocation, "reopen", ids, Options(reason), as_json)


@click.command()
@ids_argument
@reason_option
@json_option
@pass_invocation
def merge(invocation: Invocation, ids: Sequence[str], reason: str, as_json: bool) -> None:
    """Make one pending draft of two or more drafts, records or procedures, or of one conflict.

    Accepting that draft retires its sources. Entries of notes become one entry at once.
    """
    backend = invocation.backend
    items = [find(backend, name) for name in ids]
    if len(items) == 1 and items[0].pane != "conflicts":
        raise UsageError("merge needs two ids or more, or the id of one conflict.")
    finish(backend, lambda: backend.decisions.merge(items, None, Options(reason)), as_json)


def _edit_file(invocation: Invocation, path: str, as_json: bool) -> None:
    from reclaw_tui.workflows.arranging.targets import file_at
    from reclaw_tui.workflows.arranging.whole_file import WholeEdit

    require_writable(invocation)
    whole = WholeEdit(invocation.backend, file_at(invocation.backend, path))
    if not whole.in_editor():
        raise Refused("Nothing was changed.")
    report(whole.save(), as_json)


@click.command()
@click.argument("name", metavar="[ID]", required=False, shell_complete=complete_ids)
@click.option("--text", help="What it is to say.")
@click.option("--file", "path", metavar="PATH", help="Instead, open this whole file in $VISUAL or $EDITOR.")
@json_option
@pass_invocation
def edit(invocation: Invocation, name: str | None, text: str | None, path: str | None, as_json: bool) -> None:
    """Reword an entry of the notes, a draft, a record or a memory.

    Of a record, the first line is the summary, and any others replace the details.
    """
    if path is not None and name is None and text is None:
        _edit_file(invocation, path, as_json)
        return
    if path is not None or name is None or text is None:
        raise UsageError("Give ID --text TEXT, or --file PATH.")
    backend = invocation.backend
    item = find(backend, name)
    finish(backend, lambda: backend.decisions.edit(item, backend.decisions.form(item).saying(text)), as_json)


@click.command()
@click.argument("entry", type=_ENTRY, required=False)
@json_option
@pass_invocation
def undo(invocation: Invocation, entry: int | None, as_json: bool) -> None:
    """Take back your last decision, or an ENTRY of the log, whoever made it."""
    finish(invocation.backend, lambda: invocation.backend.decisions.undo(entry), as_json)


@click.command()
@click.argument("entry", type=_ENTRY, required=False)
@json_option
@pass_invocation
def redo(invocation: Invocation, entry: int | None, as_json: bool) -> None:
    """Bring back what you last undid, or an undone ENTRY of the log."""
    finish(invocation.backend, lambda: invocation.backend.decisions.redo(entry), as_json)
