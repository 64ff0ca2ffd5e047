"""A bulk action writes its decisions in groups, and ends as it would have one at a time."""

import os

import pytest

from reclaw_tui.journal.file_write import FileWrite
from reclaw_tui.journal.recording import Recorder
from reclaw_tui.review.finding.lookup import find
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.kinds.base import Options
from tests.journal.test_journal import Killed, fail_at
from tests.survival.checks import add_plain_drafts, assert_accepted_once


@pytest.fixture
def plain(host, monkeypatch):
    monkeypatch.setattr("reclaw_tui.review.deciding.running._LONGEST_PLANNING", 60)
    return add_plain_drafts(host, 120)


def decide(backend, action, names):
    return backend.decisions.decide(action, [find(backend, name) for name in names], Options()).run()


def test_the_disk_is_waited_for_by_the_group(host, plain, backend, monkeypatch):
    before, waits, fsync = host.state(), [], os.fsync
    monkeypatch.setattr(os, "fsync", lambda descriptor: waits.append(fsync(descriptor)))
    monkeypatch.setattr("reclaw_tui.storage.disk.files.sync_files", waits.append)
    assert decide(backend, "reject", plain).summary == "Rejected 120 items."
    assert {host.draft(name)["status"] for name in plain} == {"rejected"}
    assert backend.decisions.undo().run().summary == "Undid 120 decisions."
    assert host.state() == before
    assert len(waits) == 13


def test_a_draft_that_changed_meanwhile_is_the_only_one_skipped(host, plain, backend):
    items = [find(backend, name) for name in plain[:9]]
    host.change_draft(plain[4], notes=["The agent was here."])
    outcome = backend.decisions.decide("reject", items, Options()).run()
    assert (len(outcome.done), [failed.id for failed in outcome.failed]) == (8, [plain[4]])


def test_so_is_one_that_the_agent_accepts_while_its_group_is_written(host, plain, backend, monkeypatch):
    record = Recorder.record

    def overtaken(*arguments):
        host.change_draft(plain[4], status="accepted")
        return record(*arguments)

    monkeypatch.setattr(Recorder, "record", overtaken)
    outcome = decide(backend, "reject", plain[:9])
    assert [failed.id for failed in outcome.failed] == [plain[4]]
    assert [host.draft(name)["status"] for name in plain[3:6]] == ["rejected", "accepted", "rejected"]
    assert [step.count for step in backend.journal.history.steps()] == [8]


def test_a_draft_is_judged_against_those_accepted_just_before_it(host, plain, open_backend):
    host.add_draft("draft_one", "The quokka exporter listens on port 8443.", category="environment_state")
    host.add_draft("draft_two", "The quokka exporter listens on port 9443.", category="environment_state")
    outcome = decide(open_backend(), "accept", [plain[0], "draft_one", plain[1], "draft_two", plain[2]])
    assert [(failed.id, [*failed.error.reasons]) for failed in outcome.failed] == [
        ("draft_two", ["conflict"])
    ]
    assert_accepted_once(host)


@pytest.mark.parametrize(("method", "status"), [("stage", "pending"), ("commit", "rejected")])
def test_a_crash_leaves_no_staged_file_for_long(host, plain, backend, reclaw, monkeypatch, method, status):
    fail_at(monkeypatch, FileWrite, method, 5, Killed)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(FileWrite, "discard", lambda _: None)
        decide(backend, "reject", plain[:9])
    assert list(host.review.glob(".reclaw-*"))
    assert reclaw("reject", plain[-1]).code == 0
    assert {host.draft(name)["status"] for name in plain[:9]} == {status}
    assert list(host.review.glob(".reclaw-*")) == []


def test_undo_brings_the_rows_back_as_they_were(backend):
    before = list(backend.items("drafts", Query(), unfolded=True))
    backend.decisions.decide("reject", backend.items("drafts", Query()), Options()).run()
    backend.decisions.undo().run()
    backend.catch_up()
    assert backend.items("drafts", Query(), unfolded=True) == before


def test_and_judges_them_again_if_memory_has_changed(host, open_backend):
    host.add_draft("draft_one", "The quokka exporter listens on port 8443.", category="environment_state")
    decide(backend := open_backend(), "reject", ["draft_one"])
    host.add_record(
        "trc_wiki", "The quokka exporter listens on port 8443.", "The quokka exporter listens on port 8443."
    )
    backend.catch_up()
    backend.decisions.undo().run()
    assert "duplicate" in find(backend, "draft_one").flags
