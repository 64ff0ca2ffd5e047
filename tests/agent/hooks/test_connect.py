import json
import sys
from pathlib import Path

import pytest

from reclaw_tui.cli.invocation import Invocation
from reclaw_tui.cli.main import cli
from reclaw_tui.cli.setup.location import location_paths
from reclaw_tui.remote import leaving
from reclaw_tui.sources.openclaw.gateway.connection import check_connection, plan_connection, plan_removal
from reclaw_tui.sources.openclaw.gateway.our_plugin import Launch
from reclaw_tui.storage.discovery.search import discover

LAUNCH = Launch([sys.executable], {}, [{"name": "recall", "description": "Ask.", "inputSchema": {}}])
ENTRY = {"enabled": True, "hooks": {"allowConversationAccess": True}}
COMMENTED = """// Our gateway. "plugins": {
{
  gateway: {token: '${TOKEN}', url: "http://x/*y"}, /* } */
  plugins: { // reviewed monthly
    allow: [
      'telegram', // for on-call
    ],
    entries: {
      // The bot.
      telegram: {enabled: true},
    },
  },
}
"""


@pytest.fixture
def config(home):
    (home / ".openclaw").mkdir()
    return home / ".openclaw/openclaw.json"


def connect():
    return plan_connection(discover(), LAUNCH).apply()


def remove():
    return plan_removal(discover()).apply()


def everything(config):
    return {path: path.read_bytes() for path in config.parent.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "text",
    [
        COMMENTED,
        "\ufeff" + COMMENTED.replace("\n", "\r\n"),
        "{}",
        "{ // nothing yet\n}",
        '{"plugins":{"allow":["é"]}}',
        '{"plugins": {"allow": []}}',
        json.dumps({"gateway": {"port": 1}, "plugins": {"entries": {"a": {}}}}, indent="\t"),
    ],
)
def test_connecting_adds_only_our_entry_and_removing_restores_every_byte(config, text):
    config.write_bytes(text.encode())
    config.chmod(0o640)
    before = discover().openclaw
    (backup,) = connect()
    plugins = before.get("plugins", {})
    expected = {**plugins, "entries": {**plugins.get("entries", {}), "reclaw": ENTRY}}
    if plugins.get("allow"):
        expected["allow"] = ["reclaw", *plugins["allow"]]
    assert discover().openclaw == {**before, "plugins": expected}
    assert (backup.name, backup.read_bytes()) == ("openclaw.json.reclaw-20261201T120000Z.bak", text.encode())
    assert {path.stat().st_mode & 0o777 for path in (backup, config)} == {0o640}
    connected = everything(config)
    assert (connect(), everything(config)) == ([], connected)
    assert remove() != [backup]
    assert config.read_bytes() == text.encode()
    assert not (config.parent / "extensions/reclaw").exists()


def test_an_included_file_is_edited_in_place_and_a_link_stays_a_link(config, home):
    (home / "real.json").write_text('{plugins: {$include: "./plugins.json5"}}')
    config.symlink_to(home / "real.json")
    included = config.with_name("plugins.json5")
    included.write_text("{allow: ['a']} // ours")
    connect()
    assert discover().openclaw["plugins"] == {"allow": ["reclaw", "a"], "entries": {"reclaw": ENTRY}}
    remove()
    assert included.read_text() == "{allow: ['a']} // ours"
    (home / "real.json").write_text("{}")
    connect()
    assert config.is_symlink() and "reclaw" in config.read_text()


def test_a_list_among_several_includes_is_joined(config):
    config.write_text(text := '{$include: ["a.json"]}')
    config.with_name("a.json").write_text("{plugins: {allow: ['a']}}")
    connect()
    assert discover().openclaw["plugins"]["allow"] == ["a", "reclaw"]
    remove()
    assert config.read_text() == text


def test_removing_never_widens_the_allow_list(config):
    config.write_text('{"plugins": {"allow": ["reclaw"], "entries": {"reclaw": {"enabled": false}}}}')
    connect()
    assert discover().openclaw["plugins"]["entries"] == {"reclaw": ENTRY}
    remove()
    assert json.loads(config.read_text()) == {"plugins": {"allow": ["reclaw"]}}


def test_the_command(config, reclaw):
    assert reclaw("--read-only", "connect", "openclaw").code == 1
    planned = reclaw("connect", "openclaw", "--dry-run", "--json").json
    assert (planned["changed"], everything(config)) == (True, {})
    done = reclaw("--state-dir", config.parent, "connect", "openclaw", "--json").json
    assert done["written"] == planned["written"]
    launch = json.loads((config.parent / "extensions/reclaw/connection.json").read_text())
    assert Path(launch["command"][0]).is_absolute()
    assert launch["command"][-1] == f"--state-dir={config.parent}"
    assert launch["tools"] == reclaw("tool", "--list").json
    assert "Removed" in reclaw("connect", "openclaw", "--remove").out
    assert reclaw("connect", "openclaw", "--remove").out == "OpenClaw is not connected.\n"


def test_it_refuses_without_a_home_and_leaves_anothers_plugin_alone(home, reclaw):
    assert "No OpenClaw home" in reclaw("connect", "openclaw", "--remove").err
    manifest = home / ".openclaw/extensions/reclaw/openclaw.plugin.json"
    manifest.parent.mkdir(parents=True)
    manifest.write_text("{}")
    assert "not installed by reclaw" in reclaw("connect", "openclaw", "--remove").err
    assert manifest.exists()


def test_the_check_names_what_is_wrong(config):
    def found():
        check = check_connection(discover())
        return check.connected, " ".join(check.problems), " ".join(check.warnings)

    assert found() == (False, "", "")
    connect()
    assert found() == (True, "", "")
    (config.parent / "extensions/reclaw/index.js").unlink()
    assert "lacks" in found()[1]
    plan_connection(discover(), Launch(["/gone/python"])).apply()
    assert "/gone/python, which is gone" in found()[1]
    config.write_text('{"plugins": {"deny": ["reclaw"]}, "tools": {"profile": "coding"}}')
    assert "plugins.deny names reclaw" in found()[1]
    assert "tools.alsoAllow" in found()[2]


def test_every_location_flag_reaches_the_plugin(config, home, reclaw):
    flags = ["state-dir", "store", "memory-dir", "omegaclaw", "workspace", "workspace"]
    assert {f"--{flag}" for flag in flags} == {one.opts[0] for one in cli.params if one.metavar == "DIR"}
    folders = [".openclaw", "store", "remnic", "omega", "notes", "more notes"]
    for folder in folders:
        (home / folder).mkdir(exist_ok=True)
    given = list(zip(flags, folders, strict=True))
    assert reclaw(*(f"--{flag}={folder}" for flag, folder in given), "connect", "openclaw").code == 0
    launch = json.loads((config.parent / "extensions/reclaw/connection.json").read_text())
    assert launch["command"][-6:] == [f"--{flag}={home / folder}" for flag, folder in given]


def test_an_uninstall_finds_the_store_of_a_workspace(home, reclaw, capsys):
    (notes := home / "notes").mkdir()
    assert reclaw("--workspace", notes, "remember", "The NAS is called otter.", "--accept").code == 0
    paths = location_paths(Invocation(omegaclaw=home, workspaces=(notes, home)), Path.absolute)
    assert len(paths) == 3
    leaving.main(json.dumps({"paths": paths, "launcher": "reclaw"}))
    kept = {entry["name"]: entry["path"] for entry in json.loads(capsys.readouterr().out)["kept"]}
    assert kept["database"] == str(discover(workspaces=[notes]).database.path)
