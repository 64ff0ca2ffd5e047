"""Naming the items on which a rule has failed, for `doctor`."""

from collections.abc import Iterator
from itertools import chain, islice

from reclaw_tui.model.detail import Alert, Section
from reclaw_tui.model.flags import UNCHECKED
from reclaw_tui.model.items import WAITING_PANES, Item
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.query import parse_query
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.text.phrases import counted

_MOST_NAMED = 20


def unchecked_warnings(backend: Backend) -> Iterator[str]:
    """They never quote an item, so they can be pasted into a bug report."""
    for _ in backend.memory.audit():
        pass
    query = parse_query(f"status:waiting,deferred flag:{UNCHECKED}")
    waiting = (item for pane in WAITING_PANES for item in backend.items(pane, query, unfolded=True))
    sources = (source for source in backend.memory.chosen() if not source.is_remote)
    stored = (item for source in sources for item in source.flagged(frozenset({UNCHECKED})))
    items = {item.id: item for item in chain(waiting, stored) if UNCHECKED in item.flags}
    for item in islice(items.values(), _MOST_NAMED):
        yield f"{item.id} ({_place(backend, item)}) is {_reason(backend, item)}."
    if len(items) > _MOST_NAMED:
        yield f"In all, a rule failed on {counted(len(items), 'item')}; filter by flag:{UNCHECKED}."


def _place(backend: Backend, item: Item) -> str:
    if item.line and (row := backend.queues.entries.table.get(item.id)):
        return f"{backend.queues.entries.document_stores[row.folder].root / row.path}:{row.line}"
    return f"{item.kind} in {backend.context.source_of(item)}"


def _reason(backend: Backend, item: Item) -> str:
    """A row has only the names of its flags. Their reasons are in its detail."""
    blocks = backend.detail(item, Options())
    alerts = (
        *(
            line.text
            for block in blocks
            if isinstance(block, Section)
            for line in block.lines
            if line.lead.endswith("!")
        ),
        *(block.message for block in blocks if isinstance(block, Alert)),
    )
    return next((message for message in alerts if message.startswith(f"{UNCHECKED}: ")), UNCHECKED)
