"""The console through ssh and inside tmux, with TERM=linux, LANG=C and NO_COLOR."""

import os
import shlex
import signal
import subprocess
import tempfile

import pytest

from tests.remote.console import console, has_ended, over_ssh, pid_in
from tests.support import host as sample
from tests.support.sshd import require
from tests.support.terminal import Terminal, wait_until


class Tmux:
    def __init__(self, socket):
        self._command = [require("tmux"), "-S", socket, "-f", os.devnull]

    def __call__(self, *arguments):
        return subprocess.check_output([*self._command, *map(str, arguments)], text=True)

    def start(self, command):
        self("new-session", "-d", "-x", 120, "-y", 40, "sh", "-c", command)

    @property
    def lines(self):
        return self("capture-pane", "-p").splitlines()

    def wait_for(self, wanted):
        wait_until(lambda: wanted in "\n".join(self.lines), lambda: "\n".join(self.lines))

    def resize(self, width, height, drawn):
        self("resize-window", "-x", width, "-y", height)
        wait_until(lambda: drawn(self.lines), lambda: "\n".join(self.lines))

    def close(self):
        subprocess.run([*self._command, "kill-server"], capture_output=True, check=False)


@pytest.fixture
def tmux():
    # The path of a socket must be shorter than pytest's.
    with tempfile.TemporaryDirectory(prefix="tmux-") as folder:
        server = Tmux(f"{folder}/socket")
        yield server
        server.close()


def test_it_is_resized_to_nothing_and_back_with_a_form_open(sshd, host, tmux):
    tmux.start(f'{shlex.join(over_ssh(sshd, console()))}; echo "Ended with $?"; read line')
    tmux.wait_for("? help")
    assert tmux("capture-pane", "-p").isascii() and "[38;" not in tmux("capture-pane", "-p", "-e")
    tmux.resize(
        80, 24, lambda lines: "? help" in lines[-1] and lines[-3].startswith("+--") and len(lines[0]) == 80
    )
    tmux("send-keys", "e", "C-u", "Resized")
    tmux.wait_for("Resized")
    for width, height in ((40, 10), (20, 5), (2, 2), (100, 20)):
        edge = "+" + "-" * (width - 2) + "+"
        tmux.resize(width, height, lambda lines, edge=edge: len(edge) == 2 or lines[-1] == edge)
    tmux("send-keys", " and saved", "C-s", "q")
    tmux.wait_for("Ended with 0")
    assert host.draft(sample.DRAIN)["manual_record"]["summary"] == "Resized and saved"
    assert (
        tmux("display", "-p", "#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{wrap_flag}") == "0 1 0 1\n"
    )


def test_a_link_cut_mid_edit_ends_the_console_and_keeps_the_text(sshd, host, home, tmux):
    before = host.state()
    tmux.start(f"exec {shlex.join(over_ssh(sshd, console()))}")
    tmux.wait_for("? help")
    tmux("send-keys", "j", "e", "C-u", "half a thought")
    tmux.wait_for("half a thought")
    os.kill(int(tmux("display", "-p", "#{pane_pid}")), signal.SIGKILL)
    wait_until(lambda: has_ended(pid_in(home)))
    assert host.state() == before

    with Terminal(command=over_ssh(sshd, console())) as terminal:
        terminal.wait_for("e brings it back")
        terminal.send("e, finished\x13q")
        assert terminal.wait_for_exit() == 0
    assert host.draft(sample.VENDOR)["manual_record"]["summary"] == "half a thought, finished"
