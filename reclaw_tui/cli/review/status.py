"""`reclaw status`."""

import time
from collections import Counter
from itertools import chain

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, say
from reclaw_tui.model.flags import FLAGS, danger_in_words
from reclaw_tui.model.items import CHANGES, WAITING_PANES
from reclaw_tui.text.phrases import counted
from reclaw_tui.workflows.opening import start

# A prompt or a login waits no longer than this for the cache to catch up. The next run goes on from there.
_PATIENCE = 3.0


@click.command()
@json_option
@pass_invocation
def status(invocation: Invocation, as_json: bool) -> None:
    """Count what waits, in one line and with danger first: for a shell prompt, a login banner or cron."""
    backend = invocation.unopened_backend()
    start(backend)
    deadline = time.monotonic() + _PATIENCE
    # With nothing in any file, no transcript has anything to say.
    steps = chain(backend.refresh(), backend.read_logs() if backend.queues.entries.document_stores else ())
    is_complete = all(time.monotonic() < deadline for _ in steps)
    waiting = [item for pane in WAITING_PANES for item in backend.queues.pending.unfolded(pane)]
    panes = dict.fromkeys(WAITING_PANES, 0) | Counter(item.pane for item in waiting)
    deferred = sum(map(backend.deferred_count, WAITING_PANES))
    unread = backend.queues.entries.scanner.problems()
    flags = backend.flag_counts()
    if as_json:
        sources: dict[str, dict[str, int]] = {}
        for item in waiting:
            sources.setdefault(item.agent, dict.fromkeys(WAITING_PANES, 0))[item.pane] += 1
        print_json(
            {
                "waiting": len(waiting),
                "panes": panes,
                "sources": sources,
                "changed_files": backend.changed_files,
                "flags": {flag: flags[flag] for flag in FLAGS if flag in flags},
                "deferred": deferred,
                "unreadable": len(unread),
                "complete": is_complete,
            }
        )
        return
    counts = ", ".join(
        f"changes to {backend.changes_in_words}"
        if pane == CHANGES
        else counted(count, pane.removesuffix("s"))
        for pane, count in panes.items()
        if count
    )
    notes = (
        f"{deferred:,} deferred" * bool(deferred),
        f"{counted(len(unread), 'file')} cannot be read properly: see reclaw doctor" * bool(unread),
        "still counting" * (not is_complete),
    )
    nothing = "Nothing is waiting" if is_complete and not unread else "Nothing was found waiting"
    said = f"{'At least ' * (not is_complete)}{len(waiting):,} waiting: {counts}" if waiting else nothing
    danger = danger_in_words(flags)
    say("; ".join(filter(None, (danger and f"Danger: {danger}", said, *notes))))
