"""The filters `origin:` and `session:`."""

from collections.abc import Sequence

from reclaw_tui.model.items import Item
from reclaw_tui.recall.index.trace_index import wording
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.source import Context
from reclaw_tui.review.truth.truth import Provenance


def _since_review(context: Context, item: Item, sources: Sequence[Provenance]) -> Sequence[Provenance]:
    """A change was made by the writes that came after the reviewed wording."""
    row = context.queues.entries.table.get(item.id) if item.change else None
    if row is None or not row.before:
        return sources
    if not row.is_present:
        return [one for one in sources[-1:] if not one.words]
    last = max((n for n, one in enumerate(sources) if one.words == wording(row.before)), default=-1)
    return sources[last + 1 :]


def _has_origin(sources: Sequence[Provenance], value: str) -> bool:
    names = {name for one in sources for name in (one.basis, "external" * bool(one.outside)) if name}
    if any(name.startswith(value) for name in ("person", "agent", "tool", "external", "unknown")):
        return any(name.startswith(value) for name in names or ["unknown"])
    return any(value in one.tool.casefold() for one in sources)


def sessions_behind(context: Context, item: Item) -> list[str]:
    """Those that have made a change. Reverting it takes the work of them all."""
    sources = _since_review(context, item, context.truth.sources(item.id).get(item.id, ()))
    return list(dict.fromkeys(one.session for one in sources))


def selected(items: list[Item], query: Query, context: Context) -> list[Item]:
    known = context.truth.sources()

    def is_selected(item: Item) -> bool:
        sources = _since_review(context, item, known.get(item.id, ()))
        # Drafts and records say themselves which session they are from.
        named = item.source.partition("session:")[2] * (not item.line)
        sessions = [one.casefold() for one in (named, *(source.session for source in sources))]
        return (not query.origins or any(_has_origin(sources, value) for value in query.origins)) and (
            not query.sessions or any(one.startswith(query.sessions) for one in sessions)
        )

    return list(filter(is_selected, items))
