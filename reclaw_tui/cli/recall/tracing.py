"""`reclaw blame` and `reclaw recalls`."""

from collections.abc import Sequence

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.items import id_argument, print_blocks, use_json
from reclaw_tui.cli.output import json_option, print_json, print_table, tell, with_progress
from reclaw_tui.model.clock import iso, local, parse_since
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.logs.traces import Recall, Version
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.lookup import find
from reclaw_tui.review.tracing import blame as blaming
from reclaw_tui.text.safe import shorten
from reclaw_tui.workflows.tracing.finding import recalls_matching
from reclaw_tui.workflows.tracing.wording import blame_blocks, recall_title


def blame_of(backend: Backend, name: str) -> blaming.Blame:
    with_progress(backend.read_logs())
    items = blaming.blamed(backend, find(backend, name, accepted=True))
    if len(items) != 1:
        raise Refused(f"{name} has several sides. Name one: {', '.join(item.id for item in items)}.")
    return blaming.blame(backend, items[0])


def _version_json(version: Version) -> dict[str, object]:
    named = ("by", "session", "prompt", "basis", "tool", "evidence")
    at = iso(version.at) if version.at else None
    return {"at": at, "text": version.text, **{name: getattr(version, name) or None for name in named}}


def _recall_json(recall: Recall) -> dict[str, object]:
    at = iso(recall.at) if recall.at else None
    return {"id": recall.id, "at": at, "session": recall.session or None, "prompt": recall.prompt or None}


@click.command()
@id_argument
@json_option
@pass_invocation
def blame(invocation: Invocation, name: str, as_json: bool) -> None:
    """Show each version of an entry: when, by whom and on whose word; and when an agent was given it."""
    found = blame_of(invocation.backend, name)
    if as_json:
        versions, given = list(map(_version_json, found.versions)), list(map(_recall_json, found.given))
        print_json({"id": found.item.id, "versions": versions, "given": given, "use": use_json(found.use)})
    else:
        print_blocks(blame_blocks(found))


@click.command()
@click.argument("words", metavar="[QUERY]", nargs=-1)
@click.option("--since", default="", metavar="WHEN", help="A span such as 2d, or a day.")
@json_option
@pass_invocation
def recalls(invocation: Invocation, words: Sequence[str], since: str, as_json: bool) -> None:
    """List the times that an agent was given memory, newest first.

    QUERY is words of the prompt or of what was given, a session, or the id of an entry.
    """
    start, backend = parse_since(since) if since else 0.0, invocation.backend
    with_progress(backend.read_logs())
    found = recalls_matching(backend, " ".join(words), backend.traces.recalls(start))
    if as_json:
        print_json([{**_recall_json(one), "ids": one.ids, "by": one.by} for one in found])
        return
    print_table(
        (
            one.id,
            local(one.at),
            one.by,
            shorten(one.session, 40),
            str(len(one.ids)),
            shorten(recall_title(one), 80),
        )
        for one in found
    )
    if not found:
        is_off = " Recording is off: see recalls.record." * (not backend.settings["recalls.record"])
        tell(("No recall matches." if words or since else "No recall is on record.") + is_off)
