"""The commands that look over the whole store: list and stats."""

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.items import item_json, use_json
from reclaw_tui.cli.output import json_option, print_json, print_table, tell, with_progress
from reclaw_tui.model.items import WAITING_PANES
from reclaw_tui.review.finding.query import parse_query
from reclaw_tui.review.records import RECORDS
from reclaw_tui.text.safe import shorten


@click.command("list")
@click.option(
    "--filter", "filter_text", default="", metavar="Q", help="Words, status: category: flag: source: age:"
)
@click.option("--category", default="", metavar="NAME", help="Short for --filter category:NAME.")
@click.option("--limit", type=click.IntRange(1, 2**60), metavar="N", help="Only the first N.")
@json_option
@pass_invocation
def list_memory(
    invocation: Invocation, filter_text: str, category: str, limit: int | None, as_json: bool
) -> None:
    """List accepted records and summaries, newest first. Without a TotalReClaw store, list all memory.

    source:remnic lists that instead, source:notes every entry of the notes in file order, and
    status:forgotten what was forgotten.
    """
    query = parse_query(f"{filter_text} category:{category}")
    backend = invocation.checked if query.flags else invocation.backend
    default = (
        RECORDS if backend.places.has_store and not (backend.places.workspaces or query.needs_logs) else ""
    )
    if query.needs_logs:
        with_progress(backend.read_logs())
    with_progress(backend.memory.refresh(sources := backend.memory.sources_of(query, default)))
    with_progress(backend.memory.audit())
    found = backend.memory.browse(query, limit or 2**60, default=default)
    items = [row.item for row in found]
    for source in sources:
        if source.notice:
            tell(source.notice)
    others = [name for name, one in backend.sources.items() if one.document_stores and one.count()]
    if default and others and not (query.sources or query.agents or as_json):
        tell(f"For the agent's notes, add: --filter source:{','.join(others)}")
    if as_json:
        uses = ({"use": use_json(backend.traces.use_of(item))} if query.needs_logs else {} for item in items)
        print_json([{**item_json(backend, item), **use} for item, use in zip(items, uses, strict=True)])
        return
    print_table(
        (
            backend.queues.public_id(item),
            item.age or "-",
            item.category,
            ",".join(item.flags) if item.status == "accepted" else item.status,
            shorten(item.title, 80),
        )
        for item in items
    )
    if not items:
        none = "Nothing has been accepted yet." if default else "No agent has remembered anything yet."
        tell("Nothing matches the filter." if filter_text or category else none)


@click.command()
@json_option
@pass_invocation
def stats(invocation: Invocation, as_json: bool) -> None:
    """Count what is stored, what has left recall, and what is waiting."""
    backend = invocation.backend
    stores = backend.stores
    counts = {
        "records": stores.records.count(),
        "summaries": stores.summaries.count(),
        "archived": len(stores.records.archive()) + len(stores.summaries.archive()),
        "deferred": sum(map(backend.deferred_count, WAITING_PANES)),
    }
    entries = {name: one.count() for name, one in backend.sources.items() if one.document_stores}
    entries = {name: count for name, count in entries.items() if count}
    groups = {"categories": stores.records.categories(), "waiting": backend.counts(), "entries": entries}
    if as_json:
        print_json({**counts, **groups})
        return
    rows = [(f"{name} entries", f"{count:,}") for name, count in entries.items()]
    rows += [(name, f"{count:,}") for name, count in counts.items() if count or backend.places.has_store]
    rows += [(f"{name} records", f"{count:,}") for name, count in groups["categories"].items()]
    print_table([*rows, *((f"{name} waiting", f"{count:,}") for name, count in groups["waiting"].items())])
