"""What a filter's `origin:`, `session:`, `used:` and `sort:` make of a list."""

from collections.abc import Callable
from typing import Any

from reclaw_tui.model.flags import FLAGS
from reclaw_tui.model.items import Item
from reclaw_tui.model.logs.traces import Use
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.source import Context

_BY_ITEM: dict[str, Callable[[Item], Any]] = {
    "newest": lambda item: -item.created,
    "oldest": lambda item: item.created,
    "flags": lambda item: min(map(FLAGS.index, item.flags), default=len(FLAGS)),
    "file": lambda item: (item.agent, item.project, item.source, item.line),
}
# Either way, what has no record comes last.
_BY_USE: dict[str, Callable[[Use], Any]] = {
    "used": lambda use: (0, -use.times, -use.last),
    "unused": lambda use: (0, use.last, use.times),
}


def standing_of(use: Use | None) -> str:
    return "unknown" if use is None else "yes" if use.times else "never"


def arranged(items: list[Item], query: Query, context: Context) -> list[Item]:
    if query.origins or query.sessions:
        from reclaw_tui.review.truth.selecting import selected

        items = selected(items, query, context)
    if query.used or query.order in _BY_USE:
        uses = {item.key: context.traces.use_of(item) for item in items}
        items = [item for item in items if query.used in ("", standing_of(uses[item.key]))]
        if order := _BY_USE.get(query.order):
            return sorted(items, key=lambda item: order(use) if (use := uses[item.key]) else (1,))
    return sorted(items, key=_BY_ITEM[query.order]) if query.order else items
