"""The patterns commands."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from reclaw_tui.cli.groups import Commands
from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, print_table, say, tell
from reclaw_tui.cli.procedures import options
from reclaw_tui.cli.review.deciding import finish, reason_option
from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.errors import UsageError
from reclaw_tui.review.deciding.decisions import Plan
from reclaw_tui.sources.remnic.files.layout import namespaces, store_of
from reclaw_tui.sources.remnic.files.memories import CATEGORIES, Memories
from reclaw_tui.sources.remnic.procedures.patterns import (
    explain_pattern,
    find_repeats,
    list_patterns,
    preview,
)
from reclaw_tui.text.phrases import counted, listed, quoted
from reclaw_tui.text.safe import one_line
from reclaw_tui.text.union import distinct

_FORMATS = ("text", "markdown", "json")
_ROW = {
    "id": "Id",
    "reinforcementCount": "Count",
    "category": "Category",
    "status": "Status",
    "lastReinforcedAt": "Last reinforced",
    "preview": "Text",
}
_MEMBER = {"id": "Id", "status": "Status", "supersededAt": "Superseded", "preview": "Text"}
_MARKUP = {ord(character): f"\\{character}" for character in "\\|<>[]*`"}


def _table(form: str, columns: dict[str, str], rows: Sequence[dict[str, Any]]) -> None:
    header, cells = list(columns.values()), [[str(row.get(key, "")) for key in columns] for row in rows]
    if form == "text":
        print_table([header, *cells])
        return
    for line in (header, ["---"] * len(header), *cells):
        say(f"| {' | '.join(one_line(cell).translate(_MARKUP) for cell in line)} |")


def _store(invocation: Invocation, memory_dir: Path | None, namespace: str) -> tuple[Memories, str]:
    root = options.pointed_at(invocation, memory_dir).places.memory.path
    return Memories(root), store_of(root, namespace)


@click.group(cls=Commands)
def patterns() -> None:
    """List, explain and reinforce what is stored again and again."""


@patterns.command("list")
@click.option("--limit", type=click.IntRange(min=1), default=50, metavar="N", help="Default: 50.")
@click.option("--category", metavar="NAME,...", help="Only these categories.")
@click.option("--since", metavar="DATE", help="Only those reinforced on or after an ISO 8601 date or time.")
@options.format_option(*_FORMATS)
@options.memory_dir_option
@options.namespace_option
@json_option
@pass_invocation
def list_(
    invocation: Invocation,
    limit: int,
    category: str | None,
    since: str | None,
    form: str,
    memory_dir: Path | None,
    namespace: str,
    as_json: bool,
) -> None:
    """List the patterns, the most repeated first."""
    moment = None if since is None else parse_time(since)
    if since is not None and moment is None:
        raise UsageError(f"Cannot read --since {since!r}. Use ISO 8601: 2027-01-15 or 2027-01-15T09:00:00Z.")
    rows = list_patterns(*_store(invocation, memory_dir, namespace), since=moment)
    if category is not None:
        valid, wanted = (
            distinct((*CATEGORIES, *(row["category"] for row in rows))),
            distinct(category.split(",")),
        )
        if not wanted or not set(wanted) <= set(valid):
            raise UsageError(f"Cannot read --category {category!r}. Use {listed(valid, 'or')}.")
        rows = [row for row in rows if row["category"] in wanted]
    if as_json or form == "json":
        print_json({"rows": rows[:limit]})
    elif rows:
        _table(form, _ROW, rows[:limit])
    else:
        say("No reinforced patterns found.")


@patterns.command()
@click.argument("name", metavar="ID")
@options.format_option(*_FORMATS)
@options.memory_dir_option
@options.namespace_option
@json_option
@pass_invocation
def explain(
    invocation: Invocation, name: str, form: str, memory_dir: Path | None, namespace: str, as_json: bool
) -> None:
    """Show a pattern, and the memories that it stands for."""
    found = explain_pattern(*_store(invocation, memory_dir, namespace), name.strip())
    if as_json or form == "json":
        print_json(found)
        return
    heading, bullet, quote = ("# ", "- ", "> ") if form == "markdown" else ("", "  ", "")
    facts = {
        "category": found["category"],
        "status": found["status"],
        "count": found["reinforcementCount"],
        "last reinforced": found.get("lastReinforcedAt", "unknown"),
        "derived from": ", ".join(source["ref"] for source in found["derivedFrom"]) or "unknown",
        "path": found["canonicalPath"],
    }
    say(f"{heading}Pattern {found['id']}\n")
    say("\n".join(quote + line for line in found["canonicalContent"].split("\n")) + "\n")
    say("\n".join(f"{bullet}{label}: {value}" for label, value in facts.items()))
    if found["clusterMembers"]:
        say()
        _table(form, _MEMBER, found["clusterMembers"])


@patterns.command()
@options.dry_run_option
@reason_option
@json_option
@pass_invocation
def reinforce(invocation: Invocation, dry_run: bool, reason: str, as_json: bool) -> None:
    """Fold memories that say the same into the newest of them. Texts that differ are never folded."""
    memories, settings = Memories(invocation.places.memory.path), invocation.places.remnic_settings
    stores = namespaces(memories.root).values()
    repeats = [repeat for store in stores for repeat in find_repeats(memories, store, settings)]
    found = [
        {
            "id": repeat.canonical.value.id,
            "title": preview(repeat.canonical.value.body),
            "reinforcementCount": len(repeat.ids),
            "supersedes": [copy.value.id for copy in repeat.folded],
        }
        for repeat in repeats
    ]
    plans = [
        Plan(
            repeat.canonical.value.id,
            preview(repeat.canonical.value.body),
            partial(repeat.decision, memories),
        )
        for repeat in repeats
    ]
    if not repeats:
        tell("Nothing is repeated often enough to reinforce.")
    if not dry_run:
        finish(
            invocation.backend,
            lambda: invocation.backend.decisions.apply("reinforce", plans, reason),
            as_json,
        )
    elif as_json:
        print_json({"action": "reinforce", "dryRun": True, "planned": found})
    else:
        for plan, repeat in zip(plans, repeats, strict=True):
            copies = counted(len(repeat.folded), "memory")
            say(f"{plan.id}: Would reinforce {quoted(plan.title)}, folding {copies}.")
