"""The real thing, once: it is slow to compile. test_install_edges.py has the rest."""

import json
import subprocess
from importlib import metadata

import pytest

from reclaw_tui import __version__
from reclaw_tui.journal.file_writes import FileWrite
from tests.remote.wheelhouse import repack_dependencies
from tests.support import host as sample
from tests.support.host import Host, write_settings
from tests.support.sshd import require_terminals
from tests.support.terminal import Terminal

PLUGIN_SCHEMA = "SELECT type, name, sql FROM sqlite_master WHERE tbl_name NOT LIKE 'reclaw%' ORDER BY name"


class Killed(BaseException):
    pass


def cut_a_decision_short(reclaw, host, monkeypatch):
    def die(*_, **__):
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(FileWrite, "commit", die)
        reclaw("--state-dir", host.root, "accept", sample.VENDOR)


def test_install_connect_upgrade_and_uninstall(sshd, remote, wheelhouse, home, reclaw, monkeypatch):
    require_terminals()
    repack_dependencies(wheelhouse)
    folder = home / "my tools/reclaw"
    first = remote("install", "--folder", "~/my tools/reclaw", "--json").json
    assert (first["version"], first["folder"], first["doctor"]["ok"]) == (__version__, str(folder), True)
    assert first["packages"]["textual"] == metadata.version("textual")
    assert list(folder.glob("releases/*/lib/textual/__pycache__/app.*.pyc"))

    # The uninstall is not told of this OpenClaw home, and must find it all the same.
    host = Host.sample(home / "agent")
    (host.root / "openclaw.json").write_text("{\n  // Ours.\n  gateway: {port: 1},\n}\n")
    schema, files = host.sql(PLUGIN_SCHEMA), host.state()
    write_settings("[console]\nmouse = true\n")
    assert sshd.run(first["launcher"], "--state-dir", host.root, "connect", "openclaw").returncode == 0
    connection = json.loads((host.root / "extensions/reclaw/connection.json").read_text())
    assert connection["command"][0] == first["launcher"]

    sshd.on_login("export OPENCLAW_STATE_DIR=~/agent")
    with Terminal(command=("sh", "-c", first["command"])) as console:
        console.wait_for("? help")
        assert f"in place of {__version__}" in remote("install").out
        console.send("a")
        console.wait_for("Accepted")
        console.send("q")
        assert console.wait_for_exit() == 0
    sshd.on_login("")

    (home / "click.py").write_text("raise SystemExit('imported from the working folder')")
    answer = subprocess.check_output([*connection["command"], "tool", "--list"])
    assert json.loads(answer) == connection["tools"]

    cut_a_decision_short(reclaw, host, monkeypatch)
    assert host.draft(sample.VENDOR)["status"] == "pending" and (home / ".cache/reclaw").exists()

    gone = remote("uninstall", "--json").json
    assert gone["removed"] == [first["link"], str(folder), str(home / ".cache/reclaw")]
    assert not folder.exists() and not (home / ".cache/reclaw").exists()
    assert not list((home / ".local/bin").iterdir())
    assert gone["disconnected"] == [str(host.root / "extensions/reclaw")]
    kept = {entry["name"]: entry["path"] for entry in gone["kept"]}
    assert kept["database"] == str(host.database) and "mouse" in (home / kept["settings"]).read_text()

    assert host.sql(PLUGIN_SCHEMA) == schema
    assert host.sql("PRAGMA integrity_check") == [{"integrity_check": "ok"}]
    assert [host.draft(name)["status"] for name in (sample.DRAIN, sample.VENDOR)] == ["accepted"] * 2
    changed = {name for name, state in host.state().items() if files.get(name) != state}
    expected = (host.draft_path(sample.DRAIN), host.draft_path(sample.VENDOR))
    assert {name for name in changed if not name.endswith(".bak")} == {
        "memory_records",
        *(str(path.relative_to(host.root)) for path in expected),
    }
    assert files.keys() <= host.state().keys()
