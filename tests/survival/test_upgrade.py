"""Deaths and full disks, all through an upgrade. The kills benchmark tries the moments between."""

import shutil
from contextlib import closing, suppress

import pytest

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.review.backend import Backend
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.settings import load_settings
from reclaw_tui.workflows.opening import start
from tests.support.released import lay_out_format_2
from tests.survival.interrupting import at_each_write, die, fill_disk
from tests.survival.upgrades import NO_CACHE, all_that_is_known


def upgrade():
    with (
        suppress(ReclawError),
        closing(Backend(discover(), load_settings(), cache_folder=NO_CACHE)) as backend,
    ):
        start(backend)


@pytest.mark.parametrize(("fault", "step"), [(die, 9), (fill_disk, 13)])
def test_an_upgrade_that_is_cut_short_is_finished_by_the_next_start(home, monkeypatch, fault, step):
    monkeypatch.chdir(home.parent)

    def start_over():
        shutil.rmtree(home)
        lay_out_format_2(home)

    start_over()
    whole, results = all_that_is_known(home), []
    start_over()
    for _ in at_each_write(upgrade, fault, start_over, step):
        results.append(all_that_is_known(home) == whole)
    assert len(results) > 5 and all(results)
