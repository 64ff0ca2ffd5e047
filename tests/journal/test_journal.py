import errno
import gc
import os
import sys
from pathlib import Path

import pytest

from reclaw_tui.journal.file_writes import FileWrite
from reclaw_tui.journal.recording import Recorder
from reclaw_tui.review.finding.lookup import find
from reclaw_tui.review.kinds.base import Options
from tests.support import host as sample
from tests.support.remnic import header_of


class Killed(BaseException):
    pass


def fail_at(monkeypatch, owner, method, call, error):
    original, calls = getattr(owner, method), iter(range(1, 1000))

    def failing(*arguments, **options):
        if next(calls) == call:
            raise error
        return original(*arguments, **options)

    monkeypatch.setattr(owner, method, failing)


def merge_two_drafts(backend):
    return backend.decisions.merge([find(backend, sample.DRAIN), find(backend, sample.VENDOR)], {}, Options())


@pytest.mark.parametrize(
    ("owner", "method", "call", "whole"), [(Recorder, "record", 1, False), (FileWrite, "commit", 3, True)]
)
def test_after_a_crash_a_decision_is_whole_or_absent(
    host, backend, reclaw, monkeypatch, owner, method, call, whole
):
    before = host.state()
    fail_at(monkeypatch, owner, method, call, Killed)
    with pytest.raises(Killed):
        merge_two_drafts(backend)
    assert ("Finished an interrupted decision" in reclaw("queue").err) == whole
    if whole:
        assert host.draft(sample.DRAIN)["status"] == host.draft(sample.VENDOR)["status"] == "superseded"
        assert reclaw("undo").code == 0
    assert host.state() == before


def test_an_interrupted_undo_is_finished(host, backend, reclaw, monkeypatch):
    before = host.state()
    merge_two_drafts(backend)
    fail_at(monkeypatch, FileWrite, "commit", 2, Killed)
    with pytest.raises(Killed):
        backend.decisions.undo().run()
    assert [step["status"] for step in reclaw("log", "--json").json] == ["done", "undone"]
    assert host.state() == before


def test_a_decision_that_can_no_longer_be_finished_is_taken_back(host, backend, reclaw, monkeypatch):
    fail_at(monkeypatch, FileWrite, "commit", 1, Killed)
    with pytest.raises(Killed):
        backend.decisions.decide("accept", [find(backend, sample.DRAIN)], Options()).run()
    host.change_draft(sample.DRAIN, status="rejected")
    assert "Took back an interrupted decision" in reclaw("queue").err
    assert host.records_titled("Drain the node, patch it, uncordon it.") == []


def test_recovery_spares_a_buffer_that_the_agent_has_begun_again(host, backend, reclaw, monkeypatch):
    (path,) = (host.root / "totalreclaw/state/sessions").iterdir()
    fresh = path.read_text().replace("port 5671", "a new topic")
    fail_at(monkeypatch, Recorder, "finish", 1, Killed)
    with pytest.raises(Killed):
        backend.decisions.decide("accept", [find(backend, sample.BUFFER)], Options()).run()
    path.write_text(fresh)
    assert "Finished" in reclaw("queue").err
    assert path.read_text() == fresh
    assert host.sql("SELECT 1 FROM session_summaries WHERE summary_text LIKE '%port 5671%'")


@pytest.mark.parametrize(("owner", "method", "call"), [(os, "fsync", 2), (Path, "replace", 3)])
def test_a_failed_write_leaves_everything_as_it_was(host, backend, monkeypatch, owner, method, call):
    before = host.state()
    fail_at(monkeypatch, owner, method, call, OSError(errno.ENOSPC, "No space left on device"))
    assert "no space left on device" in merge_two_drafts(backend).summary
    assert host.state() == before
    assert backend.journal.history.steps() == []


def test_a_bulk_action_names_what_changed_and_is_one_undo_step(host, backend):
    items = [find(backend, name) for name in (sample.DRAIN, sample.VENDOR, sample.PIN)]
    host.change_draft(sample.VENDOR, notes=["changed by the agent"])
    before = host.state()
    outcome = backend.decisions.decide("accept", items, Options()).run()
    assert [done.id for done in outcome.done] == [sample.DRAIN, sample.PIN]
    assert [failed.id for failed in outcome.failed] == [sample.VENDOR]
    assert find(backend, sample.VENDOR).version != items[1].version
    backend.decisions.undo().run()
    assert host.state() == before


def test_two_operators_neither_decide_twice_nor_undo_each_other(host, open_backend):
    day, night = open_backend(actor="day"), open_backend(actor="night")
    seen_by_night = find(night, sample.DRAIN)
    day.decisions.decide("accept", [find(day, sample.DRAIN)], Options()).run()
    assert night.decisions.decide("accept", [seen_by_night], Options()).run().failed
    night.decisions.decide("reject", [find(night, sample.PIN)], Options()).run()
    day.decisions.undo().run()
    assert (host.draft(sample.DRAIN)["status"], host.draft(sample.PIN)["status"]) == ("pending", "rejected")


def test_redo_retraces_undo_until_something_new_is_decided(host, reclaw):
    states = [host.state()]
    for command in (["accept", sample.DRAIN], ["resolve", "docker", "--action", "keep-older"]):
        reclaw(*command)
        states.append(host.state())
    for command, expected in (("undo", 1), ("undo", 0), ("redo", 1), ("redo", 2), ("undo", 1)):
        assert reclaw(command).code == 0
        assert host.state() == states[expected]
    reclaw("reject", sample.PIN)
    assert "nothing to redo" in reclaw("redo").err
    assert reclaw("redo", 2).code == 0


def test_a_draft_that_the_plugin_is_accepting_is_not_stored_twice(host, backend, monkeypatch):
    record, stage = host.draft(sample.DRAIN)["manual_record"], FileWrite.stage

    def overtaken(write, **how):
        host.add_record("trc_theirs", record["summary"], record["details"], record["category"])
        stage(write, **how)

    monkeypatch.setattr(FileWrite, "stage", overtaken)
    outcome = backend.decisions.decide("accept", [find(backend, sample.DRAIN)], Options()).run()
    assert "has just been stored, as trc_theirs" in outcome.summary
    assert [row["record_id"] for row in host.records_titled(record["summary"])] == ["trc_theirs"]


def test_a_buffer_that_the_plugin_closes_meanwhile_is_not_brought_back(host, backend, monkeypatch):
    (path,), commit = (host.root / "totalreclaw/state/sessions").iterdir(), FileWrite.commit

    def overtaken(write, **how):
        if write.target.parent == host.review and write.change.after:
            path.unlink()
        commit(write, **how)

    monkeypatch.setattr(FileWrite, "commit", overtaken)
    assert backend.decisions.decide("accept", [find(backend, sample.BUFFER)], Options()).run().failed
    assert not path.exists()


def test_two_journals_on_one_remnic_folder_do_not_swap_their_files(
    host, backend, reclaw, monkeypatch, tmp_path
):
    commit = FileWrite.commit

    def overtaken(write, **how):
        monkeypatch.setattr(FileWrite, "commit", commit)
        with monkeypatch.context() as other_user:
            other_user.setenv("HOME", str(tmp_path / "other"))
            assert reclaw("--memory-dir", host.memory, "reject", sample.WRITTEN_DEPLOY).code == 0
        commit(write, **how)

    monkeypatch.setattr(FileWrite, "commit", overtaken)
    assert backend.decisions.decide("reject", [find(backend, sample.MINED_DEPLOY)], Options()).run().done
    for name in (sample.MINED_DEPLOY, sample.WRITTEN_DEPLOY):
        header = header_of(host.memory_path(name))
        assert (header["id"], header["status"]) == (name, "forgotten")


def test_no_other_thread_or_collection_stalls_a_transaction(backend):
    usual = sys.getswitchinterval()
    with pytest.raises(Killed), backend.stores.database.transaction():
        assert sys.getswitchinterval() < usual / 10 and not gc.isenabled()
        raise Killed
    assert (sys.getswitchinterval(), gc.isenabled()) == (pytest.approx(usual, abs=2e-6), True)
