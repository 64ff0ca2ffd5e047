import shlex

import pytest

from tests.support.terminal import RECLAW, Terminal

CTRL_Z = "\x1a"


@pytest.mark.sampled
@pytest.mark.parametrize("between", ["", "bg; sleep 0.5;"], ids=["fg", "bg"])
@pytest.mark.parametrize("wrapper", ["", "sh -c '\"$@\"; exit $?' sh"], ids=["alone", "wrapped"])
def test_ctrl_z_gives_the_terminal_back_until_fg(host, wrapper, between):
    script = f"set -m; {wrapper} {shlex.join(RECLAW)}; {between} echo In the shell; read line; fg"
    with Terminal(command=("bash", "-c", script)) as terminal:
        terminal.wait_for("? help")
        terminal.send(CTRL_Z)
        terminal.wait_for("In the shell")
        while terminal.modes:
            assert terminal.read(60)
        terminal.send("\r")
        while "bracketed paste" not in terminal.modes:
            assert terminal.read(60)
        terminal.send("j")
        terminal.wait_for("2 of ")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
    assert terminal.modes == set()


def test_with_no_shell_to_resume_it_the_console_goes_on(host):
    with Terminal() as terminal:
        terminal.wait_for("? help")
        terminal.send(CTRL_Z)
        while terminal.raw.count(b"\x1b[?2004h") < 2:
            assert terminal.read(60)
        terminal.send("j")
        terminal.wait_for("2 of ")
