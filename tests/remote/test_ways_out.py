"""However the console ends, the terminal is as it was: the host's line settings, and the screen's modes."""

import os
import shlex
import signal
from contextlib import contextmanager

import pytest

from tests.remote.console import PLAIN, console, over_ssh, pid_in, python
from tests.support.host import write_settings
from tests.support.sshd import require
from tests.support.terminal import Terminal

TAKEN = {"alternate screen", "no cursor", "bracketed paste", "mouse", "keyboard protocol"}
CRASH = """
from reclaw_tui.cli.main import main
from reclaw_tui.review.backend import Backend
def fail(self, item):
    raise KeyError(item.title)
Backend.plain_text = fail
main()
"""


@pytest.fixture
def session(sshd, host, home):
    @contextmanager
    def run(line, status):
        write_settings("[console]\nmouse = true\n")
        stty = require("stty")
        script = f'set -m; {stty} -g >before; {line}; status=$?; {stty} -g >after; exit "$status"'
        with Terminal(command=over_ssh(sshd, script)) as terminal:
            terminal.wait_for("? help")
            assert terminal.modes >= TAKEN
            yield terminal
            assert terminal.wait_for_exit() == status
        assert terminal.modes == set()
        assert (home / "after").read_text() == (home / "before").read_text()

    return run


def test_ctrl_c_ends_it(session):
    with session(console({"TERM": "xterm-256color"}), 0) as terminal:
        terminal.send("j")
        terminal.wait_for("2 of ")
        terminal.send("\x03")


@pytest.mark.sampled
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGQUIT], ids=lambda n: n.name)
def test_a_signal_with_a_dialog_open(session, home, number):
    with session(console(), 128 + number) as terminal:
        terminal.send("e")
        terminal.wait_for("Edit the draft")
        os.kill(pid_in(home), number)


def test_a_crash_prints_no_stored_text(session):
    with session(console(program=python(CRASH)), 1) as terminal:
        terminal.send("y")
    after = terminal.raw.rpartition(b"\x1b[?1049l")[2]
    assert b"crashed with KeyError" in after and b"Drain" not in after


def test_q_after_an_editor_that_is_suspended_and_then_fails(session):
    editor = shlex.join(python("input('In the editor'); raise SystemExit(1)"))
    line = console({**PLAIN, "EDITOR": editor}) + "; echo Suspended; read line; fg >/dev/null"
    with session(line, 0) as terminal:
        terminal.send("E")
        terminal.wait_for("In the editor")
        assert terminal.modes == set()
        terminal.send("\x1a")
        terminal.wait_for("Suspended")
        terminal.send("\r\r")
        terminal.wait_for("cancelled")
        assert terminal.modes >= TAKEN
        terminal.send("q")


def test_fg_after_sigtstp_takes_the_terminal_again(session, home):
    # It repeats, since any thread may be the one that gets SIGCONT.
    rounds = range(5)
    with session(console() + "; echo Stopped; read line; fg >/dev/null" * len(rounds), 0) as terminal:
        for done in rounds:
            os.kill(pid_in(home), signal.SIGTSTP)
            while terminal.raw.count(b"Stopped\r") <= done:
                assert terminal.read(60)
            terminal.send("\r")
            while not terminal.modes >= TAKEN:
                assert terminal.read(60)
            terminal.send("j")
            terminal.wait_for(f"{done + 2} of ")
        terminal.send("q")


def test_a_sigcont_out_of_the_blue_changes_nothing(session, home):
    with session(console(), 0) as terminal:
        os.kill(pid_in(home), signal.SIGCONT)
        terminal.send("j")
        terminal.wait_for("2 of ")
        terminal.send("q")
