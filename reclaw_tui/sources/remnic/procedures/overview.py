"""The Procedures pane's line of stats."""

from functools import lru_cache

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.review.source import Context
from reclaw_tui.storage.procedure_settings import load_procedural

_SHOWN = ("active", "pending", "quarantined", "rejected")
_COUNTS = "SELECT status, count(*) FROM files WHERE waiting IN (0, 1) AND pane = 'procedures' GROUP BY status"


@lru_cache(maxsize=1)
def stats_line(context: Context, revision: int) -> str:
    """`2 active · 5 pending · 1 rejected`, over all namespaces."""
    counts = dict(context.queues.cache.run(_COUNTS))
    parts = [f"{counts.get(status, 0):,} {status}" for status in _SHOWN if status in (*counts, "active")]
    return " · ".join(filter(None, (*parts, _mode(context))))


def _mode(context: Context) -> str:
    try:
        config = load_procedural(context.settings, context.stores.places)
    except ReclawError as error:
        return str(error)
    if not config.enabled:
        return "mining and recall off"
    if not config.min_occurrences:
        return "mining off"
    return f"auto-promotes at {config.auto_promote_occurrences} runs" if config.auto_promote else ""
