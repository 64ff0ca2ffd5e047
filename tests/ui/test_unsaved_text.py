"""What is typed into a form outlasts the console."""

import json
import os
import signal
import time

import pytest

from reclaw_tui.model.forms import UnsavedText
from reclaw_tui.storage.unsaved import Unsaved
from tests.support import host as sample
from tests.support.console import in_event_loop, operating
from tests.support.terminal import Terminal
from tests.ui.test_in_a_terminal import editor


def kept(home):
    return [json.loads(path.read_text()) for path in home.glob("**/reclaw/unsaved/*/*.json")]


def summary(host, name=sample.VENDOR):
    return host.draft(name)["manual_record"]["summary"]


def wait_until_kept(terminal, home):
    deadline = time.monotonic() + 60
    while not any("half a thought" in str(text["values"]) for text in kept(home)):
        assert terminal.read() is not None and time.monotonic() < deadline


def kill_once_kept(terminal, home):
    wait_until_kept(terminal, home)
    terminal.process.kill()


@pytest.mark.parametrize(
    ("end", "status"),
    [
        (lambda terminal, _: terminal.hang_up(), 128 + signal.SIGHUP),
        (lambda terminal, _: terminal.process.terminate(), 128 + signal.SIGTERM),
        (kill_once_kept, -signal.SIGKILL),
    ],
    ids=["hang-up", "SIGTERM", "SIGKILL"],
)
def test_an_edit_that_was_cut_short_comes_back(host, home, end, status):
    with Terminal() as terminal:
        terminal.wait_for("? help")
        terminal.send("je\x15half a thought")
        terminal.wait_for("half a thought")
        end(terminal, home)
        assert terminal.process.wait(60) == status
    assert summary(host) != "half a thought"
    with Terminal() as terminal:
        terminal.wait_for("was kept: e brings it back")
        terminal.send("e, finished\x13q")
        assert terminal.wait_for_exit() == 0
    assert summary(host) == "half a thought, finished"
    assert not kept(home)


def test_a_step_that_is_half_typed_is_kept(host, home):
    with Terminal() as terminal:
        terminal.wait_for("? help")
        terminal.send("4eahalf a thought")
        wait_until_kept(terminal, home)
    assert "2. half a thought" in kept(home)[0]["values"]["Steps"]


def test_what_an_editor_wrote_before_it_died_is_kept(host, home):
    script = "path.write_text(path.read_text().replace('Drain', 'Empty')); import os; os.kill(os.getpid(), 1)"
    with Terminal(env=editor(script)) as terminal:
        terminal.wait_for("? help")
        terminal.send("E")
        terminal.wait_for("What you wrote returns with the form")
        assert summary(host, sample.DRAIN).startswith("Drain")
        terminal.send("e\x13q")
        assert terminal.wait_for_exit() == 0
    assert summary(host, sample.DRAIN).startswith("Empty")


def test_text_that_cannot_be_written_is_printed_on_the_way_out(host, home):
    (home / "in the way").touch()
    with Terminal(env={"XDG_STATE_HOME": str(home / "in the way"), "XDG_DATA_HOME": str(home)}) as terminal:
        terminal.wait_for("? help")
        terminal.send("e\x15half a thought\x03")
        terminal.wait_for("kept until you quit")
        terminal.send("e")
        terminal.wait_for("Your unsaved text is back")
        terminal.send("!\x03q")
        assert terminal.wait_for_exit() == 0
    assert b"=== Summary ===\r\nhalf a thought!" in terminal.raw.rpartition(b"\x1b[?1049l")[2]


@in_event_loop
async def test_it_is_one_operators_and_is_announced_once(host, open_backend):
    async with operating(open_backend()) as operator:
        await operator.press("j", "e", "!")
    async with operating(open_backend(actor="other")) as operator:
        assert operator.message == ""
        await operator.press("j", "e")
        assert "unsaved" not in operator.screen
    async with operating(open_backend()) as operator:
        assert ("was kept" in operator.message, operator.current) == (True, sample.VENDOR)
    async with operating(open_backend()) as operator:
        assert operator.message == ""
        await operator.press("j", "e")
        assert "Your unsaved text is back" in operator.screen


@in_event_loop
async def test_where_the_item_was_decided_meanwhile_the_file_is_named(host, open_backend, reclaw, home):
    async with operating(open_backend()) as operator:
        await operator.press("e", "!")
    assert reclaw("reject", sample.DRAIN).code == 0
    async with operating(open_backend()) as operator:
        (path,) = home.glob("**/unsaved/*/*.json")
        assert str(path) in operator.message
    assert path.stat().st_mode & 0o777 == 0o600


def test_old_text_is_removed_unless_nobody_was_told_of_it(tmp_path):
    unsaved = Unsaved(tmp_path, "ops")
    for name, interrupted, days in (("old", False, 31), ("recent", False, 29), ("untold", True, 400)):
        unsaved.put(UnsavedText("edit", (name,), name, {"Summary": name}, interrupted))
        os.utime(unsaved.path("edit", (name,)), (time.time() - days * 86400,) * 2)
    (tmp_path / "newer.json").write_text('{"version": 2}')
    assert [text.title for text in unsaved.take_interrupted()] == ["untold"]
    assert [name for name in ("old", "recent", "untold") if unsaved.get("edit", (name,))] == [
        "recent",
        "untold",
    ]
    assert (tmp_path / "newer.json").exists()
