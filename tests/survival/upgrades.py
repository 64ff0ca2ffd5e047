"""Judging an upgraded home, whatever happened on the way."""

import os
from contextlib import closing
from pathlib import Path

from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.query import Query
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.settings import load_settings
from reclaw_tui.workflows.opening import start
from tests.support.agents import tree
from tests.survival.checks import undo_everything

NO_CACHE = Path(os.devnull)


def all_that_is_known(home):
    """What waits, the log, the files once all of it is undone, and whether the store has agents' text."""
    with closing(Backend(discover(), load_settings(), cache_folder=NO_CACHE)) as backend:
        start(backend)
        backend.catch_up()
        waiting = {(row.id, row.change) for row in backend.items("changes", Query(), unfolded=True)}
        log = [(step.id, step.action, step.title) for step in backend.journal.history.steps()]
        undo_everything(backend)
    files = {name: content for name, content in tree(home).items() if name.endswith(".md")}
    return waiting, log, files, b"Leeds" in b"".join(tree(home / ".local/share/reclaw/totalreclaw").values())
