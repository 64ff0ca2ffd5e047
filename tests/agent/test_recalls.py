import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from reclaw_tui.agent.toolbox import Toolbox
from reclaw_tui.model.agents import Caller
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.hook_files import log_path
from reclaw_tui.storage.settings import settings_path
from tests.support.agents import ClaudeProject, ClaudeSession
from tests.support.host import write_settings

RELAY, PROMPT = "trc_relay", "The quokka relay is failing, which port does it use?"


@pytest.fixture
def relay(host):
    (host.root / "openclaw.json").write_text("{}")
    host.add_record(RELAY, "The quokka relay", "The quokka relay listens on port 7311.")
    return host


def hook(prompt=PROMPT, *flags):
    event = json.dumps({"event": {"prompt": prompt}, "ctx": {"sessionKey": "agent:main:main"}})
    write_settings_if_none()
    command = [sys.executable, "-m", "reclaw_tui", *flags, "hook", "before_prompt_build"]
    return subprocess.run(command, input=event, text=True, capture_output=True, check=True).stdout


def write_settings_if_none():
    """A busy machine must not make the hook give up."""
    if not settings_path().exists():
        write_settings("[totalreclaw]\nhookTimeoutMs = 30000\n")


def call(tool, **given):
    with closing(Toolbox(discover(), False, print)) as toolbox:
        return toolbox.call(tool, given, Caller("bot", "one"))


def test_what_the_hook_and_the_tools_give_is_recorded(relay, reclaw):
    token = "ghp_" + "a1B2" * 9
    assert "7311" in hook(f"{PROMPT} {token}")
    call("memory_get", memoryId=RELAY)
    call("memory_search", query="wombat")
    found = reclaw("recalls", "--json").json
    assert [(one["by"], one["session"], RELAY in one["ids"]) for one in found] == [
        ("tool", "one", True),
        ("hook", "agent:main:main", True),
    ]
    assert found[1]["prompt"].startswith(PROMPT) and token not in json.dumps(found)
    assert [
        len(reclaw("recalls", query, "--json").json) for query in ("failing", RELAY, "7311", "zebra")
    ] == [1, 2, 2, 0]
    assert reclaw("show", RELAY, "--json").json["use"]["times"] == 2


def test_it_is_recorded_while_the_agent_holds_its_write_lock(relay, reclaw):
    reclaw("queue")
    with closing(sqlite3.connect(relay.database, isolation_level=None)) as agent:
        agent.execute("BEGIN IMMEDIATE")
        assert "7311" in hook()
    assert len(reclaw("recalls", "--json").json) == 1


def test_a_failure_to_record_fails_no_hook(relay):
    (discover().buffers.path / "reclaw-recalls").write_text("")
    assert "7311" in hook() and "could not be recorded" in log_path().read_text()


def test_it_has_a_switch_and_a_retention(relay, reclaw, monkeypatch):
    assert "7311" in hook(PROMPT, "--read-only")
    write_settings("[recalls]\nrecord = false\n")
    call("memory_get", memoryId=RELAY)
    assert "Recording is off" in reclaw("recalls").err
    write_settings('[recalls]\nkeep_for = "2d"\n')
    call("memory_get", memoryId=RELAY)
    assert [len(reclaw("recalls", "--since", since, "--json").json) for since in ("1h", "2027-06-01")] == [
        1,
        0,
    ]
    monkeypatch.setenv("RECLAW_NOW", "2027-06-01T00:00:00Z")
    assert (
        reclaw("recalls", "--json").json,
        list((discover().buffers.path / "reclaw-recalls").iterdir()),
    ) == ([], [])


def test_a_scrub_reaches_it(relay, reclaw, home):
    word = "plum" + "-tree-4471"
    call("memory_search", query=f"quokka relay {word}")
    assert word in reclaw("recalls").out
    relay.add_record("trc_login", "The login", f"The database password is {word}")
    assert reclaw("scrub", "trc_login", "--yes").code == 0
    assert not any(word.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


def test_never_used_is_kept_apart_from_no_record(home, agents):
    shop, other = ClaudeProject(home), ClaudeProject(home, "other")
    shop.remember("port", "Staging listens on 9443.")
    shop.topic("stray", "The wiki is on elm.")
    other.remember("tabs", "Indent with tabs.")
    for name in ("one", "two"):
        ClaudeSession(shop, name, hour=15).say("Hello.").load(shop.index)

    def listed(term):
        return [row["text"].split()[0] for row in agents("list", "--filter", term, "--json").json]

    assert [listed(f"used:{word}") for word in ("yes", "never", "unknown")] == [
        ["Staging"],
        ["The"],
        ["Indent"],
    ]
    assert (listed("sort:used"), listed("sort:unused")) == (
        ["Staging", "The", "Indent"],
        ["The", "Staging", "Indent"],
    )
    assert "Given 2 times" in agents("show", agents.entry("claude-code", "9443")["id"]).out
