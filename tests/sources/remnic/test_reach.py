"""What Remnic 9's search and OpenClaw's index can find after a decision."""

import errno
import json
import shutil
from pathlib import Path

import pytest

from reclaw_tui.model.clock import DAY, now
from reclaw_tui.sources.remnic.files import presence
from tests.support import host as sample
from tests.support import remnic
from tests.support.host import Host
from tests.support.openclaw import Chat, write_files
from tests.support.remnic import add_memory, configure, header_of

PARTS = ("The vault is in the cellar.", "Its code changes on Mondays.")
CHUNKS = {"long-chunk-0", "long-chunk-1"}
COMMAND = "certbot renew --cert-name edge"


def searched(host):
    """By Remnic 9's rule."""
    headers = (header_of(path) for path in host.memory.rglob("*.md") if "archive" not in path.parts)
    return {header["id"] for header in headers if header.get("status") not in ("forgotten", "superseded")}


def warnings(reclaw):
    return " ".join(reclaw("doctor", "--json").json["warnings"])


@pytest.mark.parametrize(
    ("command", "name", "status"),
    [
        (("reject",), sample.MINED_DEPLOY, "rejected"),
        (("procedural", "quarantine"), remnic.GATEWAY, "quarantined"),
    ],
)
def test_what_is_turned_down_leaves_the_search_and_keeps_its_status(host, reclaw, command, name, status):
    before, counts = host.state(), reclaw("procedural", "stats", "--json").json["counts"]
    assert reclaw(*command, name, "--reason", "it is wrong").code == 0
    assert name not in searched(host)
    shown = reclaw("show", name, "--json").json
    assert shown["status"] == shown["content"]["status"] == status
    assert reclaw("procedural", "stats", "--json").json["counts"][status] == counts[status] + 1
    assert reclaw("undo").code == 0
    assert host.state() == before


def test_what_was_left_in_the_search_is_named_and_can_be_taken_out(host, reclaw):
    assert remnic.QUARANTINED in warnings(reclaw)
    assert "search still returns it" in reclaw("show", remnic.QUARANTINED).out
    assert reclaw("forget", remnic.QUARANTINED).code == 0
    assert remnic.QUARANTINED not in searched(host)
    assert remnic.QUARANTINED not in warnings(reclaw)
    assert reclaw("show", remnic.QUARANTINED, "--json").json["status"] == "quarantined"


def add_chunked(host, name="long", **header):
    add_memory(host, name, " ".join(PARTS), **header)
    for number, part in enumerate(PARTS):
        # Remnic files each by the day on which it wrote it.
        path = f"facts/2026-12-0{number + 1}/{name}-chunk-{number}.md"
        add_memory(host, f"{name}-chunk-{number}", part, path, parentId=name)


@pytest.mark.parametrize(
    ("action", "header"), [("forget", {}), ("reject", {"status": "pending_review"})], ids=["forget", "reject"]
)
def test_chunks_leave_with_their_memory_in_one_step(host, reclaw, action, header):
    add_chunked(host, **header)
    add_memory(host, "long-chunk-0", "Theirs.", "namespaces/ns-7465616d/facts/x.md", parentId="long")
    before = host.state()
    assert "2 chunks of it left recall" in reclaw(action, "long", "--json").json["done"][0]["note"]
    assert {header_of(host.memory_path(name))["status"] for name in CHUNKS} == {"forgotten"}
    assert "status" not in header_of(host.memory_path("x"))
    assert reclaw("undo").code == 0
    assert host.state() == before


def test_they_return_with_it_but_for_one_that_was_forgotten_alone(host, reclaw):
    add_chunked(host)
    assert "a chunk of long" in reclaw("forget", "long-chunk-1", "--json").json["done"][0]["note"]
    assert [reclaw(action, "long").code for action in ("forget", "restore")] == [0, 0]
    assert searched(host) & CHUNKS == {"long-chunk-0"}


def test_the_loser_of_a_conflict_takes_its_chunks(host, reclaw):
    name = f"{remnic.OLDER}-chunk-0"
    add_memory(host, name, "The metrics endpoint", parentId=remnic.OLDER)
    assert reclaw("resolve", remnic.PAIR, "--action", "keep-newer").code == 0
    assert name not in searched(host)


def test_an_edit_takes_out_the_chunks_with_the_old_words(host, open_backend):
    add_chunked(host)
    backend = open_backend()
    (item,) = backend.queues.item_cache.with_id("long")
    assert backend.decisions.edit(item, {"Text": " ".join(PARTS).replace("Mondays", "Fridays")}).done
    assert searched(host) & CHUNKS == {"long-chunk-0"}


def test_chunks_that_were_left_behind_are_named(host, reclaw):
    add_chunked(host, status="forgotten")
    add_chunked(host, "kept")
    told = warnings(reclaw)
    assert all(name in told for name in CHUNKS) and "kept-chunk" not in told


@pytest.fixture
def bare(home):
    """TotalReClaw, no Remnic, and one job done three times."""
    host = Host.sample(home / ".openclaw")
    shutil.rmtree(host.memory)
    chats = (
        Chat(f"agent:main:slack:channel:{number}", start=now() - DAY + number * 600)
        .say("Please renew the edge certificate")
        .run(COMMAND)
        .run("systemctl reload nginx")
        .reply("Done.")
        for number in range(3)
    )
    write_files(host.root, *chats)
    return host


def in_workspace(host):
    files = (path for path in (host.root / "workspace").rglob("*") if path.is_file())
    return [path.suffix for path in files if COMMAND in path.read_text()]


def mined(reclaw):
    (written,) = reclaw("procedural", "mine", "--json").json["written"]
    return written["id"]


def test_without_remnic_only_an_active_procedure_is_in_the_workspace(bare, reclaw):
    name = mined(reclaw)
    assert in_workspace(bare) == []
    assert len(reclaw("show", name, "--json").json["trajectories"]) == 3
    assert reclaw("procedural", "stats", "--json").json["counts"]["pending_review"] == 1
    assert reclaw("promote", name).code == 0
    assert in_workspace(bare) == [".md"]
    assert name in reclaw("procedural", "recall", "renew the edge certificate").out
    for command in (("procedural", "quarantine"), ("procedural", "archive"), ("forget",), ("reopen",)):
        assert reclaw(*command, name).code == 0
        assert in_workspace(bare) == []
        assert reclaw("undo").code == 0
        assert in_workspace(bare) == [".md"]
    assert [reclaw("undo").code, reclaw("reject", name).code] == [0, 0]
    assert in_workspace(bare) == []
    assert reclaw("procedural", "mine", "--json").json["written"] == []
    assert "OpenClaw indexes" not in warnings(reclaw)


@pytest.mark.parametrize("other_disk", [False, True])
def test_what_was_written_there_is_moved_and_can_still_be_undone(bare, reclaw, monkeypatch, other_disk):
    with monkeypatch.context() as first_release:
        first_release.setattr(presence, "sets_aside", lambda places: False)
        name = mined(reclaw)
        assert reclaw("reject", name).code == 0
    assert sorted(in_workspace(bare)) == [".json"] * 3 + [".md"]
    rename = Path.replace

    def within_a_disk(source, target):
        if other_disk and ("workspace" in source.parts) != ("workspace" in target.parts):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        return rename(source, target)

    monkeypatch.setattr(Path, "replace", within_a_disk)
    assert reclaw("queue").code == 0
    assert in_workspace(bare) == []
    assert reclaw("undo").code == 0
    shown = reclaw("show", name, "--json").json
    assert (shown["status"], len(shown["trajectories"]), in_workspace(bare)) == ("pending", 3, [])


def test_once_remnic_is_installed_they_are_in_its_folder(bare, reclaw):
    name = mined(reclaw)
    configure(bare)
    assert name in reclaw("queue", "procedures").out
    assert header_of(bare.memory_path(name))["status"] == "pending_review"


def test_what_an_absent_remnic_left_is_named_and_not_moved(host, reclaw):
    config = {"plugins": {"entries": {"openclaw-remnic": {"enabled": False}}}}
    (host.root / "openclaw.json").write_text(json.dumps(config))
    note = reclaw("reject", sample.MINED_DEPLOY, "--json").json["done"][0]["note"]
    assert f"OpenClaw indexes {host.memory_path(sample.MINED_DEPLOY)}" in note
    assert sample.MINED_DEPLOY in warnings(reclaw)


def test_a_console_sees_what_another_user_mines(bare, reclaw, open_backend, tmp_path):
    backend = open_backend(cache_folder=tmp_path / "other-cache")
    name = mined(reclaw)
    list(backend.refresh((bare.root / "reclaw-procedures").rglob("*.md")))
    assert [item.id for item in backend.queues.pending.waiting("procedures")] == [name]
