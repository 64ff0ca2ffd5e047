"""A scrubbed secret does not come back from a transcript, even from where no pattern sees it."""

import random
import string

import pytest

from tests.support.agents import ClaudeProject, ClaudeSession, write
from tests.support.openclaw import Chat, write_files

SECRET = "".join(random.Random(3).choices(string.ascii_letters, k=13)) + "-40q"
SAID, NOTED = f"try {SECRET} on the kiln controller", f"The kiln password is {SECRET}"


def holders(home):
    paths = (path for folder in (".cache", ".local") for path in (home / folder).rglob("*") if path.is_file())
    return [path.name for path in paths if SECRET.lower().encode() in path.read_bytes().lower()]


@pytest.fixture
def scrub(home, agents):
    def run(source):
        name = agents.entry(source, "kiln password")["id"]
        assert agents("scrub", "--yes", name).code == 0 and holders(home) == []
        return name

    return run


def test_not_from_an_earlier_turn_nor_a_later_one(home, agents, scrub):
    path = (project := ClaudeProject(home)).remember("kiln", NOTED)
    session = ClaudeSession(project, "one").say(SAID).load(project.index)
    for _ in range(300):
        session.say("Go on.")
    session.say(f"Good, so keep {SECRET} somewhere").create(path).say("Thanks.")
    name = scrub("claude-code")
    assert (
        agents("blame", name, "--json").json["versions"][0]["prompt"] == "Good, so keep [REDACTED] somewhere"
    )
    session.say(SAID).create(project.remember("door", "The studio door sticks."))
    door = agents("blame", agents.entry("claude-code", "door")["id"], "--json").json
    assert door["versions"][0]["prompt"] == "try [REDACTED] on the kiln controller"
    assert holders(home) == []


def test_not_from_a_command_another_entry_or_a_session_that_loaded_it(home, agents, scrub):
    project = ClaudeProject(home)
    model = project.remember("model", "The controller is a Varnex Twelve.")
    hint = project.remember("hint", f"Try {SECRET} first.")
    session = ClaudeSession(project, "one").say("Look at it.")
    session.call("Bash", "The controller is a Varnex Twelve.", command=f"kilnctl {SECRET}").create(model)
    session.create(hint).create(path := project.remember("kiln", NOTED))
    ClaudeSession(project, "two", hour=11).say(SAID).load(project.index, path)
    scrub("claude-code")
    found = agents("blame", agents.entry("claude-code", "Varnex")["id"], "--json").json
    assert found["versions"][0]["tool"] == "Bash kilnctl [REDACTED]"
    assert holders(home) == []


def test_not_into_the_index_of_the_channels(home, agents, scrub):
    path = write(home / ".openclaw/workspace/MEMORY.md", f"- {NOTED}\n")
    chat = Chat().say(SAID).call("write", {"path": "MEMORY.md", "content": path.read_text()})
    write_files(home / ".openclaw", chat)
    scrub("notes")
    assert "try [REDACTED] on the kiln" in agents("search", "--source", "channels", "controller").out
    assert holders(home) == []
