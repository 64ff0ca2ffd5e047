"""Remnic's other memories and its contradictions, and the faults that its users have reported."""

import json

import pytest

from reclaw_tui.model.errors import Refused
from reclaw_tui.review.finding.lookup import find
from reclaw_tui.review.finding.query import parse_query
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.review.source import Search
from reclaw_tui.storage.disk import files
from tests.support import remnic
from tests.support.host import NOW
from tests.support.remnic import NEWER, OLDER, PAIR, add_memory, header_of

PENDING = {"status": "pending_review"}


def waiting(backend, pane, text=""):
    return [item.id for item in backend.items(pane, parse_query(text))]


def decide(backend, action, *names):
    return backend.decisions.decide(action, [find(backend, name) for name in names], Options()).run()


def pair_file(host):
    return json.loads((host.memory / f".review/contradictions/{PAIR}.json").read_text())


def test_every_category_folder_and_namespace_is_read(host, open_backend):
    for name, folder in {"a": "decisions", "b": "namespaces/ns-7465616d/decisions", "c": "facts"}.items():
        add_memory(host, name, f"Kiln {name}", f"{folder}/2026-03-04/d.md", "decision", **PENDING)
    add_memory(host, "d", "Kiln d", **PENDING)
    add_memory(host, "cold", "Kiln is old", "cold/facts/2026-03-04/cold.md")
    backend = open_backend()
    assert sorted(waiting(backend, "drafts", "kiln category:decision")) == ["a", "b", "c"]
    assert decide(backend, "forget", "cold").done
    assert (host.memory / "state/.cold-write-version.log").read_bytes() == b"x"


@pytest.mark.parametrize("shared", ["", "fact-1"])
def test_rejecting_one_of_two_with_one_id_forgets_only_that_file(host, reclaw, shared):
    first, second = (add_memory(host, shared, "Kiln", f"facts/d/{name}.md", **PENDING) for name in "ab")
    before = first.read_bytes()
    assert reclaw("reject", "facts/d/b.md", "--reason", 'a "guess"').code == 0
    header = header_of(second)
    assert (header["status"], header["forgottenAt"], first.read_bytes()) == ("forgotten", NOW, before)
    assert json.loads(header["forgottenReason"]) == 'Rejected in review: a "guess"'
    assert "never was memory" in reclaw("restore", "facts/d/b.md").err
    assert reclaw("reopen", "facts/d/b.md").code == 0
    assert header_of(second).keys() == {"id", "category", "created", "updated", "status"}


def test_different_texts_with_one_hash_are_not_duplicates(host, open_backend):
    for name, text in {"cat": "猫が好き", "meeting": "会議は火曜"}.items():
        add_memory(host, name, text, contentHash="e3b0c442", **PENDING)
    backend = open_backend()
    assert find(backend, "cat").flags == find(backend, "meeting").flags == ()
    with pytest.raises(Refused, match="Nothing is close"):
        backend.decisions.partners([find(backend, "cat")])


def test_the_list_and_its_count_follow_the_disk(host, backend):
    count = backend.counts()["drafts"]
    paths = [add_memory(host, "new", "Kiln", **PENDING), add_memory(host, "old", "Kiln", status="superseded")]
    list(backend.refresh(paths))
    assert (waiting(backend, "drafts", "kiln"), backend.counts()["drafts"]) == (["new"], count + 1)
    list(backend.refresh([add_memory(host, "new", "Kiln", archivedAt=NOW)]))
    assert (backend.counts()["drafts"], backend.sources["remnic"].search(Search("kiln", 5))) == (count, [])


def test_a_bulk_accept_names_the_one_that_changed(host, open_backend):
    for name in ("x1", "x2", "x3"):
        add_memory(host, name, f"Kiln {name}", entityRef="issue #12", **PENDING)
    backend = open_backend()
    add_memory(host, "x2", "Something else", **PENDING)
    outcome = decide(backend, "accept", "x1", "x2", "x3")
    assert ([done.id for done in outcome.done], [failed.id for failed in outcome.failed]) == (
        ["x1", "x3"],
        ["x2"],
    )
    assert header_of(host.memory_path("x1"))["entityRef"] == "issue #12"


def test_accepting_a_held_capture_unwraps_it_and_makes_it_last(host, reclaw):
    before = host.state()
    shown = reclaw("show", remnic.WRAPPED).out
    assert shown.startswith("use vim\n")
    assert "content too short" in shown
    assert "Remnic will delete it" in reclaw("defer", remnic.WRAPPED, "--until", "8w").out
    reclaw("accept", remnic.WRAPPED)
    path = host.memory_path(remnic.WRAPPED)
    header = header_of(path)
    assert path.read_text().endswith("---\n\nuse vim\n")
    assert (header["confidence"], header["tags"]) == ("0.9", '["explicit-capture"]')
    assert not {"status", "expiresAt"} & header.keys()
    reclaw("undo")
    reclaw("undo")
    assert host.state() == before


def test_a_tombstone_is_revoked_and_undo_blocks_the_fact_again(host, reclaw):
    def live():
        rows = [json.loads(line) for line in log.read_text().splitlines()]
        revoked = {row.get("revokes") for row in rows}
        return [
            row["normalizedText"] for row in rows if row["kind"] == "tombstone" and row["id"] not in revoked
        ]

    rows = (
        {"id": f"tomb-{n}", "kind": "tombstone", "normalizedText": text}
        for n, text in ((1, "kiln"), (12, "x"))
    )
    log = host.add_memory("state/tombstones.jsonl", "\n".join(map(json.dumps, rows)))
    path = add_memory(host, "blocked", "Kiln", blockedBy="tomb-1", tombstoneBlockTier="exact", **PENDING)
    reclaw("accept", "blocked")
    assert not {"status", "blockedBy", "tombstoneBlockTier"} & header_of(path).keys()
    assert live() == ["x"]
    for command, blocking in (("undo", ["x", "kiln"]), ("redo", ["x"]), ("undo", ["x", "kiln"])):
        assert (reclaw(command).code, live()) == (0, blocking)
    log.write_bytes(b"REMNIC-ENC\x01\x00sealed")
    assert "encrypted" in reclaw("accept", "blocked").err


def test_pending_memories_are_edited_and_merged(host, open_backend):
    for name, text in {"k1": "Kiln runs on port 80.", "k2": "Kiln runs behind a proxy on port 80."}.items():
        add_memory(host, name, text, **PENDING)
    backend = open_backend()
    assert backend.decisions.edit(find(backend, "k1"), {"Text": "Kiln runs on port 81."}).done
    (done,) = backend.decisions.merge(backend.decisions.partners([find(backend, "k1")]), {}, Options()).done
    assert (
        host.memory_path(done.made).read_text().endswith("port 81.\n\nKiln runs behind a proxy on port 80.\n")
    )
    assert header_of(host.memory_path("k2"))["supersededBy"] == done.made


@pytest.mark.parametrize(
    ("action", "resolution", "loser"),
    [("keep-newer", "keep-b", OLDER), ("keep-older", "keep-a", NEWER), ("keep-both", "both-valid", None)],
)
def test_a_contradiction_is_settled_as_remnic_settles_it(host, backend, action, resolution, loser):
    before = host.state()
    assert decide(backend, action, PAIR).done
    assert (pair_file(host)["resolution"], pair_file(host)["lastReviewedAt"]) == (resolution, NOW)
    superseded = [name for name in (OLDER, NEWER) if "supersededBy" in header_of(host.memory_path(name))]
    assert (superseded, PAIR in waiting(backend, "conflicts")) == ([loser] if loser else [], False)
    backend.decisions.undo().run()
    assert (host.state(), PAIR in waiting(backend, "conflicts")) == (before, True)


def test_a_pair_follows_its_memories(host, backend):
    decide(backend, "forget", OLDER)
    assert PAIR not in waiting(backend, "conflicts")
    decide(backend, "restore", OLDER)
    assert decide(backend, "keep-both", PAIR).done
    path = host.memory_path(NEWER)
    for text, listed in (("\n", False), ("It moved again.\n", True)):
        path.write_text(path.read_text() + text)
        backend.catch_up()
        assert (PAIR in waiting(backend, "conflicts")) == listed
    path = path.rename(path.with_name("renamed.md"))
    backend.catch_up()
    assert PAIR in waiting(backend, "conflicts")
    path.unlink()
    backend.catch_up()
    assert PAIR not in waiting(backend, "conflicts")


def test_a_contradiction_is_deferred_and_then_merged_through_a_draft(host, reclaw):
    reclaw("resolve", PAIR, "--action", "defer")
    assert pair_file(host)["deferredUntil"] == "2026-12-02T12:00:00.000Z"
    made = reclaw("resolve", PAIR, "--action", "merge", "--json").json["done"][0]["made"]
    assert f"Pending merge, {made}" in reclaw("show", PAIR).out
    assert reclaw("accept", made).code == 0
    assert header_of(host.memory_path(made))["source"] == "contradiction-resolution"
    assert {header_of(host.memory_path(name))["supersededBy"] for name in (OLDER, NEWER)} == {made}
    assert pair_file(host)["resolution"] == "merge"


def test_a_merge_whose_second_write_fails_changes_nothing(host, backend, monkeypatch):
    before, synced = host.state(), []

    def failing(folder):
        synced.append(folder)
        if len(synced) == 2:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(files, "sync_folder", failing)
    (failed,) = backend.decisions.merge([find(backend, PAIR)], {"Text": "Either port."}, Options()).failed
    assert ("no space left" in str(failed.error), host.state()) == (True, before)
    assert backend.decisions.merge([find(backend, PAIR)], {"Text": "Either port."}, Options()).done
    assert PAIR not in waiting(backend, "conflicts")


def test_active_memories_and_patterns_are_a_source(host, backend):
    source = backend.sources["remnic"]
    assert [hit.item.title for hit in source.search(Search("patterns", 5))] == [
        "pattern x4: Prefers maintenance notices a day ahead.",
        "pattern x3: Staging runs in the eu-west region.",
    ]
    (hit,) = source.search(Search("deploying gateways", 5))
    assert (hit.item.id, hit.item.pane, hit.score) == (remnic.GATEWAY, "memory", 1)
    assert len(list(source.everything())) == 6
    assert decide(backend, "revalidate", remnic.PATTERN).done
    assert header_of(host.memory_path(remnic.PATTERN))["lastValidatedAt"] == NOW
    assert backend.decisions.decide("forget", [hit.item], Options()).run().done
    assert source.search(Search("gateway", 5)) == []
    assert remnic.GATEWAY in [item.id for item in source.archived()]
