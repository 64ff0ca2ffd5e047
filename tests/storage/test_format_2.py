"""What format 2 stored must open in every later release. Never remake its files, or weaken these tests."""

import shutil

import pytest

from tests.support.host import DATA
from tests.support.workspace import Workspace

FORGOTTEN = "The staging bucket is called heron-tmp."


@pytest.fixture
def ws(home, reclaw):
    return Workspace(shutil.copytree(DATA / "format-2/state", home / ".openclaw") / "workspace", reclaw)


def test_what_waited_still_does_under_the_same_ids(ws):
    assert {row["id"]: (row["change"], row["before"]) for row in ws.waiting()} == {
        "note_862298a7d681": ("removed", "Deploys stop on Friday afternoon."),
        "note_db42288da4f0": ("edited", "The UPS stops at 50% battery."),
    }
    assert ws("show", "note_76b17038a3be", "--json").json["status"] == "deferred"
    assert ws.id_of("gate-2") == "note_ecdd9eb5ac94"


def test_what_was_forgotten_is_still_known(ws):
    ws.write(f"- {FORGOTTEN}\n", "memory/2026-12-01.md")
    assert "renamed" in ws("show", ws.id_of("heron")).out


def test_every_decision_can_be_undone(ws):
    assert [ws("undo").code for _ in range(7)] == [0] * 6 + [1]
    assert ws.read() == (
        f"## Hosts\n- gate-1 is the bastion.\n- The UPS stops at 35% battery.\n- {FORGOTTEN}\n\n"
        "## Rules\n- Reports are short.\n- Reports have no emoji.\n- The wiki is on app-2.\n"
    )
    assert FORGOTTEN in ws.read("memory/dreaming/light/2026-11-30.md")
