"""The commands that look: queue, show and log."""

from dataclasses import replace
from itertools import chain

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.items import full_json, id_argument, item_json, print_detail, use_json
from reclaw_tui.cli.output import json_option, print_json, print_table, tell, with_progress
from reclaw_tui.journal.damage import find_damage
from reclaw_tui.model.clock import local
from reclaw_tui.model.items import CHANGES, MEMORY, QUEUES, WAITING_PANES
from reclaw_tui.review.entries.describing import SECTION
from reclaw_tui.review.finding.lookup import find
from reclaw_tui.review.finding.query import parse_query
from reclaw_tui.review.judging.evidence import owner_of, where
from reclaw_tui.review.judging.shapes import fold_in_words
from reclaw_tui.review.kinds.log import step_item
from reclaw_tui.text.safe import shorten


@click.command()
@click.argument("pane", type=click.Choice(WAITING_PANES), required=False)
@click.option(
    "--filter", "filter_text", default="", metavar="Q", help="Words, status: category: flag: source: age:"
)
@json_option
@pass_invocation
def queue(invocation: Invocation, pane: str | None, filter_text: str, as_json: bool) -> None:
    """List what is waiting, newest first, in one pane or in all but changes.

    With --json, groups are not folded.
    """
    query = parse_query(filter_text)
    backend = invocation.checked if pane == CHANGES else invocation.backend
    if pane == CHANGES:
        with_progress(backend.look_for_changes())
    if query.needs_logs:
        with_progress(backend.read_logs())
    items = [
        item for name in ([pane] if pane else QUEUES) for item in backend.items(name, query, unfolded=as_json)
    ]
    changes = 0 if pane else backend.counts()[CHANGES]
    for problem in backend.queues.entries.scanner.problems() if pane in (None, CHANGES) else ():
        tell(problem)
    if changes:
        tell(f"Changes to review: {backend.changes_in_words}. See: reclaw queue changes")
    elif not items and (looked := backend.looked_in):
        tell(f"No store was found. Looked for {', '.join(looked)}. Try --state-dir DIR, or: reclaw demo")
    elif not items and not as_json:
        tell("Nothing matches the filter." if filter_text else "Nothing is waiting.")
    if as_json:
        print_json([item_json(backend, item) for item in items])
        return
    # Only repeats fold here. The additions to a section are each worth reading.
    items = [
        one
        for item in items
        for one in (backend.members([item]) if item.group_key.startswith(SECTION) else [item])
    ]
    print_table(
        (
            backend.queues.public_id(item),
            item.change if pane else item.pane,
            item.age or "-",
            where(item) if item.line else item.source if item.change else owner_of(item),
            ",".join(item.flags if item.status == "pending" else (item.status, *item.flags)),
            item.title
            if item.kind == "unreadable"
            else shorten(item.title, 80) + f" ({fold_in_words(item)})" * bool(item.copies),
        )
        for item in items
    )


@click.command()
@id_argument
@json_option
@pass_invocation
def show(invocation: Invocation, name: str, as_json: bool) -> None:
    """Show a change, note, draft, open session, conflict, procedure or record in full."""
    backend = invocation.backend
    item = find(backend, name)
    if item.change or item.pane == MEMORY:
        with_progress(chain(backend.read_logs(), backend.check_code()))
        item = backend.current(item.key) or item
    if as_json:
        use = {"use": use_json(backend.traces.use_of(item))} if item.change or item.pane == MEMORY else {}
        print_json({**full_json(backend, item), **use})
    else:
        print_detail(backend, item)


@click.command()
@click.option(
    "--limit", type=click.IntRange(min=1, max=2**62), metavar="N", help="Only the latest N entries."
)
@click.option("--filter", "filter_text", default="", metavar="Q", help="Words, status: source: age:")
@json_option
@pass_invocation
def log(invocation: Invocation, limit: int | None, filter_text: str, as_json: bool) -> None:
    """List who decided what, when and why, newest first. The number is what `undo` takes."""
    query = parse_query(filter_text)
    backend = invocation.backend
    steps = {str(step.id): step for step in backend.journal.history.steps(-1 if filter_text else limit or -1)}
    for damage in find_damage(backend.stores.history, min(map(int, steps), default=0)):
        if step := steps.get(str(damage.step)):
            steps[str(step.id)] = replace(step, damaged=True)
        else:
            tell(str(damage))
    items = query.apply(map(step_item, steps.values()))[:limit]
    if as_json:
        print_json([{**backend.kinds[item.kind].facts(item), "status": item.status} for item in items])
        return
    print_table(
        (
            item.id,
            local(item.created),
            item.source,
            "" if item.status == "done" else item.status,
            item.title + (f": {reason}" if (reason := steps[item.id].reason) else ""),
        )
        for item in items
    )
    if not items:
        tell("Nothing matches the filter." if filter_text else "Nothing has been decided yet.")
