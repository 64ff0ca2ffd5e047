import json
import pwd
import shutil
from types import SimpleNamespace

import pytest

from reclaw_tui.model.errors import StoreError
from reclaw_tui.storage.discovery.places import data_folder
from reclaw_tui.storage.discovery.search import discover
from tests.support import host as sample
from tests.support.host import Host


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text if isinstance(text, str) else json.dumps(text))


def plugin(name, **config):
    return {"plugins": {"entries": {name: {"config": config}}}}


def test_json5_with_includes_and_variables(home, monkeypatch):
    state = home / ".openclaw"
    write(
        state / "openclaw.json",
        """\ufeff// the gateway's config
        { env: { vars: { A: 'from-config', B: 'from-config', C: 'from-config' } },
          plugins: { $include: ['./parts/one.json5', './parts/two.json5'], allow: ['own'], }, }""",
    )
    settings = {"dbPath": "~/${A}/${B}/${C}/$${A}.db", "draftPath": "/first"}
    write(state / "parts/one.json5", {"allow": ["one"], **plugin("totalreclaw", **settings)["plugins"]})
    write(state / "parts/two.json5", "{entries: {totalreclaw: {config: {$include: 'three.json5'}}}}")
    write(state / "parts/three.json5", "{draftPath: '/${UNSET}/drafts'}")
    write(state / ".env", "A=from-dotenv\nexport B='from-dotenv'\n")
    monkeypatch.setenv("A", "from-process")
    places = discover()
    assert places.database.path == home / "from-process/from-dotenv/from-config/${A}.db"
    assert str(places.drafts.path) == "/${UNSET}/drafts"
    assert places.openclaw["plugins"]["allow"] == ["one", "own"]
    assert any("draftPath" in warning for warning in places.warnings)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("{plugins: ", "line 1"),
        ("[]", "not an object"),
        ("{$include: 'openclaw.json'}", "cycle"),
        ("{$include: '../outside.json'}", "is outside"),
        ("{$include: 'missing.json'}", "no such file"),
        ("{$include: 3}", "must be a path"),
    ],
)
def test_a_broken_config_is_named_and_not_guessed_around(home, config, cause):
    write(home / ".openclaw/openclaw.json", config)
    with pytest.raises(StoreError, match=cause):
        discover()


def test_the_readmes_shape_is_read_and_wrong_types_take_the_default(home):
    write(
        home / ".openclaw/openclaw.json", {"plugins": {"totalreclaw": {"dbPath": "~/m.db", "draftPath": 5}}}
    )
    places = discover()
    assert (places.database.path, places.drafts.path) == (
        home / "m.db",
        home / ".openclaw/totalreclaw/review",
    )


def test_the_state_dir_flag_uses_no_default_outside_it(host, home, monkeypatch):
    monkeypatch.setenv("REMNIC_MEMORY_DIR", str(host.memory))
    (empty := home / "empty").mkdir()
    assert all(place.path.is_relative_to(empty) for place in discover(state_dir=empty).stores.values())


def test_a_moved_state_dir_still_finds_the_plugins_default(host, home, monkeypatch):
    monkeypatch.setenv("OPENCLAW_STATE_DIR", "~/elsewhere")
    places = discover()
    assert (places.state_dir.path, places.database.path) == (home / "elsewhere", host.database)


def test_remnics_order_of_places(host, home, monkeypatch):
    assert discover().memory.path == host.memory
    (home / ".remnic/memory").mkdir(parents=True)
    assert discover().memory.path == home / ".remnic/memory"
    write(home / ".config/remnic/config.json", {"remnic": {"memoryDir": "~/own"}})
    assert discover().memory.path == home / "own"
    write(host.root / "openclaw.json", plugin("openclaw-engram", memoryDir="~/hosted"))
    assert discover().memory.path == home / "hosted"
    monkeypatch.setenv("REMNIC_MEMORY_DIR", "/named")
    assert str(discover().memory.path) == "/named"
    spaces = {
        "activeSpaceId": "b",
        "spaces": [{"id": "a", "memoryDir": "/a"}, {"id": "b", "memoryDir": "/b"}],
    }
    write(home / ".config/engram/spaces/manifest.json", spaces)
    assert str(discover().memory.path) == "/b"


def test_under_sudo_the_callers_home_is_searched(tmp_path, monkeypatch):
    host = Host.sample(tmp_path / "caller/.openclaw")
    monkeypatch.setenv("SUDO_USER", "caller")
    monkeypatch.setattr(pwd, "getpwnam", lambda name: SimpleNamespace(pw_dir=str(tmp_path / name)))
    assert discover().database.path == host.database


def test_with_nothing_found_nothing_is_created(home, reclaw):
    assert discover().database.path.is_relative_to(data_folder())
    assert "~/.openclaw/totalreclaw/totalreclaw.db" in reclaw("queue").err
    assert [reclaw(command).code for command in ("doctor", "log", "undo")] == [0, 0, 1]
    assert not list(home.iterdir())


def test_a_database_that_we_create_has_the_plugins_schema(host, reclaw):
    def schema():
        statements = host.sql(
            "SELECT sql FROM sqlite_master WHERE sql NOT NULL AND tbl_name NOT LIKE 'reclaw%'"
        )
        return sorted("".join(row["sql"].split()) for row in statements)

    plugins_own = schema()
    reclaw("accept", sample.DRAIN)
    assert schema() == plugins_own
    host.database.unlink()
    assert reclaw("accept", sample.VENDOR).code == 0
    assert schema() == plugins_own
    assert host.sql("PRAGMA journal_mode") == [{"journal_mode": "wal"}]


def test_with_a_memory_dir_alone_the_journal_is_ours(host, reclaw):
    before = host.state()
    assert {item["pane"] for item in reclaw("--memory-dir", host.memory, "queue", "--json").json} >= {
        "procedures"
    }
    assert sample.DRAIN not in reclaw("--memory-dir", host.memory, "queue").out
    assert reclaw("--memory-dir", host.memory, "promote", sample.EXPIRING).code == 0
    assert len(list(data_folder().rglob("totalreclaw.db"))) == 1
    assert reclaw("--memory-dir", host.memory, "undo").code == 0
    assert host.state() == before


def test_a_copied_store_never_reaches_back(host, home, reclaw):
    reclaw("accept", sample.DRAIN, sample.EXPIRING)
    decided = host.state()
    copy = Host(shutil.copytree(host.root, home / "copy"))
    assert (
        reclaw("--state-dir", copy.root, "undo").code,
        reclaw("--state-dir", copy.root, "undo", 1).code,
    ) == (1, 1)
    assert reclaw("--state-dir", copy.root, "reject", sample.VENDOR).code == 0
    assert host.state() == decided
    assert [step["action"] for step in reclaw("log", "--json").json] == ["accept"]


def test_a_store_that_has_moved_keeps_its_log(host, home, reclaw):
    reclaw("accept", sample.DRAIN)
    moved = Host(host.root.rename(home / "moved"))
    assert reclaw("--state-dir", moved.root, "undo").code == 0
    assert moved.draft(sample.DRAIN)["status"] == "pending"
