"""The whole loop, through the real gateway. docs/development.md says how to run it."""

import json
import os
from datetime import date
from pathlib import Path

import pytest

from reclaw_tui.recall.agent_block import END, START
from reclaw_tui.sources.openclaw.gateway.connection import check_connection
from reclaw_tui.storage.discovery.search import discover
from tests.agent.hooks.gateway import Gateway, Model, eventually
from tests.support.host import hook_failures, write_settings
from tests.support.layouts import OPENCLAW, markers_in

pytestmark = pytest.mark.gateway

PROBLEM = "The ledger exporter on app-7 is failing with a socket error."
FIX = (
    "The root cause was a stale lock. Fixed by removing /run/quokka.lock, and the exporter is working again."
)
AGAIN = "The ledger exporter on app-7 is failing again with a socket error."


@pytest.fixture
def gateway(home, monkeypatch):
    if not (installed := os.environ.get("GATEWAY_FOLDER")):
        pytest.fail("Run scripts/install_openclaw.sh FOLDER, and set GATEWAY_FOLDER to that folder.")
    monkeypatch.delenv("RECLAW_NOW")
    write_settings("[totalreclaw]\nhookTimeoutMs = 30000\n")
    with Model() as model:
        gateway = Gateway(Path(installed), home, model)
        try:
            yield gateway
        finally:
            gateway.stop()
            model.shutdown()


def test_a_conversation_reaches_the_model_only_while_it_is_accepted(gateway, reclaw, capsys):
    def report(line):
        with capsys.disabled():
            print(line, flush=True)

    def waiting(pane):
        return [row for row in reclaw("queue", pane, "--json").json if row["id"].startswith("draft_")]

    def prompt_in(session):
        # A session of its own each time, so that no history can hold the fix.
        prompt = json.dumps(gateway.ask(session, AGAIN)["messages"])
        # A hook that had failed would leave the fix out too.
        assert [line for line in hook_failures() if "before_prompt_build" in line] == []
        return prompt

    report("\n" + gateway.openclaw("--version").strip())
    connected = reclaw("connect", "openclaw")
    assert connected.code == 0, connected.err
    assert gateway.config.read_text().startswith("// Written by hand.")
    assert check_connection(discover()).connected
    gateway.start()
    report("connected, and the gateway is up")

    gateway.send("tools", "/reclaw capture We decided to rotate the ledger logs weekly.")
    (note,) = eventually(lambda: waiting("drafts"), "the captured note")
    assert (note["title"], note["status"]) == ("We decided to rotate the ledger logs weekly.", "pending")
    report("/reclaw capture made a pending draft")

    request = gateway.ask("main", PROBLEM, FIX)
    tools = [name for tool in request["tools"] if (name := tool["function"]["name"]).startswith("reclaw_")]
    assert sorted(tools) == sorted(f"reclaw_{tool['name']}" for tool in reclaw("tool", "--list").json)
    assert "skills/reclaw/SKILL.md" in json.dumps(request["messages"])
    report(f"the model is offered the skill and {len(tools)} reclaw_ tools")

    buffers = discover().buffers.path
    eventually(lambda: any("quokka" in path.read_text() for path in buffers.glob("*.json")), "the buffer")
    gateway.call("sessions.reset", key="agent:main:main", reason="new")
    (draft,) = eventually(lambda: waiting("sessions"), "the draft")
    assert draft["title"] == PROBLEM
    report(f"a reset made a draft: {draft['title']}")

    assert "quokka" not in prompt_in("before")
    report("pending:  the model's prompt does not hold the fix")

    assert reclaw("accept", draft["id"]).code == 0
    prompt = prompt_in("accepted")
    block = prompt[prompt.rindex(START) : prompt.rindex(END) + len(END)]
    assert "quokka" in block
    report("accepted: the model's prompt holds\n    " + block.replace("\\n", "\n    "))

    assert reclaw("undo").code == 0
    assert "quokka" not in prompt_in("undone")
    report("undone:   the model's prompt does not hold the fix")

    captured = [path.read_text() for path in buffers.glob("*.json")]
    assert sum(AGAIN in text for text in captured) >= 2
    assert not any("quokka" in text for text in captured)
    report("what was recalled was not captured again")

    gateway.ask("tools", "Keep track of this.", ("reclaw_pin", {"text": "Halfway through wombat"}), "Pinned.")
    assert "Pinned: Halfway through wombat" in json.dumps(gateway.ask("tools", "Carry on.")["messages"])
    report("reclaw_pin ran, and the next prompt holds the pin")

    gateway.stop()
    assert reclaw("connect", "openclaw", "--remove").code == 0
    assert "reclaw" not in gateway.config.read_text()
    gateway.openclaw("config", "validate")
    report("removed, and OpenClaw finds its config valid")


def test_a_forgotten_line_leaves_the_prompt_and_the_search_even_after_dreaming(gateway, reclaw, home):
    kept, gone = "The wombat relay listens on port 7311.", "The quokka cache lives on the third shelf."
    workspace, day = home / ".openclaw/workspace", f"memory/{date.today()}.md"
    write_settings("[openclaw]\nedit_tracked_files = true\n")

    def agent_writes(path, text):
        gateway.owner_asks("Note this.", ("write", {"path": path, "content": text}), "Written.")
        assert (workspace / path).read_text() == text

    def searched(session):
        search = ("memory_search", {"query": "quokka cache shelf"})
        messages = gateway.ask(session, "Look it up.", search, "Done.")["messages"]
        return json.dumps([message for message in messages if message["role"] == "tool"])

    def forget(path):
        rows = reclaw("list", "--filter", "source:notes", "--json").json
        (name,) = (row["id"] for row in rows if row["path"].endswith(path) and row["text"] == gone)
        result = reclaw("forget", name)
        assert result.code == 0, result.err

    gateway.start()
    agent_writes("MEMORY.md", f"- {kept}\n- {gone}\n")
    assert gone in json.dumps(gateway.ask("first", "Hello.")["messages"])
    (version,) = reclaw("blame", reclaw("queue", "changes", "--json").json[0]["id"], "--json").json[
        "versions"
    ]
    assert (version["by"], version["prompt"], bool(version["session"])) == ("agent:main", "Note this.", True)
    forget("MEMORY.md")
    agent_writes("MEMORY.md", (workspace / "MEMORY.md").read_text() + "- Deploys stop on Fridays.\n")
    prompt = json.dumps(gateway.ask("fresh", "Hello.")["messages"])
    assert (kept in prompt, "Deploys stop" in prompt, "quokka" in prompt) == (True, True, False)

    agent_writes(day, f"- {gone}\n")
    jobs = json.loads(gateway.call("cron.list", includeDisabled=True))["jobs"]
    (dreaming,) = (job["id"] for job in jobs if "dreaming" in job["name"].lower())
    gateway.call("cron.run", id=dreaming, mode="force")
    light = workspace / "memory/dreaming/light"
    eventually(lambda: any("quokka" in path.read_text() for path in light.glob("*.md")), "the sweep", 180)
    gateway.openclaw("memory", "index", "--force")
    assert "third shelf" in searched("before")
    forget(day)
    gateway.openclaw("memory", "index", "--force")
    assert "third shelf" not in searched("after")


def test_the_gateway_loads_what_prompt_says(gateway, home, open_backend):
    OPENCLAW.lay_out(home)
    gateway.start()
    given = markers_in(json.dumps(gateway.ask("main", "Hello")["messages"]))
    assert given == OPENCLAW.predicted(open_backend(), home) == OPENCLAW.expected
