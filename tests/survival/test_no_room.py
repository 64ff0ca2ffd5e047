"""A full disk and a read-only folder, under the store and under the cache."""

import resource

import pytest

from reclaw_tui.journal.file_writes import FileWrite
from reclaw_tui.storage.disk import files
from tests.support import host as sample
from tests.support.host import Host
from tests.support.users import give_away, reachable_folder, unprivileged
from tests.survival.checks import logged, started, visible
from tests.survival.interrupting import fill_disk, in_child
from tests.survival.scenes import ACCEPT, MERGE, SCENES, furnish
from tests.survival.stage import Stage


@pytest.mark.sampled
@pytest.mark.parametrize("name", ["merge", "promote", "add to the notes", "undo a closing"])
def test_whenever_the_disk_fills_the_operator_is_told_the_truth(host, name):
    action, earlier = SCENES[name]
    with Stage(furnish(host), *earlier) as stage:
        absent, whole = stage.wholes(action)
        seen = set()
        for said, done in stage.interruptions(lambda backend: told(action(backend)), fill_disk):
            assert done or "file too large" in said or "disk is full" in said
            assert stage.restart() == (whole if done or "is recorded" in said else absent), said
            seen.add(done)
    assert seen == {False, True}


def told(outcome):
    return outcome.summary, bool(outcome.done)


def test_a_store_on_a_full_disk_can_be_read_and_decided_on_once_there_is_room(host):
    def work():
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        fill_disk()
        with started(host) as backend:
            refusal = SCENES["defer"].action(backend).summary
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
            return backend.stores.records.count(), refusal, told(ACCEPT(backend))[1]

    records = len(host.sql("SELECT 1 FROM memory_records"))
    with started(furnish(host)):
        pass
    count, refusal, accepted = in_child(work)
    assert (count, accepted) == (records, True)
    assert ".db" in refusal and "disk is full" in refusal


def test_a_refusal_is_told_once_when_the_cache_is_full_too(host):
    def work():
        with started(host) as backend:
            fill_disk()
            outcome = ACCEPT(backend)
            return [failed.id for failed in outcome.failed], outcome.summary

    failed, said = in_child(work)
    assert failed == [sample.DRAIN]
    assert said.startswith(f"Cannot write {host.draft_path(sample.DRAIN)}")


def test_half_a_line_is_not_left_in_a_note(tmp_path):
    (note := tmp_path / "note.md").write_text("- Old\n")

    def work():
        fill_disk(room=10)
        with pytest.raises(OSError, match="too large"):
            files.append(note, b"- A line that does not fit.\n")

    in_child(work)
    assert note.read_text() == "- Old\n"


def test_what_can_be_neither_finished_nor_taken_back_waits_until_it_can(monkeypatch):
    commit = FileWrite.commit

    def then_frozen(write, **how):
        commit(write, **how)
        host.review.chmod(0o555)

    with reachable_folder() as folder, Stage(host := furnish(Host.sample(folder / "state"))) as stage:
        whole = stage.wholes(MERGE)[-1]
        with monkeypatch.context() as patch, unprivileged():
            patch.setattr(FileWrite, "commit", then_frozen)
            assert "permission denied. The decision is recorded" in MERGE(stage.backend).summary
            assert "still to be finished" in stage.backend.recover()[0]
        host.review.chmod(0o755)
        assert stage.restart()[1] == whole[1]
        assert host.draft(sample.DRAIN)["status"] == host.draft(sample.VENDOR)["status"] == "superseded"


@pytest.mark.parametrize(
    ("name", "frozen"),
    [
        ("promote", "workspace/memory/local/procedures/2026-11-29"),
        ("accept an open session", "totalreclaw/state/sessions"),
        ("add to the notes", "workspace/memory"),
    ],
)
def test_a_read_only_folder_is_named_and_nothing_changes(name, frozen):
    with reachable_folder() as folder, Stage(host := furnish(Host.sample(folder / "state"))) as stage:
        before, _ = stage.wholes(SCENES[name].action)
        (host.root / frozen).chmod(0o555)
        with unprivileged():
            said = SCENES[name].action(stage.backend).summary
        assert frozen in said and "permission denied" in said
        assert (visible(host), logged(host)) == before


def test_a_read_only_cache_folder_does_not_stop_the_review():
    with reachable_folder() as folder:
        host, cache = furnish(Host.sample(folder / "state")), folder / "cache"
        with started(host, apart=True, cache_folder=cache) as backend:
            SCENES["reject"].action(backend)
            SCENES["reopen"].action(backend)
        give_away(folder)
        cache.chmod(0o500)
        with unprivileged(), started(host, apart=True, cache_folder=cache) as backend:
            assert ACCEPT(backend).done
            assert backend.queues.get(f"drafts:{sample.DRAIN}.json").status == "accepted"
