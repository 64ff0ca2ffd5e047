"""A session is given only its own agent's memory, and a group nothing that is private."""

import io
import json
import subprocess
import sys

import pytest

from reclaw_tui.model.audience import Audience
from tests.agent.hooks.events import said
from tests.support.agents import write
from tests.support.host import write_settings
from tests.support.openclaw import Chat, write_files
from tests.support.terminal import RECLAW

DIRECT, GROUP, OTHERS = "agent:pots:main", "agent:pots:telegram:group:42", "agent:main:main"
# Each text is about the kiln, and has one word of its own.
NOTES = {
    "workspace/MEMORY.md": "- The kiln at home is called Alder.",
    "workspace/memory/kiln.md": "- The kiln shed is painted Birch.",
    "workspace-pots/MEMORY.md": "- The kiln loan is with Cedar.",
    "workspace-pots/USER.md": "- Prefers kiln reports in Damson.",
    "workspace-pots/memory/2026-01-05.md": "- The kiln shelf came from Elder.",
    "workspace-pots/memory/2026-01-06-chat.md": "## Conversation Summary\n\nuser: Kiln pay goes to Fir.",
}
CHATS = {
    OTHERS: "We decided to sell the kiln to Gorse.",
    DIRECT: "We decided to insure the kiln with Hazel.",
    GROUP: "We decided to fire the kiln with Juniper.",
}
WORDS = ("Alder", "Birch", "Cedar", "Damson", "Elder", "Fir", "Gorse", "Hazel", "Juniper")
READ = {
    OTHERS: {"Alder", "Birch"},
    DIRECT: {"Cedar", "Damson", "Elder", "Fir"},
    GROUP: {"Damson", "Elder"},
    "agent:pots:cron:nightly": {"Damson", "Elder", "Fir"},
    "agent:pots:subagent:5": {"Elder", "Fir"},
}
HEARD = {OTHERS: {"Gorse"}, DIRECT: {"Hazel", "Juniper"}, GROUP: {"Juniper"}}


def words_in(text):
    return {word for word in WORDS if word in text}


@pytest.fixture(autouse=True)
def state(home):
    root = home / ".openclaw"
    write(root / "openclaw.json", json.dumps({"agents": {"list": [{"id": "main"}, {"id": "pots"}]}}))
    for path, text in NOTES.items():
        write(root / path, text + "\n")
    write_files(root, *(Chat(key).say(text).reply("Noted.") for key, text in CHATS.items()))
    return root


@pytest.fixture
def given(reclaw, monkeypatch):
    def run(text, *command):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        result = reclaw(*command)
        return result.out + result.err

    return run


@pytest.fixture
def tool(given):
    return lambda key, name, **arguments: given(json.dumps(arguments), "tool", name, f"--session={key}")


@pytest.fixture
def slash(given):
    return lambda key, typed: given(typed, "slash", f"--session={key}")


def reviewed(tool, key):
    memories, start = [], 1
    while start:
        page = json.loads(tool(key, "memory_review", start=start))
        memories, start = memories + page["memories"], page["next_start"]
    return memories


def hook(name, payload):
    write_settings("[totalreclaw]\nhookTimeoutMs = 30000\n")
    run = subprocess.run([*RECLAW, "hook", name], input=json.dumps(payload), capture_output=True, text=True)
    return run.stdout


@pytest.mark.parametrize("key", READ)
def test_notes_by_every_route(reclaw, tool, slash, key):
    assert words_in(tool(key, "memory_search", query="kiln", limit=50)) == READ[key]
    assert words_in(tool(key, "query", query="kiln")) == READ[key]
    assert words_in(tool(key, "recall", query="kiln")) == READ[key]
    assert words_in(tool(key, "memory_forget", query="kiln")) == READ[key]
    assert words_in(str(reviewed(tool, key))) - {"Fir"} == READ[key] - {"Fir"}
    for command in ("recall", "check", "explain"):
        assert words_in(slash(key, f"{command} kiln")) == READ[key]
    ids = [row["id"] for row in reclaw("list", "--filter", "source:notes", "--json").json]
    assert words_in(" ".join(tool(key, "memory_get", memoryId=name) for name in ids)) == READ[key]
    requests = [tool(key, "memory_propose", action="forget", memoryIds=name, reason="Old") for name in ids]
    assert sum('"pending"' in one for one in requests) == len(READ[key])


def test_a_review_does_not_quote_a_rival_that_is_private(state, tool):
    write(state / "workspace-pots/MEMORY.md", "- The glaze supplier is Cedar.\n")
    write(state / "workspace-pots/USER.md", "- The glaze supplier is Damson.\n")
    rivals = (one["conflict"] for one in reviewed(tool, DIRECT))
    assert words_in(str(list(rivals))) == {"Cedar", "Damson"}
    assert "Cedar" not in str(reviewed(tool, GROUP))


def test_another_agents_many_notes_do_not_crowd_out_its_own(state, tool):
    write(state / "workspace/memory/kiln.md", "".join(f"- Kiln shelf {n}: kiln shelf.\n" for n in range(80)))
    assert "Elder" in tool(GROUP, "memory_search", query="kiln shelf", limit=1)
    assert "Elder" in tool(GROUP, "recall", query="kiln shelf")


@pytest.mark.parametrize(
    ("agent", "words"), [("pots", READ[DIRECT]), ("editor", READ[DIRECT] | READ[OTHERS])]
)
def test_without_a_key_the_agents_name_counts(given, agent, words):
    found = given('{"query": "kiln", "limit": 50}', "tool", "memory_search", f"--agent={agent}")
    assert words_in(found) == words


@pytest.mark.parametrize("key", HEARD)
def test_messages_by_every_route(tool, slash, key):
    found = tool(key, "channel_search", query="kiln")
    assert words_in(found) == HEARD[key]
    assert words_in(tool(key, "episodes", time=json.loads(found)["messages"][0]["said_at"])) == HEARD[key]
    assert words_in(slash(key, "sync --dry-run")) == HEARD[key]
    assert words_in(slash(key, "session import")) == HEARD[key]


@pytest.mark.parametrize("key", HEARD)
def test_summaries_and_their_records_by_every_route(reclaw, tool, slash, key):
    assert reclaw("session", "import", "--accept").code == 0
    names = [row["session_id"] for row in reclaw("sessions", "--json").json]
    prompt = "What did we decide about the kiln?"
    block = hook("before_prompt_build", {"event": {"prompt": prompt}, "ctx": {"sessionKey": key}})
    assert words_in(block) == HEARD[key] == words_in(slash(key, "sessions"))
    for found in (
        tool(key, "memory_list", limit=50),
        tool(key, "recall", query=prompt),
        slash(key, "explain --ranking plugin kiln"),
        " ".join(slash(key, f"summary --session {other}") for other in names),
        " ".join(slash(key, f"timeline --session {other}") for other in names),
    ):
        assert words_in(found) - READ[key] == HEARD[key]


def test_a_group_cannot_close_a_direct_session(slash):
    hook("before_message_write", said(CHATS[DIRECT], key=DIRECT))
    assert "No session is open" in slash(GROUP, f"session close --session {DIRECT}")
    assert "pending" in slash(DIRECT, "session close")


@pytest.mark.parametrize(
    ("key", "is_shared"),
    [
        ("agent:pots:discord:channel:9:thread:3", True),
        ("agent:pots:matrix:work:room:!a:example.org", True),
        ("Agent:Pots:Telegram:Group:-5:topic:2", True),
        ("agent:pots:telegram:direct:group", False),
        ("agent:group:main", False),
    ],
)
def test_the_key_tells_a_shared_chat(key, is_shared):
    assert Audience.of(key).is_shared is is_shared
