"""The commands that look at sessions: sessions, summary and timeline."""

from collections.abc import Sequence
from dataclasses import asdict

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.items import print_blocks, print_detail
from reclaw_tui.cli.output import json_option, print_json, print_table, say, tell
from reclaw_tui.cli.recall.asking import TAKES_TEXT
from reclaw_tui.model.audience import Audience
from reclaw_tui.model.clock import local, parse_time
from reclaw_tui.model.errors import Refused, UsageError
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.sources.totalreclaw.sessions import Session, all_sessions, matching, named, timeline_of
from reclaw_tui.storage.totalreclaw.shapes import SUMMARY
from reclaw_tui.text.phrases import quoted
from reclaw_tui.text.safe import one_line, shorten

session_option = click.option(
    "--session", "name", metavar="ID", help="A session's id or key, or its draft's id."
)


def _json(session: Session) -> dict[str, object]:
    return {"id": session.item.id, "status": session.status, **SUMMARY.write(session.summary)}


def _when(stamp: str) -> str:
    return "" if (moment := parse_time(stamp)) is None else local(moment)


@click.command(context_settings=TAKES_TEXT)
@click.argument("query", nargs=-1)
@json_option
@pass_invocation
def sessions(invocation: Invocation, query: Sequence[str], as_json: bool) -> None:
    """List accepted, pending and open sessions, newest first; or those that match a QUERY."""
    found = all_sessions(invocation.backend, invocation.audience)
    found = matching(found, " ".join(query)) if query else found
    if as_json:
        print_json(list(map(_json, found)))
        return
    print_table((s.item.id, s.status, _when(s.summary.ended_at), shorten(s.summary.title, 70)) for s in found)
    if not found:
        tell("No session matches." if query else "There are no sessions yet.")


@click.command()
@click.option("--latest", is_flag=True, help="The newest accepted summary. This is the default.")
@session_option
@json_option
@pass_invocation
def summary(invocation: Invocation, latest: bool, name: str | None, as_json: bool) -> None:
    """Show one session's summary."""
    if latest and name is not None:
        raise UsageError("Give --latest or --session, not both.")
    found = all_sessions(invocation.backend, invocation.audience)
    session = next((s for s in found if s.status == "accepted"), None) if name is None else named(found, name)
    if session is None:
        raise Refused("No summary has been accepted yet; see: reclaw sessions")
    if as_json:
        print_json(_json(session))
    elif invocation.audience in (Audience(), Audience.of("")):
        print_detail(invocation.backend, session.item)
    else:
        # The whole detail also quotes other memory, such as later notes.
        print_blocks(invocation.backend.kinds[session.item.kind].detail(session.item, Options()))


@click.command(context_settings=TAKES_TEXT)
@click.argument("query", nargs=-1)
@session_option
@json_option
@pass_invocation
def timeline(invocation: Invocation, query: Sequence[str], name: str | None, as_json: bool) -> None:
    """Show what happened in one session: the one named, or the one that best matches a QUERY."""
    if bool(query) == (name is not None):
        raise UsageError("Give either a QUERY or --session.")
    found, text = all_sessions(invocation.backend, invocation.audience), " ".join(query)
    session = next(iter(matching(found, text)), None) if name is None else named(found, name)
    if session is None:
        raise Refused(f"No session matches {quoted(text)}; see: reclaw sessions")
    events = timeline_of(invocation.backend, session)
    if as_json:
        print_json({"session": _json(session), "events": list(map(asdict, events))})
    else:
        say(one_line(f"{session.summary.session_id} ({session.status})"))
        print_table((_when(event.at), event.kind, shorten(event.text, 160)) for event in events)
