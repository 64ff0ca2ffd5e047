"""Real deaths of the process, at every write of every kind of decision."""

import pytest

from tests.support import host as sample
from tests.survival.checks import logged
from tests.survival.interrupting import die
from tests.survival.scenes import ACCEPT, MERGE, SCENES, furnish
from tests.survival.stage import Stage


@pytest.mark.parametrize("name", SCENES)
def test_each_decision_is_whole_or_absent(host, name):
    action, earlier = SCENES[name]
    with Stage(furnish(host), *earlier) as stage:
        wholes = stage.wholes(action)
        reached = [wholes.index(stage.restart()) for _ in stage.interruptions(action, die)]
    assert min(reached) == 0 < max(reached) == len(wholes) - 1


def test_so_is_the_one_that_makes_the_database(host):
    furnish(host).database.unlink()
    host.database.with_name("lessons.jsonl").unlink()
    with Stage(host) as stage:
        for _ in stage.interruptions(ACCEPT, die):
            stage.backend.recover()
            stage.backend.catch_up()
            ACCEPT(stage.backend)
            assert [entry["state"] for entry in stage.restart()[1]] == ["done"]
            stage.rewind()


@pytest.mark.parametrize("overtaken", [False, True], ids=["finishing", "taking back"])
def test_recovery_can_be_killed_too(host, overtaken):
    with Stage(furnish(host)) as stage:
        (before, _), whole = stage.wholes(MERGE)
        next(
            _
            for _ in stage.interruptions(MERGE, die, step=1)
            if host.draft(sample.DRAIN)["status"] != "pending"
        )
        assert logged(host)[0]["state"] == "pending"
        if overtaken:
            host.change_draft(sample.VENDOR, status="rejected")
            name = str(host.draft_path(sample.VENDOR).relative_to(host.root))
            whole = ({**before, name: host.state()[name]}, [])
        stage.mark()
        recovered = [
            stage.restart() == whole
            for _ in stage.interruptions(lambda backend: backend.recover(), die, step=2)
        ]
    assert len(recovered) > 3 and all(recovered)
