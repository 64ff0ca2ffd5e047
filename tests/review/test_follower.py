import time
from contextlib import closing

import pytest

from reclaw_tui.review.desk import Desk
from reclaw_tui.review.follower import Follower
from reclaw_tui.stores.discovery.search import discover
from reclaw_tui.stores.settings import load_settings
from tests.survival.checks import add_plain_drafts


@pytest.mark.parametrize(("added", "shown", "loading"), [(0, 14, False), (600, 40, True)])
def test_the_first_frame_waits_only_for_a_small_store(host, monkeypatch, added, shown, loading):
    add_plain_drafts(host, added)
    monkeypatch.setattr(time, "monotonic", lambda: 0.0)
    with closing(Desk(discover(), load_settings())) as desk:
        desk.open()
        (follower := Follower(desk, lambda: None)).head_start()
        assert (desk.counts()["drafts"], follower.loading) == (shown, loading)
