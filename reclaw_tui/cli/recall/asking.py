"""The commands that take a query: recall, explain and search."""

import sys
from collections.abc import Sequence

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, print_table, say, tell, with_progress
from reclaw_tui.cli.recall.results import answer_json, found_json
from reclaw_tui.model.errors import UsageError
from reclaw_tui.review.agent_block import block_for, item_line
from reclaw_tui.review.answers import RANKINGS, Answer
from reclaw_tui.review.sources.totalreclaw import Accepted
from reclaw_tui.text.safe import shorten, well_formed

# A query is text, even when it looks like a flag.
TAKES_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
query_argument = click.argument("query", nargs=-1, required=True)
ranking_option = click.option(
    "--ranking",
    type=click.Choice(RANKINGS),
    help="`plugin` gives TotalReClaw's exact answer, faults included.",
)


def query_text(words: Sequence[str]) -> str:
    if not (text := well_formed(" ".join(words)).strip()):
        raise UsageError("The query is empty.")
    return text


def _ask(invocation: Invocation, query: Sequence[str], ranking: str | None) -> Answer:
    text = query_text(query)
    return invocation.recalling_desk.answers.ask(text, ranking or "")


def _print_verdict(answer: Answer) -> None:
    say(f"{answer.verdict} ({answer.confidence:g})  {answer.summary}")
    say(f"Next step: {answer.next_step}")


@click.command(context_settings=TAKES_TEXT)
@query_argument
@ranking_option
@click.option("--block", "as_block", is_flag=True, help="Print only the text that the agent would receive.")
@json_option
@pass_invocation
def recall(
    invocation: Invocation, query: Sequence[str], ranking: str | None, as_block: bool, as_json: bool
) -> None:
    """Ask the accepted records and summaries, as the agent would. Every verdict exits 0.

    The verdict is prior_fix_found, context_found, conflicting_memory or no_match.
    """
    answer = _ask(invocation, query, ranking)
    block = block_for(answer, invocation.recalling_desk.answers.settings)
    if as_json:
        print_json({**answer_json(answer), "block": block})
    elif as_block:
        click.echo(block, nl=bool(block))
    else:
        _print_verdict(answer)
        print_table((f"{m.score:.3f}", m.document.id, item_line(m.document.value)) for m in answer.matched)


@click.command(context_settings=TAKES_TEXT)
@query_argument
@ranking_option
@json_option
@pass_invocation
def explain(invocation: Invocation, query: Sequence[str], ranking: str | None, as_json: bool) -> None:
    """Show the verdict, and the four parts of the six best scores."""
    answer = _ask(invocation, query, ranking)
    if as_json:
        ranked = [
            {
                "kind": match.document.kind,
                "id": match.document.id,
                "confidence": match.score,
                "breakdown": match.parts._asdict(),
                "relevant": match.relevant,
            }
            for match in answer.ranked
        ]
        print_json({**answer_json(answer), "ranking": ranked})
        return
    _print_verdict(answer)
    rows = [
        (
            *(f"{part:.3f}" for part in (match.score, *match.parts)),
            match.document.id,
            shorten(match.document.title, 60) + ("" if match.relevant else " (too weak to recall)"),
        )
        for match in answer.ranked
    ]
    print_table([("score", "relevance", "evidence", "recency", "overlap", "id", ""), *rows] if rows else [])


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
    desk = invocation.recalling_desk if list(names) == [Accepted.name] else invocation.desk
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
