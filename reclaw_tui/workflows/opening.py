"""What every start does first."""

from reclaw_tui.review.backend import Backend
from reclaw_tui.workflows.recalling.recaller import lessons_waiting


def start(backend: Backend, top_first: bool = False) -> list[str]:
    """Open it, and import old lessons as the plugin would. Returns what the operator should be told."""
    with backend.lock:
        notices = backend.open(top_first)
        if lessons_waiting(backend.stores):
            from reclaw_tui.workflows.lessons_import import import_pending_lessons

            notices += import_pending_lessons(backend)
    return notices
