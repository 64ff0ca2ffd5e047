"""What format 1 stored must open in every later release. Never remake its files, or weaken these tests."""

import json
import shutil
from pathlib import Path

import pytest

from reclaw_tui.storage.discovery.places import key_of
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.unsaved import unsaved_folder_of
from tests.support import host as sample
from tests.support.host import DATA, Host

STORED = DATA / "format-1"
CUT_SHORT = "draft_c99df118c93c"


@pytest.fixture
def host(home):
    return Host(shutil.copytree(STORED / "state", home / ".openclaw"))


def test_the_log_is_whole_and_a_decision_that_was_cut_short_is_finished(host, reclaw):
    assert host.draft(CUT_SHORT)["status"] == "pending"
    steps = reclaw("log", "--json").json[::-1]
    assert [step["action"] for step in steps] == [
        *("accept", "reject", "defer", "accept", "accept", "accept", "promote", "forget"),
        *("keep-newer", "keep-both", "merge", "archive", "undo", "reject"),
    ]
    assert (steps[0]["actor"], steps[0]["at"], steps[0]["reason"]) == ("ops", sample.NOW, "Checked on db-2")
    assert [step["action"] for step in steps if step["status"] == "undone"] == ["archive"]
    assert host.draft(CUT_SHORT)["status"] == "rejected"
    assert reclaw("doctor", "--json").json["problems"] == []


def test_what_was_deferred_settled_or_archived_still_is(host, reclaw):
    waiting = reclaw("queue", "--json").json
    assert sample.STANDUP not in [item["id"] for item in waiting]
    assert [sample.PORT_OLD, sample.PORT_NEW] not in [item["members"] for item in waiting]
    assert reclaw("show", sample.STANDUP, "--json").json["deferred_until"] == "2026-12-02T12:00:00.000Z"
    assert reclaw("restore", "trc_bb50a060549b").code == 0
    assert host.record("trc_bb50a060549b")["summary"] == "certbot renewal fails on edge-1"


def test_every_decision_can_be_undone(host, reclaw, tmp_path):
    assert [reclaw("undo").code for _ in range(13)] == [0] * 12 + [1]
    original = Host.sample(tmp_path / "original")
    undone, before = host.state(), original.state()
    for table in ("memory_records", "session_summaries"):
        assert undone[table] == before[table]
    shared = {name for name in undone.keys() & before.keys() if name.endswith((".json", ".md"))}
    assert len(shared) == 14
    assert [name for name in shared if undone[name][0] != before[name][0]] == []
    assert (host.root / "workspace/MEMORY.md").read_text() == "# Memory\n\n- The bastion is gate-1.\n"
    assert reclaw("redo").code == 0
    assert host.draft(sample.DRAIN)["status"] == "accepted"


def test_pins_session_memory_and_requests_to_forget_are_read(host, reclaw):
    assert [pin["text"] for pin in reclaw("pin", "--json").json] == ["db-2 is drained; db-3 is next"]
    assert "The canary is web-4" in reclaw("search", "canary", "--scope", "session").out
    assert reclaw("accept", "forget_d113f1c4e375").code == 0
    assert host.record(sample.DOCKER_NEW) is None


def test_unsaved_text_comes_back(host, open_backend):
    shutil.copytree(STORED / "unsaved", unsaved_folder_of(discover()))
    (text,) = open_backend().unsaved.take_interrupted()
    assert text.values == {"Summary": "The standup moves to 09:30"}
    assert text.items == (f"drafts:{sample.STANDUP}.json",)


def test_what_is_filed_under_a_path_keeps_its_name():
    assert key_of(Path("/no-such-folder/memory")) == "c2ef55847a2624fe"


def test_an_export_loads_whole(reclaw, tmp_path):
    def entries(text):
        return sorted(json.dumps(json.loads(line), sort_keys=True) for line in text.splitlines())

    assert reclaw("--store", tmp_path / "new", "import", STORED / "export.jsonl").code == 0
    again = reclaw("--store", tmp_path / "new", "export").out
    assert entries(again) == entries((STORED / "export.jsonl").read_text())
