"""The Procedures pane's line of stats."""

from functools import lru_cache

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.review.backend import Backend
from reclaw_tui.sources.remnic.procedures.settings import load_procedural

_SHOWN = ("active", "pending", "quarantined", "rejected")
_COUNTS = "SELECT status, count(*) FROM files WHERE waiting IN (0, 1) AND pane = 'procedures' GROUP BY status"


def stats_line(backend: Backend) -> str:
    """`2 active · 5 pending · 1 rejected`, over all namespaces. It costs nothing until something changes."""
    return _line(backend, backend.revision)


@lru_cache(maxsize=1)
def _line(backend: Backend, revision: int) -> str:
    with backend.lock:
        counts = dict(backend.cache.run(_COUNTS))
    parts = [f"{counts.get(status, 0):,} {status}" for status in _SHOWN if status in (*counts, "active")]
    return " · ".join(filter(None, (*parts, _mode(backend))))


def _mode(backend: Backend) -> str:
    try:
        config = load_procedural(backend.settings, backend.places)
    except ReclawError as error:
        return str(error)
    if not config.enabled:
        return "mining and recall off"
    if not config.min_occurrences:
        return "mining off"
    return f"auto-promotes at {config.auto_promote_occurrences} runs" if config.auto_promote else ""
