import time
from contextlib import closing

import pytest

from reclaw_tui.review.backend import Backend
from reclaw_tui.review.store_watcher import StoreWatcher
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.settings import load_settings
from tests.survival.checks import add_plain_drafts


@pytest.mark.parametrize(("added", "shown", "loading"), [(0, 14, False), (600, 50, True)])
def test_the_first_frame_waits_only_for_a_small_store(host, monkeypatch, added, shown, loading):
    add_plain_drafts(host, added)
    for clock in ("monotonic", "thread_time"):
        monkeypatch.setattr(time, clock, lambda: 0.0)
    with closing(Backend(discover(), load_settings())) as backend:
        backend.open()
        (watcher := StoreWatcher(backend, lambda: None)).head_start()
        assert (backend.counts()["drafts"], watcher.loading) == (shown, loading)


def test_a_key_gets_its_pause_however_long_the_step_that_it_waited_for(host, monkeypatch):
    with closing(Backend(discover(), load_settings())) as backend:
        backend.open()
        watcher, pauses = StoreWatcher(backend, lambda: None), []
        monkeypatch.setattr(watcher._stop, "wait", pauses.append)
        watcher.give_way()
        later = time.monotonic() + 60
        monkeypatch.setattr(time, "monotonic", lambda: later)
        watcher._catch_up(None)
    assert len(pauses) == 1
