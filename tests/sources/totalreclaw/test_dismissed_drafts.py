"""The plugin accepts any `ID.json` that is not accepted already."""

import json
from pathlib import Path

import pytest

from reclaw_tui.storage.totalreclaw.drafts import Drafts
from tests.support import host as sample


def listed_by_the_plugin(host):
    return [json.loads(path.read_text())["draft_id"] for path in host.review.glob("*.json")]


@pytest.fixture
def reject_in_place(reclaw, monkeypatch):
    """As the first release did."""

    def reject(name):
        with monkeypatch.context() as patched:
            patched.setattr(Drafts, "put_in_place", lambda self, path: None)
            assert reclaw("reject", name).code == 0

    return reject


@pytest.mark.parametrize(("name", "listed"), [(sample.DRAIN, False), (sample.GRAFANA, True)])
def test_a_rejected_draft_is_out_of_reach_until_that_is_undone(host, reclaw, name, listed):
    before = host.state()
    assert reclaw("reject", name).code == 0
    assert not host.draft_path(name).exists()
    # The history import skips only a session that has a draft.
    assert (name in listed_by_the_plugin(host)) == listed
    shown = reclaw("show", name, "--json").json
    assert shown["status"] == json.loads(Path(shown["path"]).read_text())["status"] == "rejected"
    assert reclaw("undo").code == 0
    assert host.state() == before
    assert [reclaw("redo").code, reclaw("reopen", name).code] == [0, 0]
    assert host.state() == before


def test_so_are_the_sources_of_a_merge(host, reclaw):
    made = reclaw("merge", sample.DRAIN, sample.VENDOR, "--json").json["done"][0]["made"]
    assert reclaw("accept", "--force", made).code == 0
    assert not {sample.DRAIN, sample.VENDOR} & set(listed_by_the_plugin(host))


def test_one_that_was_rejected_in_place_is_moved_and_can_still_be_undone(host, reclaw, reject_in_place):
    before = host.state()
    reject_in_place(sample.DRAIN)
    assert reclaw("--read-only", "queue").code == 0
    assert host.draft_path(sample.DRAIN).exists()
    assert reclaw("queue").code == 0
    assert not host.draft_path(sample.DRAIN).exists()
    assert reclaw("undo").code == 0
    assert host.state() == before


def test_one_that_the_plugin_has_accepted_since_is_named_and_can_be_taken_back(host, reclaw, reject_in_place):
    reject_in_place(sample.DRAIN)
    record = host.draft(sample.DRAIN)["manual_record"]
    host.add_record("trc_overruled", record["summary"], record["details"], record["category"])
    host.change_draft(sample.DRAIN, status="accepted")
    assert "the plugin has accepted it since" in " ".join(reclaw("show", sample.DRAIN).out.split())
    assert any(sample.DRAIN in warning for warning in reclaw("doctor", "--json").json["warnings"])
    assert reclaw("reject", sample.DRAIN).code == 0
    assert host.record("trc_overruled") is None
    assert not host.draft_path(sample.DRAIN).exists()


def test_one_that_is_pending_again_gets_its_name_back(host, reclaw):
    host.draft_path(sample.DRAIN).rename(host.review / f"{sample.DRAIN}.json.dismissed")
    assert sample.DRAIN in reclaw("queue").out
    assert host.draft_path(sample.DRAIN).exists()


def test_a_draft_that_we_accepted_cannot_be_rejected(host, reclaw):
    assert reclaw("accept", sample.DRAIN).code == 0
    assert "accepted already" in reclaw("reject", sample.DRAIN).err


def test_one_that_cannot_be_moved_is_named(host, reclaw, monkeypatch):
    rename = Path.replace

    def refusing(source, target):
        if target.suffix == ".dismissed":
            raise PermissionError(13, "Permission denied")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", refusing)
    assert "Cannot move" in reclaw("reject", sample.DRAIN, "--json").json["done"][0]["note"]
    assert any(sample.DRAIN in warning for warning in reclaw("doctor", "--json").json["warnings"])


def test_an_export_carries_it_and_an_import_keeps_it_out_of_reach(host, reclaw, tmp_path):
    reclaw("reject", sample.DRAIN)
    (export := tmp_path / "export.jsonl").write_text(reclaw("export").out)
    assert reclaw("--store", tmp_path / "new", "import", export).code == 0
    found = [path.name for path in (tmp_path / "new/review").glob(f"{sample.DRAIN}*")]
    assert found == [f"{sample.DRAIN}.json.dismissed"]
