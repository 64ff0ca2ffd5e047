"""Items on the command line: completing their ids, and printing them."""

import shutil
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from reclaw_tui.cli.contents import public_facts
from reclaw_tui.cli.invocation import Invocation
from reclaw_tui.cli.output import say
from reclaw_tui.model.clock import iso
from reclaw_tui.model.detail import Block
from reclaw_tui.model.errors import ReclawError
from reclaw_tui.model.items import WAITING_PANES, Item
from reclaw_tui.model.logs.traces import Use
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.triage import suggestion_for
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.judging.evidence import related_json
from reclaw_tui.review.kinds.base import Options

F = TypeVar("F", bound=Callable[..., Any])
_UNWRAPPED = 100_000


def complete_ids(ctx: click.Context, param: click.Parameter, start: str) -> list[str]:
    flags = ctx.find_root().params
    state_dir, store, memory_dir = map(flags.get, ("state_dir", "store", "memory_dir"))
    invocation = Invocation(
        state_dir, store, memory_dir, read_only=True, workspaces=flags.get("workspaces") or ()
    )
    try:
        ids = [
            item.id
            for pane in WAITING_PANES
            for item in invocation.backend.items(pane, Query(), unfolded=True)
        ]
    except ReclawError:
        return []
    finally:
        invocation.close()
    # A shell is about to insert these into a command line.
    plain = (name for name in ids if all(letter.isalnum() or letter in "_-.:/" for letter in name))
    return [name for name in plain if name.startswith(start)]


def ids_argument(command: F) -> F:
    return click.argument("ids", metavar="ID...", nargs=-1, required=True, shell_complete=complete_ids)(
        command
    )


def optional_ids_argument(command: F) -> F:
    return click.argument("ids", metavar="[ID]...", nargs=-1, shell_complete=complete_ids)(command)


def id_argument(command: F) -> F:
    return click.argument("name", metavar="ID", shell_complete=complete_ids)(command)


def item_json(backend: Backend, item: Item) -> dict[str, object]:
    pending = backend.queues.pending
    due, suggestion = pending.due(item.key), suggestion_for(item, pending)
    return {
        "id": backend.queues.public_id(item),
        "pane": item.pane,
        "title": item.title,
        "status": item.status,
        "flags": item.flags,
        "suggestion": suggestion.decision if suggestion else None,
        "group": item.group_key if item.status == "pending" and pending.leader(item) else None,
        "members": item.members,
        "kind": item.kind,
        "category": item.category,
        "source": item.source,
        "agent": item.agent or None,
        "project": item.project or None,
        "created_at": iso(item.created) if item.created else None,
        "deferred_until": iso(due) if due else None,
        **backend.kinds[item.kind].row_facts(item),
    }


def use_json(use: Use | None) -> dict[str, object] | None:
    """Null where there is no record, which is not the same as never."""
    return None if use is None else {"times": use.times, "last_at": iso(use.last) if use.times else None}


def full_json(backend: Backend, item: Item) -> dict[str, object]:
    facts = public_facts(item.kind, backend.kinds[item.kind].facts(item))
    return {**item_json(backend, item), **facts, "related": related_json(backend.context, item)}


def print_detail(backend: Backend, item: Item) -> None:
    print_blocks(backend.detail(item, Options(), with_later_notes=True))


def print_blocks(blocks: Sequence[Block]) -> None:
    from rich.console import Console
    from rich.theme import Theme

    from reclaw_tui.ui.render.layout import lay_out
    from reclaw_tui.ui.render.themes import TERMINAL

    if not sys.stdout.isatty():
        say("\n".join(line.plain.rstrip() for line in lay_out(blocks, _UNWRAPPED)))
        return
    console = Console(highlight=False, soft_wrap=True, theme=Theme(dict(TERMINAL)))
    for line in lay_out(blocks, shutil.get_terminal_size().columns):
        console.print(line, end="\n")
