"""`reclaw backboard`."""

import math
import sys
from collections.abc import Sequence
from dataclasses import replace

import click

from reclaw_tui.cli.capture.reading import STDIN, read_input, require_writable
from reclaw_tui.cli.groups import Commands
from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.items import print_detail
from reclaw_tui.cli.memories.backboard_options import (
    ALL,
    account_for,
    is_within,
    latest,
    scope_option,
    session_option,
)
from reclaw_tui.cli.output import json_option, print_json, print_table, tell
from reclaw_tui.cli.review.deciding import decide, reason_option, report
from reclaw_tui.model.errors import Refused, Unreadable, UsageError
from reclaw_tui.model.items import Item
from reclaw_tui.review.finding.lookup import find
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.sources.backboard.access import NAME, PREFIX
from reclaw_tui.sources.backboard.account import Account
from reclaw_tui.sources.backboard.client import LONG_TERM, MOST_HITS, SESSION, RemoteMemory, checked_id
from reclaw_tui.sources.backboard.items import memory_json
from reclaw_tui.sources.backboard.kind import TEXT
from reclaw_tui.sources.backboard.transfer import add_memory, new_id
from reclaw_tui.text.decoding import decode
from reclaw_tui.text.safe import shorten, well_formed

_CANDIDATES = 10
text_argument = click.argument("words", metavar="TEXT", nargs=-1, required=True)


@click.group(cls=Commands)
def backboard() -> None:
    """Work on the memories that Backboard holds. Every change is in the log, and can be undone."""


def _full_id(typed: str) -> str:
    """The service's own id serves too."""
    return PREFIX + checked_id(typed.strip().removeprefix(PREFIX))


def _item(invocation: Invocation, typed: str) -> Item:
    account_for(invocation)
    return find(invocation.backend, _full_id(typed))


def _text(words: Sequence[str]) -> str:
    try:
        return decode(read_input(STDIN)).replace("\r\n", "\n") if list(words) == [STDIN] else " ".join(words)
    except (Unreadable, ValueError) as error:
        raise Refused(f"Cannot read the text: {error}.") from None


def _cells(memory: RemoteMemory) -> tuple[str, ...]:
    return PREFIX + memory.id, memory.scope, shorten(memory.content, 90)


def _hits(account: Account, query: str, limit: int, scope: str, session: str) -> list[RemoteMemory]:
    """In the service's order. A hit comes without its metadata, so that is taken from the listing."""
    if not query.strip():
        raise UsageError("The query is empty.")
    known, assistant = account.memories(), account.assistant()
    asked = MOST_HITS if session or scope != ALL else limit
    hits = assistant.search(well_formed(query), asked) if assistant else []
    whole = (replace(known.get(hit.id, hit), score=hit.score) for hit in hits)
    return [memory for memory in whole if is_within(memory, scope, session)][:limit]


def _print_hits(hits: Sequence[RemoteMemory], as_json: bool) -> None:
    if as_json:
        print_json([{**memory_json(memory), "score": memory.score} for memory in hits])
    elif hits:
        print_table(map(_cells, hits))
    else:
        tell("Nothing matches.")


@backboard.command("list")
@scope_option
@session_option
@click.option("--page", type=click.IntRange(min=1), default=1, metavar="N", help="Which page to show.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="How many to a page. Default: all.")
@json_option
@pass_invocation
def list_(
    invocation: Invocation, scope: str, session: str, page: int, limit: int | None, as_json: bool
) -> None:
    """List the memories, newest first."""
    memories = latest(account_for(invocation), scope, session)
    size = limit or len(memories) or 1
    shown = memories[(page - 1) * size : page * size]
    if as_json:
        print_json(list(map(memory_json, shown)))
        return
    print_table(map(_cells, shown))
    if not memories:
        tell("Backboard has no such memories.")
    elif len(shown) < len(memories):
        tell(f"Page {page:,} of {math.ceil(len(memories) / size):,}.")


@backboard.command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@scope_option
@session_option
@click.option("--limit", type=click.IntRange(1, MOST_HITS), default=5, show_default=True, metavar="N")
@json_option
@pass_invocation
def search(
    invocation: Invocation, words: Sequence[str], scope: str, session: str, limit: int, as_json: bool
) -> None:
    """Search as the agent does. The query is sent to Backboard."""
    _print_hits(_hits(account_for(invocation), " ".join(words), limit, scope, session), as_json)


@backboard.command()
@click.argument("name", metavar="ID")
@json_option
@pass_invocation
def get(invocation: Invocation, name: str, as_json: bool) -> None:
    """Show one memory in full."""
    item = _item(invocation, name)
    if as_json:
        content = invocation.backend.kinds[NAME].facts(item)["content"]
        assert isinstance(content, dict)
        print_json({**content, "status": item.status, "flags": item.flags})
    else:
        print_detail(invocation.backend, item)


@backboard.command()
@text_argument
@click.option("--scope", type=click.Choice([SESSION, LONG_TERM]), help="Default: session, given --session.")
@click.option("--session", default="", metavar="ID", help="The session that it belongs to.")
@click.option("--force", is_flag=True, help="Also what is flagged injection or risky. Never a secret.")
@reason_option
@json_option
@pass_invocation
def add(
    invocation: Invocation,
    words: Sequence[str],
    scope: str | None,
    session: str,
    force: bool,
    reason: str,
    as_json: bool,
) -> None:
    """Add a memory. TEXT may be - for standard input."""
    session = well_formed(session).strip()
    if scope and (scope == SESSION) != bool(session):
        raise UsageError("Use --scope session with --session ID, or --scope long-term without it.")
    require_writable(invocation)
    account_for(invocation)
    backend = invocation.backend
    outcome = add_memory(backend, _text(words), session, Options(reason, force))
    outcome.done = [
        done._replace(id=new_id(backend, done), made=new_id(backend, done)) for done in outcome.done
    ]
    report(outcome, as_json)


@backboard.command()
@click.argument("name", metavar="ID")
@text_argument
@json_option
@pass_invocation
def edit(invocation: Invocation, name: str, words: Sequence[str], as_json: bool) -> None:
    """Replace a memory's text, and keep its metadata. TEXT may be - for standard input."""
    require_writable(invocation)
    item = _item(invocation, name)
    report(invocation.backend.decisions.edit(item, {TEXT: _text(words)}), as_json)


@backboard.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--query", metavar="Q", help="Show the candidates for a query. None goes unless you choose it.")
@scope_option
@session_option
@reason_option
@json_option
@pass_invocation
def forget(
    invocation: Invocation,
    ids: Sequence[str],
    query: str | None,
    scope: str,
    session: str,
    reason: str,
    as_json: bool,
) -> None:
    """Delete memories from Backboard. The log keeps their text, for undo."""
    if bool(ids) == (query is not None):
        raise UsageError("Name the memories by ID, or find candidates with --query.")
    if ids and (session or scope != ALL):
        raise UsageError("--scope and --session narrow a --query; an ID needs neither.")
    account = account_for(invocation)
    if query is not None:
        hits = _hits(account, query, _CANDIDATES, scope, session)
        if hits and sys.stdin.isatty() and sys.stdout.isatty() and not (as_json or invocation.read_only):
            ids = _chosen(hits)
        else:
            _print_hits(hits, as_json)
    if ids:
        decide(invocation, "forget", list(map(_full_id, ids)), Options(reason), as_json)
    else:
        tell("Nothing was forgotten. To forget a memory: reclaw backboard forget ID")


def _chosen(hits: Sequence[RemoteMemory]) -> list[str]:
    numbered = {str(number): memory for number, memory in enumerate(hits, 1)}
    print_table((number, *_cells(memory)) for number, memory in numbered.items())
    answer = click.prompt("Forget which? Numbers, or Enter for none", "", show_default=False, err=True)
    numbers = answer.replace(",", " ").split()
    if not set(numbers) <= numbered.keys():
        raise UsageError(f"Nothing was forgotten. Choose among {', '.join(numbered)}.")
    return [PREFIX + numbered[number].id for number in numbers]


@backboard.command()
@json_option
@pass_invocation
def stats(invocation: Invocation, as_json: bool) -> None:
    """Count the memories, by scope."""
    account = account_for(invocation)
    memories, assistant = account.memories().values(), account.assistant()
    reported = assistant.stats() if assistant else {}
    sessions = [memory.session for memory in memories if memory.session]
    figures = {
        "assistant_id": assistant.id if assistant else None,
        "total": reported.get("total_memories", len(memories)),
        "long_term": len(memories) - len(sessions),
        "session": len(sessions),
        "sessions": len(set(sessions)),
        "last_updated": reported.get("last_updated"),
        "limits": reported.get("limits"),
    }
    if as_json:
        print_json(figures)
    else:
        print_table((name.replace("_", " "), str(n)) for name, n in figures.items() if n not in (None, {}))
