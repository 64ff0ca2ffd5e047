"""The commands that take a query: recall and explain."""

from collections.abc import Sequence

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, print_table, say, tell
from reclaw_tui.cli.recall.readiness import top_up
from reclaw_tui.cli.recall.results import answer_json, grounds_json
from reclaw_tui.model.errors import UsageError
from reclaw_tui.recall.agent_block import item_line
from reclaw_tui.recall.answers import RANKINGS, Answer
from reclaw_tui.recall.scoring import Match
from reclaw_tui.text.safe import shorten, well_formed
from reclaw_tui.workflows.recalling.given import Given, preview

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


def _ask(invocation: Invocation, query: Sequence[str], ranking: str | None) -> tuple[Answer, Given]:
    text = query_text(query)
    answers = invocation.answers.to(invocation.audience)
    top_up(answers, ranking)
    previewed = preview(text, answers, invocation.places, invocation.settings, ranking or "")
    if warning := answers.meaning.warning:
        tell(warning)
    return previewed


def _semantic(match: Match) -> str:
    return "" if match.grounds is None or match.grounds.semantic is None else f"{match.grounds.semantic:.3f}"


def _why_not(match: Match) -> str:
    if match.other_subject:
        return f" (not about {shorten(match.other_subject, 40)})"
    return "" if match.relevant else " (too weak to recall)"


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
    """Ask the notes, records and summaries, as the agent would. Every verdict exits 0.

    The verdict is prior_fix_found, context_found, conflicting_memory or no_match.
    """
    answer, given = _ask(invocation, query, ranking)
    if as_json:
        print_json({**answer_json(answer), "block": given.block, "block_notes": list(given.notes)})
        return
    if as_block:
        click.echo(given.block, nl=bool(given.block))
    else:
        _print_verdict(answer)
        print_table((f"{m.score:.3f}", m.document.id, item_line(m.document.value)) for m in answer.matched)
    for note in given.notes:
        tell(note)


@click.command(context_settings=TAKES_TEXT)
@query_argument
@ranking_option
@json_option
@pass_invocation
def explain(invocation: Invocation, query: Sequence[str], ranking: str | None, as_json: bool) -> None:
    """Show the verdict, and the parts of the six best scores."""
    answer, _ = _ask(invocation, query, ranking)
    if as_json:
        ranked = [
            {
                "kind": match.document.kind,
                "id": match.document.id,
                "confidence": match.score,
                "breakdown": match.parts._asdict(),
                "relevant": match.relevant,
                **grounds_json(match),
            }
            for match in answer.ranked
        ]
        print_json({**answer_json(answer), "ranking": ranked})
        return
    _print_verdict(answer)
    rows = [
        (
            *(f"{part:.3f}" for part in (match.score, *match.parts)),
            _semantic(match),
            match.document.id,
            shorten(match.document.title, 60) + _why_not(match),
        )
        for match in answer.ranked
    ]
    semantic = "semantic" if any(map(_semantic, answer.ranked)) else ""
    header = ("score", "relevance", "evidence", "recency", "overlap", semantic, "id", "")
    print_table([header, *rows] if rows else [])
