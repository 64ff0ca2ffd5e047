"""Installing over a real sshd, with a tiny program in reclaw's place so that each install is quick."""

import subprocess

import pytest

from reclaw_tui.remote import own_wheel, wheels
from reclaw_tui.remote.link import Link, Target
from tests.remote.wheelhouse import write_wheel
from tests.support.sshd import HOST
from tests.support.terminal import wait_until

MAIN = """
import json, sys
def main():
    if "doctor" in sys.argv:
        print(json.dumps({"ok": False, "paths": [], "warnings": [], "problems": ["\\x1b[2J" + sys.argv[1]]}))
        return
    if "wait" in sys.argv:
        print("waiting", flush=True)
        input()
    from reclaw_tui.label import LABEL
    print(LABEL)
"""


@pytest.fixture
def install(remote, monkeypatch):
    def run(*arguments, label="first", app="", before=()):
        files = {
            "reclaw_tui/__main__.py": MAIN,
            "reclaw_tui/ui/app.py": app,
            "reclaw_tui/label.py": f"LABEL = {label!r}",
        }
        monkeypatch.setattr(own_wheel, "pack", lambda folder: write_wheel(folder, "reclaw_tui", "1", files))
        monkeypatch.setattr(wheels, "fetch", lambda *_: [])
        return remote(*before, "install", *arguments)

    return run


@pytest.fixture
def folder(home):
    return home / ".local/lib/reclaw"


def label(folder):
    return subprocess.check_output([folder / "bin/reclaw"], text=True).strip()


def test_a_chatty_shell_is_heard_as_text_and_plain_reclaw_works_where_it_can(sshd, install, home):
    sshd.on_login(r"printf 'Welcome'; printf '\033]0;title\007\n' >&2; PATH=$PATH:~/bin; cd /")
    result = install(before=["--state-dir", "~/agent"])
    assert result.code == 0 and result.out.endswith(f"ssh -t -F {sshd.config} {HOST} reclaw\n")
    assert r"\x1b]0;title" in result.err and r"\x1b[2J--state-dir=agent" in result.out
    assert "\x1b" not in result.out + result.err
    assert sshd.log.count("Accepted publickey") == 1
    assert sshd.run("reclaw").stdout == "Welcomefirst\n"

    assert "reclaw stays" in install("--folder", "elsewhere", label="moved").err
    assert sshd.run("reclaw").stdout == "Welcomemoved\n"


def test_another_program_of_that_name_is_left_alone(sshd, install, remote, home):
    (other := home / ".local/bin/reclaw").parent.mkdir(parents=True)
    other.write_text("#!/bin/sh\necho other\n")
    other.chmod(0o755)
    sshd.on_login("PATH=$PATH:~/.local/bin")
    report = install("--folder", (odd := "it's $HOME"), "--json").json
    assert (report["link"], report["on_path"]) == (None, False) and "another copy" in report["notes"][-1]
    assert subprocess.check_output(report["command"], shell=True, stdin=subprocess.DEVNULL) == b"first\n"

    (home / odd / "notes.txt").write_text("mine")
    (cache := home / ".cache/reclaw/0123456789abcdef").mkdir(parents=True)
    # The tiny program cannot check the stores, just as a damaged copy could not.
    refused = remote("uninstall", "--folder", odd)
    assert refused.code == 1 and "--force" in refused.err and label(home / odd) == "first"
    assert remote("uninstall", "--folder", odd, "--force").code == 0
    assert (
        list((home / odd).iterdir()) == [home / odd / "notes.txt"] and other.exists() and not cache.exists()
    )


def test_an_upgrade_keeps_the_choices_and_a_running_copy(sshd, install, remote, folder, home):
    (python := home / "own python").symlink_to((sshd.bin / "python3").readlink())
    install("--extras", "mcp", "--python", python, "--no-link")
    assert not (home / ".local/bin").exists()
    pipe = subprocess.PIPE
    with subprocess.Popen([folder / "bin/reclaw", "wait"], stdin=pipe, stdout=pipe, text=True) as running:
        assert running.stdout.readline() == "waiting\n"
        report = install("--json", label="second").json
        assert (report["extras"], report["python"]) == (["mcp"], str(python))
        install(label="third")
        assert "still runs" in remote("uninstall").err
        assert running.communicate("\n")[0] == "first\n"
    assert install("--extras", "none", "--json", label="fourth").json["extras"] == []
    assert label(folder) == "fourth" and len(list(folder.glob("releases/*"))) == 2

    python.unlink()
    assert "Run `reclaw install`" in sshd.run(folder / "bin/reclaw").stderr


def test_a_failed_upgrade_leaves_the_old_copy(sshd, install, folder, tmp_path):
    install()
    releases = list(folder.glob("releases/*"))
    broken = install(label="broken", app="import missing_library")
    assert broken.code == 1 and "missing_library" in broken.err

    with Link(Target(HOST, ["-F", str(sshd.config)]), print) as link:
        link.start("install", flags=[], link=True)
        link.ask(wheels=2, version="2", extras=[])
        link.send(write_wheel(tmp_path, "half", "1").read_bytes())
        assert "Another install" in install().err
    wait_until(lambda: list(folder.glob("releases/*")) == releases)
    assert label(folder) == "first"


def test_a_disk_that_takes_no_more_fails_cleanly(sshd, install, folder):
    sshd.on_login("ulimit -f 8")
    result = install(app="#" * 100_000)
    assert result.code == 1 and "file too large" in result.err and not folder.exists()


@pytest.mark.parametrize(("command", "said"), [("install", "did not install"), ("uninstall", "put nothing")])
def test_a_folder_that_is_not_ours_is_refused(remote, home, command, said):
    (theirs := home / "theirs/releases/1").mkdir(parents=True)
    result = remote(command, "--folder", "theirs")
    assert result.code == 1 and said in result.err
    assert list((home / "theirs").rglob("*")) == [theirs.parent, theirs]


def test_an_old_python_is_named(remote, home):
    (old := home / "python3").write_text('#!/bin/sh\n[ "$1" = -V ] && echo Python 3.9.2\n')
    old.chmod(0o755)
    result = remote("install", "--python", old)
    assert result.code == 1 and f"needs Python 3.11 or later, and {old} is Python 3.9.2" in result.err


def test_ssh_gets_its_options_and_its_failure_is_the_error(remote):
    result = remote("install", "-o", "PubkeyAuthentication=no")
    assert result.code == 1 and "Permission denied" in result.err.splitlines()[-1]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--", "-V"], "no leading dash"),
        (["--folder", "a\nb", HOST], "control character"),
        (["--extras", "mpc", HOST], "backboard, mcp, semantic or none"),
    ],
)
def test_bad_usage_is_refused_before_ssh_runs(reclaw, monkeypatch, arguments, said):
    monkeypatch.setenv("PATH", "")
    result = reclaw("install", *arguments)
    assert result.code == 2 and said in result.err
