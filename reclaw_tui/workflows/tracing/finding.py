"""Finding a recall by what is remembered of it."""

from collections.abc import Sequence

from reclaw_tui.model.logs.traces import Recall
from reclaw_tui.recall.index import fts
from reclaw_tui.review.backend import Backend

_ENTRIES, _MOST = 20, 0.75


def recalls_matching(backend: Backend, query: str, among: Sequence[Recall]) -> list[Recall]:
    """By its prompt or its session, or by the id or the words of an entry that it gave."""
    if not (query := query.strip()):
        return list(among)
    memory, wanted, parts = backend.memory, fts.sought(query), query.casefold().split()
    with backend.lock:
        hits = memory.search(query, _ENTRIES, [one for one in memory.chosen() if not one.is_remote])
    ids = {query, *(one.item.id for one in hits if one.hit.score >= _MOST)}

    def matches(recall: Recall) -> bool:
        own = f"{recall.id} {recall.session} {recall.prompt}".casefold()
        has_words = all(part in own for part in parts) or (wanted and wanted <= fts.sought(recall.prompt))
        return bool(has_words) or not ids.isdisjoint(recall.ids)

    return list(filter(matches, among))
