"""The search command."""

import sys
from collections.abc import Iterator, Sequence

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, print_table, tell, with_progress
from reclaw_tui.cli.recall.asking import TAKES_TEXT, query_argument, query_text, ranking_option
from reclaw_tui.cli.recall.readiness import top_up
from reclaw_tui.cli.recall.results import match_json
from reclaw_tui.model import limits
from reclaw_tui.model.clock import iso
from reclaw_tui.model.errors import Refused, UsageError
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.memory_search import SCOPES
from reclaw_tui.review.records import RECORDS
from reclaw_tui.review.source import Found
from reclaw_tui.storage.disk.streams import bounded_lines
from reclaw_tui.text.safe import shorten

_MOST = 100_000


def _queries() -> Iterator[str]:
    for number, line in enumerate(bounded_lines(sys.stdin.buffer, limits.LARGEST_QUERY), 1):
        if line is None:
            raise Refused(f"Line {number} of stdin is {limits.too_large(limits.LARGEST_QUERY)}.")
        yield line.decode("utf-8-sig", "replace").strip()


def found_json(backend: Backend, found: Found, exact: bool) -> dict[str, object]:
    if found.hit.match:
        return {**match_json(found.hit.match, exact), "source": found.source}
    item = found.item
    return {
        "kind": "session" if item.kind == "summary" else item.kind,
        "id": backend.queues.public_id(item),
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
@click.option(
    "--limit",
    type=click.IntRange(1, _MOST),
    metavar="N",
    help="Default: the setting omegaclaw.maxRecallItems.",
)
@click.option("--source", "names", multiple=True, metavar="NAME", help="Search this source, or `all`.")
@click.option(
    "--scope",
    type=click.Choice(SCOPES),
    help="`session` is what agents keep for one session. Default: long-term.",
)
@click.option("--session", default="", metavar="KEY", help="Search this session's own memory.")
@click.option("--channel", default="", metavar="NAME", help="Search what was said on this channel.")
@ranking_option
@json_option
@pass_invocation
def search(
    invocation: Invocation,
    query: Sequence[str],
    limit: int | None,
    names: Sequence[str],
    scope: str | None,
    session: str,
    channel: str,
    ranking: str | None,
    as_json: bool,
) -> None:
    """List the best matches, weak ones too. By default, in all that the agent is given as memory.

    With - for the query, reads a query a line; --json then prints an array a line.
    """
    streaming = tuple(query) == ("-",)
    lines = _queries() if streaming else [query_text(query)]
    limit = limit or invocation.settings["omegaclaw.maxRecallItems"]
    if not 1 <= limit <= _MOST:
        raise invocation.settings.error(f"omegaclaw.maxRecallItems must be from 1 to {_MOST}")
    if session and scope == "long-term":
        raise UsageError("--session needs --scope session or all.")
    backend = invocation.reader
    sources = backend.memory.in_scope(scope or ("session" if session else "long-term"), names, channel)
    with_progress(backend.memory.refresh(sources))
    if any(source.name == RECORDS for source in sources):
        top_up(backend.answers, ranking)
    exact = (ranking or backend.answers.ranking) == "plugin"
    told = {""}
    for text in lines:
        found = (
            backend.memory.search(text, limit, sources, channel.casefold(), ranking or "", session=session)
            if text
            else []
        )
        # Asked after the search, which is when a source finds that it is unreachable.
        for notice in (source.notice for source in sources):
            if notice not in told:
                told.add(notice)
                tell(notice)
        rows = [found_json(backend, one, exact) for one in found]
        if as_json:
            print_json(rows, compact=streaming)
            continue
        print_table(
            (f"{row['confidence']:.3f}", str(row["id"]), one.source, shorten(f"{row['summary']}", 90))
            for row, one in zip(rows, found, strict=True)
        )
        if not found:
            tell("Nothing matches.")
