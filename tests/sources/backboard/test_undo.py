import threading

import pytest

from reclaw_tui.review.finding.lookup import find
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.sources.backboard.client import RemoteMemory
from reclaw_tui.sources.backboard.mirror import Mirror
from tests.sources.backboard.stand_in import Fault
from tests.support import host as sample

OLD, NEW = "billing runs in eu-west-1", "billing runs in eu-north-1"


def actions(reclaw):
    return [step["action"] for step in reclaw("log", "--json").json]


@pytest.mark.parametrize("adds_later", [False, True])
def test_undo_and_redo_follow_a_memory_through_its_new_ids(service, reclaw, adds_later):
    service.adds_later = adds_later
    for command in (("add", OLD, "--session", "s-4"), ("edit", "m-1", NEW), ("forget", "m-1")):
        assert reclaw("backboard", *command).code == 0
    steps = [("undo", [NEW]), ("undo", [OLD]), ("undo", []), ("redo", [OLD]), ("redo", [NEW]), ("redo", [])]
    for command, contents in [*steps, ("undo", [NEW])]:
        assert (reclaw(command).code, service.contents) == (0, contents)
    assert service.memories["m-4"]["metadata"] == {"source": "reclaw", "session_id": "s-4"}


def test_any_metadata_comes_back_as_it_was(service, reclaw):
    metadata = {"cut": "é\ud83d", "nested": {"tags": [1, None]}}
    service.add(OLD, **metadata)
    for command in (("backboard", "edit", "m-1", NEW), ("forget", "bb_m-1"), ("undo",)):
        assert reclaw(*command).code == 0
    assert service.memories["m-2"]["metadata"] == metadata


def test_what_has_changed_since_is_left_alone(service, reclaw):
    service.add(OLD)
    reclaw("backboard", "edit", "m-1", NEW)
    service.memories["m-1"]["content"] = "the agent's own"
    assert "has changed in Backboard" in reclaw("undo").err
    assert service.contents == ["the agent's own"]


def test_what_is_forgotten_is_listed_and_restored_whatever_its_id_has_become(service, reclaw, open_backend):
    service.add(OLD)
    for command in (("forget", "bb_m-1"), ("undo",), ("redo",)):
        reclaw(*command)
    assert [item.id for item in open_backend().sources["backboard"].archived()] == ["bb_m-2"]
    assert (reclaw("restore", "bb_m-1").code, service.contents) == (0, [OLD])
    backend = open_backend()
    list(backend.memory.refresh(backend.memory.chosen()))
    assert backend.sources["backboard"].archived() == []


def test_what_was_restored_is_not_added_twice(service, reclaw):
    service.add(OLD)
    reclaw("forget", "bb_m-1")
    reclaw("restore", "bb_m-1")
    assert (reclaw("undo", 1).code, service.contents) == (1, [OLD])


@pytest.mark.parametrize("status", [422, 500, None])
def test_a_change_that_failed_is_absent(service, reclaw, impatient, status):
    service.add(OLD)
    service.faults = [Fault(method, status) for method in ("POST", "PUT", "DELETE")]
    for command in (("add", NEW), ("edit", "m-1", NEW), ("forget", "m-1")):
        assert reclaw("backboard", *command).code == 1
    assert (service.contents, actions(reclaw), len(service.writes)) == ([OLD], [], 3)


@pytest.mark.parametrize("status", [502, None])
def test_an_add_that_landed_without_an_answer_is_not_sent_again(service, reclaw, impatient, status):
    service.faults = [Fault("POST", status, lands=True)]
    assert (reclaw("backboard", "add", OLD).code, service.contents) == (0, [OLD])
    assert (reclaw("undo").code, service.contents) == (0, [])


def test_a_deletion_that_lands_late_keeps_its_text_and_holds_up_nothing_else(
    service, backend, reclaw, impatient
):
    service.add(OLD)
    service.faults = [Fault("DELETE", None)]
    assert "may have made the change" in reclaw("forget", "bb_m-1").err
    service.memories.clear()
    sent = len(service.requests)
    assert backend.decisions.decide("reject", [find(backend, sample.VENDOR)], Options()).run().done
    assert len(service.requests) == sent
    service.faults = [Fault("GET", 503)] * 3
    assert "still to be checked" in reclaw("log").err
    assert "Finished an interrupted decision" in reclaw("undo", 1).err
    assert service.contents == [OLD]


def test_a_reading_does_not_bring_back_what_was_forgotten_meanwhile():
    forgotten = threading.Event()
    mirror = Mirror(lambda: forgotten.wait() and {"m-1": RemoteMemory("m-1", OLD)})
    mirror.renew()
    mirror.note("m-1", None)
    forgotten.set()
    assert mirror.tried.wait(30) and mirror.memories == {}
