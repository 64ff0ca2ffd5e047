import codecs
import os

import pytest

from tests.support import host as sample
from tests.support.host import NOW

ODD = """---
id: {id}
category: procedure
created: 2026-11-30T00:00:00.000Z
updated: 2026-11-30T00:00:00.000Z
source: no
tags: ["say "hi"", "C:\\Users\\ops"]
entityRef: issue: #12
somethingNew:   0123
status: pending_review
---

When you test
"""


def test_promotion_patches_only_its_lines_and_clears_the_expiry(host, reclaw):
    path = host.memory_path(sample.EXPIRING)
    path.chmod(0o640)
    before = path.read_text().splitlines()
    assert reclaw("promote", sample.EXPIRING).code == 0
    kept = [line for line in before if not line.startswith(("status:", "expiresAt:"))]
    assert path.read_text().splitlines() == [
        f"updated: {NOW}" if line.startswith("updated:") else line for line in kept
    ]
    assert path.stat().st_mode & 0o777 == 0o640


def test_a_running_remnic_is_told(host, reclaw):
    state = host.memory / "state"
    statuses = (state / ".memory-status-version.log").stat().st_size
    reclaw("promote", sample.EXPIRING)
    reclaw("undo")
    assert (state / ".memory-corpus-version.log").read_bytes() == b"xx"
    assert (state / ".memory-status-version.log").stat().st_size == statuses + 2
    promoted, undone = host.ledger()[-2:]
    assert (promoted["memoryId"], promoted["eventType"]) == (sample.EXPIRING, "restored")
    assert (promoted["before"]["status"], promoted["after"]["status"]) == ("pending_review", "active")
    assert undone["after"]["status"] == "pending_review"
    assert not list(state.glob("*.lock"))


def test_a_stale_ledger_lock_is_broken(host, reclaw):
    lock = host.add_memory("state/memory-lifecycle-ledger.jsonl.lock", "1 x 2020\n")
    os.utime(lock, (0, 0))
    reclaw("reject", sample.EXPIRING)
    assert host.ledger()[-1]["eventType"] == "rejected"


def test_a_promotion_is_undone_after_remnic_rewrote_the_file(host, reclaw):
    path = host.memory_path(sample.EXPIRING)
    reclaw("promote", sample.EXPIRING)
    recalled = path.read_text().replace("tags: []\n", f"tags: []\naccessCount: 3\nlastAccessed: {NOW}\n")
    path.write_text(recalled.replace(f"updated: {NOW}", "updated: 2026-12-02T00:00:00.000Z"))
    assert reclaw("undo").code == 0
    assert (
        "tags: []\nexpiresAt: 2026-12-29T11:59:26.571Z\nstatus: pending_review\naccessCount: 3\n"
        in path.read_text()
    )
    assert reclaw("redo").code == 0
    assert "tags: []\naccessCount: 3\n" in path.read_text()


def test_an_undo_that_is_refused_never_blocks_older_ones(host, reclaw):
    reclaw("reject", sample.DRAIN)
    reclaw("promote", sample.EXPIRING)
    path = host.memory_path(sample.EXPIRING)
    path.write_text(path.read_text().replace("tags: []\n", "tags: []\nstatus: quarantined\n"))
    refused = reclaw("undo")
    assert refused.code == 1
    assert "the status of" in refused.err
    assert reclaw("undo").code == 0
    assert host.draft(sample.DRAIN)["status"] == "pending"
    assert "status: quarantined" in path.read_text()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
def test_lines_that_yaml_would_ruin_survive(host, reclaw, newline, mark):
    text = ODD.format(id="odd").replace("\n", newline)
    path = host.add_memory("namespaces/ns-7465616d/facts/2026-11-30/odd.md", mark + text.encode())
    assert "namespace team" in reclaw("show", "odd").out
    assert reclaw("reject", "odd").code == 0
    status = newline.join(("forgotten", f"forgottenAt: {NOW}", 'forgottenReason: "Rejected in review"'))
    expected = text.replace("pending_review", status).replace(
        "updated: 2026-11-30T00:00:00.000Z", f"updated: {NOW}"
    )
    assert path.read_bytes() == expected.encode()
    assert (host.memory / "namespaces/ns-7465616d/state/.memory-corpus-version.log").exists()
    reclaw("undo")
    assert path.read_bytes() == mark + text.encode()


@pytest.mark.parametrize("shared_id", ["", "twin"])
def test_blank_and_duplicate_ids_go_by_path(host, reclaw, shared_id):
    first, second = (
        host.add_memory(f"procedures/2026-11-30/{name}.md", ODD.format(id=shared_id)) for name in "ab"
    )
    listed = [item["id"] for item in reclaw("queue", "--filter", '"when you test"', "--json").json]
    assert listed == ["procedures/2026-11-30/a.md", "procedures/2026-11-30/b.md"]
    assert reclaw("reject", "twin").code == 1
    assert reclaw("reject", listed[1]).code == 0
    assert "status: pending_review" in first.read_text()
    assert "status: forgotten" in second.read_text()


def test_encrypted_files_are_locked_and_never_written(host, reclaw):
    sealed = b"REMNIC-ENC\x01\x00" + os.urandom(60)
    path = host.add_memory("procedures/2026-11-30/procedure-sealed.md", sealed)
    ledger = host.add_memory("state/memory-lifecycle-ledger.jsonl", sealed)
    (item,) = reclaw("queue", "--filter", "status:locked", "--json").json
    for action in ("promote", "reject"):
        assert "encrypted" in reclaw(action, item["id"]).err
    assert reclaw("promote", sample.EXPIRING).code == 0
    assert path.read_bytes() == ledger.read_bytes() == sealed


def test_a_procedure_shows_its_steps_provenance_and_runs(host, reclaw):
    shown = reclaw("show", sample.MINED_DEPLOY).out
    assert "2. Build and push the image" in shown
    assert "from procedure-miner" in shown
    assert "Runs: 4 success, 1 failure" in shown
    assert "[Attributes" not in shown.partition("Remnic shows the agent")[0]


def test_runs_are_found_in_a_configured_folder(host, reclaw):
    (host.memory / "state/causal-trajectories").rename(host.root / "runs")
    assert "5 runs that it names can no longer be found" in reclaw("show", sample.MINED_DEPLOY).out
    config = (
        '{plugins: {entries: {"openclaw-remnic": {config: {causalTrajectoryStoreDir: "~/.openclaw/runs"}}}}}'
    )
    (host.root / "openclaw.json").write_text(config)
    assert len(reclaw("show", sample.MINED_DEPLOY, "--json").json["trajectories"]) == 5


def test_merged_procedures_are_superseded_in_place_with_their_attributes(host, reclaw):
    made = reclaw("merge", sample.MINED_DEPLOY, sample.WRITTEN_DEPLOY, "--json").json["done"][0]["made"]
    assert [step["intent"] for step in reclaw("show", made, "--json").json["steps"]][:3] == [
        "Run the migration check against a copy of the database",
        "Build and push the image",
        "Roll the staging deployment and watch the health endpoint",
    ]
    assert reclaw("promote", made).code == 0
    loser = host.memory_path(sample.MINED_DEPLOY).read_text()
    assert f"status: superseded\nsupersededBy: {made}\n" in loser
    assert "procedure_cluster_hash" in loser
    assert host.memory_path(made).stat().st_mode & 0o777 == 0o600


def test_deferring_past_an_expiry_warns(host, reclaw):
    assert "Remnic will delete it" in reclaw("defer", sample.EXPIRING, "--until", "8w").out
