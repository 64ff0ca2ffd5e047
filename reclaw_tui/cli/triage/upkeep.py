"""The commands that look after accepted memory."""

from collections.abc import Sequence

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.items import ids_argument
from reclaw_tui.cli.output import json_option, print_json, print_table, tell, with_progress
from reclaw_tui.cli.review.deciding import decide, finish, reason_option
from reclaw_tui.model.errors import ReclawError, UsageError
from reclaw_tui.review.finding.query import parse_query
from reclaw_tui.review.judging.evidence import where
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.text.safe import shorten


@click.command()
@click.option("--filter", "filter_text", default="", metavar="Q", help="Words, flag: category: source: age:")
@json_option
@pass_invocation
def audit(invocation: Invocation, filter_text: str, as_json: bool) -> None:
    """List accepted memory that is flagged, in every source. It changes nothing."""
    query = parse_query(f"flag:any {filter_text}")
    backend = invocation.checked
    with_progress(backend.memory.refresh(backend.memory.chosen()))
    with_progress(backend.memory.audit())
    try:
        with_progress(backend.compare_by_meaning())
    except ReclawError as error:
        tell(f"{error} Repeats were sought by their words alone.")
    for source in backend.memory.chosen():
        if source.notice:
            tell(source.notice)
    found = [(row.source, row.item) for row in backend.memory.browse(query, limit=2**62)]
    if as_json:
        print_json(
            [
                {
                    "id": backend.queues.public_id(item),
                    "source": source,
                    "flags": item.flags,
                    "title": item.title,
                    **backend.kinds[item.kind].row_facts(item),
                }
                for source, item in found
            ]
        )
        return
    print_table(
        (
            backend.queues.public_id(item),
            source,
            ",".join(item.flags),
            where(item) * bool(item.line),
            shorten(item.title, 80),
        )
        for source, item in found
    )
    if not found:
        tell("Nothing is flagged.")


@click.command()
@ids_argument
@reason_option
@json_option
@pass_invocation
def forget(invocation: Invocation, ids: Sequence[str], reason: str, as_json: bool) -> None:
    """Take a memory of any source out of the agent's recall. It can be undone."""
    decide(invocation, "forget", ids, Options(reason), as_json)


@click.command()
@ids_argument
@click.option(
    "--version", type=click.IntRange(1), metavar="N", help="An earlier version, as `blame` numbers them."
)
@reason_option
@json_option
@pass_invocation
def restore(
    invocation: Invocation, ids: Sequence[str], version: int | None, reason: str, as_json: bool
) -> None:
    """Bring back what was forgotten, merged or lost a conflict. See: list --filter status:all"""
    if version is None:
        decide(invocation, "restore", ids, Options(reason), as_json)
        return
    from reclaw_tui.cli.recall.tracing import blame_of
    from reclaw_tui.workflows.tracing.restoring import restoring

    if ids[1:]:
        raise UsageError("--version is of one ID.")
    backend, found = invocation.backend, blame_of(invocation.backend, ids[0])
    finish(backend, lambda: restoring(backend, found.item, found.versions, version, reason), as_json)


@click.command()
@ids_argument
@reason_option
@json_option
@pass_invocation
def revalidate(invocation: Invocation, ids: Sequence[str], reason: str, as_json: bool) -> None:
    """Confirm that memory is still true, so that it is no longer stale or outdated."""
    decide(invocation, "revalidate", ids, Options(reason), as_json)
