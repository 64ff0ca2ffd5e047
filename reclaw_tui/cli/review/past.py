"""`reclaw diff` and `reclaw rewind`."""

from collections.abc import Iterable, Sequence

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, tell
from reclaw_tui.cli.review.deciding import finish, reason_option, report
from reclaw_tui.model.clock import local, parse_since
from reclaw_tui.review.deciding.outcome import Outcome
from reclaw_tui.text.safe import visible
from reclaw_tui.workflows.past.choosing import files_named
from reclaw_tui.workflows.past.differences import FileDiff, counts_in, diffs_since, waiting_diffs
from reclaw_tui.workflows.past.rewinding import rewinding, rewinds_to

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_paths_argument = click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path())


def _print(diffs: Iterable[FileDiff], as_json: bool) -> int:
    """Returns how many there were."""
    found = [(one, one.lines) for one in diffs]
    if as_json:
        print_json(
            [
                {"path": str(one.location), "agent": one.tracked.store.name, "owner": one.tracked.store.owner}
                | dict(zip(("added", "removed"), counts_in(lines), strict=True))
                | {"diff": "".join(lines)}
                for one, lines in found
            ]
        )
    for _, lines in () if as_json else found:
        for number, line in enumerate(lines):
            text = visible(line).removesuffix("\n")
            click.secho(text, bold=number < 2 or None, fg=_COLOURS.get(line[0]) if number > 1 else None)
    return len(found)


@click.command()
@_paths_argument
@click.option("--since", metavar="TIME", help="All that has changed since 8h, yesterday or 2027-01-15 09:00.")
@json_option
@pass_invocation
def diff(invocation: Invocation, paths: Sequence[str], since: str | None, as_json: bool) -> None:
    """Show what waits in Changes as a unified diff, of all files or of those at each PATH.

    With --since, it compares with the versions that reclaw saw, reviewed or not.
    """
    moment = None if since is None else parse_since(since)
    backend = invocation.backend
    files = files_named(backend, paths)
    count = _print(
        waiting_diffs(backend, files) if moment is None else diffs_since(backend, files, moment), as_json
    )
    for problem in backend.queues.entries.scanner.problems():
        tell(problem)
    if moment is not None and (first := backend.stores.files.first_seen() or moment) > moment:
        tell(f"reclaw first looked on {local(first)}, and knows of no change before that.")
    elif not count and not as_json:
        tell("No file has changes that wait." if moment is None else "reclaw has seen no change since then.")


@click.command()
@click.argument("time")
@_paths_argument
@click.option("--dry-run", is_flag=True, help="Only show the diff that it would apply.")
@reason_option
@json_option
@pass_invocation
def rewind(
    invocation: Invocation, time: str, paths: Sequence[str], dry_run: bool, reason: str, as_json: bool
) -> None:
    """Make all files, or those at each PATH, what reclaw last saw them to be at TIME, as one decision.

    TIME is such as 8h, yesterday or "2027-01-15 09:00". A file that appeared later is deleted. reclaw sees a
    file only while it runs, so it may have missed the version that you mean: look with --dry-run first.
    """
    moment, backend = parse_since(time), invocation.backend
    diffs = rewinds_to(backend, files_named(backend, paths), moment)
    for problem in backend.queues.entries.scanner.problems():
        tell(problem)
    if not diffs:
        tell(f"Nothing differs from what reclaw had seen by {local(moment)}.")
    if dry_run:
        _print(diffs, as_json)
    elif diffs:
        finish(backend, lambda: rewinding(backend, diffs, moment, reason), as_json)
    else:
        report(Outcome("rewind"), as_json)
        raise click.exceptions.Exit(1)
