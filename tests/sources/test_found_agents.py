"""What holds across the agents that are found in the home folder."""

import json
import sys
from pathlib import Path

import pytest

from reclaw_tui.review.kinds.base import Options
from reclaw_tui.storage.discovery.search import discover
from tests.support.agents import ClaudeProject, HermesHome, codex_summary, gemini_memory, tree, write

OLD, NEW = "Staging listens on 8443.", "Staging listens on 9443."
WORDY = "The nightly backup of the orders database is copied to the second region."


@pytest.mark.parametrize(
    ("variable", "usual", "moved"),
    [
        ("CLAUDE_CONFIG_DIR", ".claude", "moved"),
        ("HERMES_HOME", ".hermes", "moved"),
        ("CODEX_HOME", ".codex", "moved"),
        ("GEMINI_CLI_HOME", ".gemini", "moved/.gemini"),
    ],
)
def test_each_is_found_where_its_variable_says(home, monkeypatch, variable, usual, moved):
    for folder in (usual, moved):
        (home / folder).mkdir(parents=True)
    assert [place.path for place in discover().agents.values()] == [home / usual]
    monkeypatch.setenv(variable, "~/moved")
    assert [place.path for place in discover().agents.values()] == [home / moved]
    assert not discover(store=home / "store").agents and not discover(workspaces=[home / "moved"]).agents


def test_finding_one_does_not_move_the_journal(host, home):
    before = discover().database
    codex_summary(home, OLD)
    assert discover().database == before


def test_doctor_lists_each_agent_or_says_what_to_do(home, agents):
    assert "No agent's memory was found" in agents("doctor").out
    HermesHome.sample(home / ".hermes")
    memory = gemini_memory(home, home / "shop", OLD).parent
    write(memory / ".inbox/private/extraction.patch", "")
    write(memory / "skills/restart/SKILL.md", "Restart it.\n")
    fields = ("entries", "waiting", "left_waiting", "cut", "prompt")
    listed = {one["name"]: [one[key] for key in fields] for one in agents("doctor", "--json").json["agents"]}
    assert listed == {
        "hermes": [6, 10, None, 0, "MEMORY.md: 116 of 2,200 characters loaded"],
        "gemini": [1, 1, "2 items in its own inbox", 0, "MEMORY.md: 43 characters loaded"],
    }
    assert "not found" in agents("search", "x", "--source", "codex").err


def conflicts(agents):
    return [agents("show", row["id"], "--json").json for row in agents.waiting("conflicts")]


def test_agents_are_compared_within_a_project(home, agents):
    (shop := ClaudeProject(home)).remember("port", f"{NEW}\n\n**Why:** the proxy has the other.")
    gemini_memory(home, shop.folder, OLD)
    (pair,) = conflicts(agents)
    assert {Path(pair[side]["path"]).name for side in ("older", "newer")} == {"port.md", "MEMORY.md"}


def test_unrelated_projects_are_never_compared_or_folded(home, agents):
    for number in range(6):
        (project := ClaudeProject(home, f"p{number}")).remember("port", f"Staging listens on 844{number}.")
        project.remember("backup", WORDY)
    assert (conflicts(agents), agents.flags()) == ([], {})
    assert len({row["group"] for row in agents.waiting()}) == 6
    assert len(agents("queue", "changes", "--filter", "project:p3 agent:claude", "--json").json) == 2


def test_global_memory_is_compared_with_each_project_among_many(home, agents):
    for number in range(25):
        ClaudeProject(home, f"p{number}").remember("port", NEW)
    gemini_memory(home, home / "p0", "Staging listens on 7443.")
    HermesHome(home / ".hermes").remember(WORDY)
    codex_summary(home, WORDY.replace("is copied", "is not copied"))
    assert len(conflicts(agents)) == 2
    assert agents.flags()[WORDY] == ["conflict"]


def test_merging_across_agents_leaves_each_knowing_it(home, agents, open_backend):
    (hermes := HermesHome(home / ".hermes")).remember(OLD)
    summary = codex_summary(home, NEW)
    before, backend = (tree(home / ".hermes"), tree(home / ".codex")), open_backend()
    assert not backend.decisions.merge(
        backend.queues.pending.waiting("conflicts"), {"Text": "It is 7443."}, Options()
    ).failed
    assert hermes.texts == ["It is 7443."] and "- It is 7443.\n" in summary.read_text()
    assert (agents("undo").code, (tree(home / ".hermes"), tree(home / ".codex"))) == (0, before)


def test_one_agents_many_matches_do_not_hide_anothers_few(home, agents):
    write(ClaudeProject(home).index, "".join(f"- Quokka {n}\n" for n in range(150)))
    HermesHome(home / ".hermes").remember("The relay that the team calls the quokka is in the second rack.")
    assert len(agents("search", "quokka", "--source", "hermes", "--json").json) == 1


def test_a_shared_instruction_file_is_listed_once(home, agents):
    (shop := ClaudeProject(home)).sessions.mkdir(parents=True)
    write(shop.folder / "AGENTS.md", "Run make test.\n")
    write(home / ".codex/config.toml", f'[projects."{shop.folder}"]\ntrust_level = "trusted"\n')
    assert [row["source"] for row in agents("search", "make test", "--json").json] == ["codex"]
    (home / ".codex/config.toml").unlink()
    assert [row["source"] for row in agents("search", "make test", "--json").json] == ["claude-code"]


_OPENED: list[list[str]] = []
sys.addaudithook(
    lambda event, values: _OPENED[0].append(str(values[0])) if _OPENED and event == "open" else None
)


def test_no_credentials_are_opened(home, agents):
    token = "ghp_" + "a1B2" * 9
    ClaudeProject(home).remember("token", f"The deploy token is {token}")
    HermesHome.sample(home / ".hermes")
    codex_summary(home, OLD)
    gemini_memory(home, home / "shop_api", OLD)
    names = ".claude.json .claude/.credentials.json .hermes/.env .codex/auth.json .gemini/oauth_creds.json"
    credentials = {str(write(home / name, json.dumps({"key": token}))) for name in names.split()}
    _OPENED.append(opened := [])
    try:
        assert (
            agents("doctor").code
            == agents("scrub", agents.entry("claude-code", "token")["id"], "--yes").code
            == 0
        )
    finally:
        _OPENED.clear()
    assert opened and credentials.isdisjoint(opened)
