"""The search command."""

import sys
from collections.abc import Sequence

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, print_table, tell, with_progress
from reclaw_tui.cli.recall.asking import TAKES_TEXT, query_argument, query_text, ranking_option
from reclaw_tui.cli.recall.results import match_json
from reclaw_tui.model.clock import iso
from reclaw_tui.review.desk import Desk
from reclaw_tui.review.memory import Found
from reclaw_tui.text.safe import shorten


def found_json(desk: Desk, found: Found, exact: bool) -> dict[str, object]:
    if found.match:
        return {**match_json(found.match, exact), "source": found.source}
    item = found.hit.item
    return {
        "kind": "session" if item.kind == "summary" else item.kind,
        "id": desk.queues.public_id(item),
        "category": item.category,
        "summary": item.title,
        "excerpt": found.hit.excerpt,
        "source_pointer": item.source,
        "trust_class": None,
        "confidence": round(found.hit.score, 3),
        "last_updated_at": iso(item.created) if item.created else None,
        "score_breakdown": None,
        "source": found.source,
    }


@click.command(context_settings=TAKES_TEXT)
@query_argument
@click.option("--limit", type=click.IntRange(1, 100_000), default=10, show_default=True, metavar="N")
@click.option(
    "--source", "names", multiple=True, metavar="NAME", help="totalreclaw, remnic, notes, channels or all."
)
@click.option("--channel", default="", metavar="NAME", help="Search what was said on this channel.")
@ranking_option
@json_option
@pass_invocation
def search(
    invocation: Invocation,
    query: Sequence[str],
    limit: int,
    names: Sequence[str],
    channel: str,
    ranking: str | None,
    as_json: bool,
) -> None:
    """List the best matches, weak ones too. By default, in all that the agent is given as memory.

    With - for the query, reads a query a line; --json then prints an array a line.
    """
    streaming = tuple(query) == ("-",)
    lines = (
        (line.decode("utf-8-sig", "replace").strip() for line in sys.stdin.buffer)
        if streaming
        else [query_text(query)]
    )
    desk = invocation.desk
    sources = desk.memory.chosen(names, channel)
    with_progress(desk.memory.refresh(sources))
    exact = (ranking or desk.answers.ranking) == "plugin"
    for text in lines:
        found = desk.memory.search(text, limit, sources, channel.casefold(), ranking or "") if text else []
        rows = [found_json(desk, one, exact) for one in found]
        if as_json:
            print_json(rows, compact=streaming)
            continue
        print_table(
            (f"{row['confidence']:.3f}", str(row["id"]), one.source, shorten(f"{row['summary']}", 90))
            for row, one in zip(rows, found, strict=True)
        )
        if not found:
            tell("Nothing matches.")
