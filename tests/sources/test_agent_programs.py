"""The real programs judge what reaches their prompts, against a stand-in model."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from reclaw_tui.workflows.proofreading.models import CLAUDE_CODE as READY_MADE
from tests.support.agents import ClaudeProject, codex_summary, tree, write
from tests.support.console import in_event_loop, operating
from tests.support.host import write_settings
from tests.support.layouts import CLAUDE_CODE, CODEX, GEMINI, HERMES, markers_in
from tests.support.models import Model
from tests.support.sshd import require

pytestmark = pytest.mark.download
PACKAGES = ("@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.4", "@google/gemini-cli@0.72.0")


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    places = ("--prefix", folder, "--cache", folder / "cache")
    subprocess.run([require("npm"), "install", "--silent", *places, *PACKAGES], check=True)
    return os.pathsep.join((f"{folder}/node_modules/.bin", str(Path(require("node")).parent), os.defpath))


@pytest.fixture
def model():
    with Model() as server:
        yield server
        server.shutdown()


@pytest.fixture
def prompt_of(programs, home, model):
    """Run a program with an empty environment, and give the first request that it made."""

    def run(*command, cwd, **variables):
        model.requests.clear()
        environment = {"HOME": str(home), "PATH": programs, **variables}
        quiet = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
        done = subprocess.run(command, cwd=cwd, env=environment, timeout=120, check=False, **quiet)
        assert done.returncode == 0, done.stdout + done.stderr
        return model.requests[0]

    return run


def ask_claude(prompt_of, model, folder, said="Hello"):
    return prompt_of(
        *("claude", "-p", said, "--permission-mode", "acceptEdits"),
        cwd=folder,
        ANTHROPIC_BASE_URL=model.url,
        ANTHROPIC_API_KEY="unused",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
    )


def ask_codex(prompt_of, model, folder):
    config = Path.home() / ".codex/config.toml"
    write(
        config,
        f'{config.read_text()}model = "stand-in"\nmodel_provider = "here"\n'
        "check_for_update_on_startup = false\nanalytics.enabled = false\nfeatures.plugins = false\n"
        f'[model_providers.here]\nname = "here"\nbase_url = "{model.url}/v1"\nwire_api = "responses"\n',
    )
    return prompt_of("codex", "exec", "--skip-git-repo-check", "Hello", cwd=folder)


def ask_gemini(prompt_of, model, folder):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "tools": {"useRipgrep": False},
    }
    write(Path.home() / ".gemini/settings.json", json.dumps(settings))
    command = ("gemini", "-m", "gemini-2.5-pro", "-p", "Hello")
    return prompt_of(*command, cwd=folder, GOOGLE_GEMINI_BASE_URL=model.url, GEMINI_API_KEY="unused")


@pytest.mark.parametrize(
    ("ask", "layout"),
    [
        pytest.param(ask, layout, id=f"{layout.agent}-{name}")
        for ask, every in ((ask_claude, CLAUDE_CODE), (ask_codex, CODEX), (ask_gemini, GEMINI))
        for name, layout in every.items()
    ],
)
def test_the_program_loads_what_prompt_says(home, model, prompt_of, open_backend, ask, layout):
    request = json.loads(ask(prompt_of, model, layout.lay_out(home)))
    parts = ("system", "instructions", "systemInstruction", "messages", "input", "contents")
    given = markers_in(json.dumps([request.get(part) for part in parts]))
    assert given == layout.predicted(open_backend(), home) == layout.expected


_HERMES = """
import os
from agent.prompt_builder import build_context_files_prompt, load_soul_md
from tools.memory_tool import MemoryStore
(store := MemoryStore()).load_from_disk()
print(load_soul_md(), build_context_files_prompt(os.getcwd(), skip_soul=True))
print(*map(store.format_for_system_prompt, ("memory", "user")))
"""


@pytest.mark.parametrize("layout", HERMES.values(), ids=HERMES)
def test_the_library_of_hermes_loads_what_prompt_says(home, open_backend, tmp_path, layout):
    install = [
        "uv",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--python",
        sys.executable,
        "--target",
        tmp_path / "lib",
    ]
    subprocess.run([*install, "hermes-agent==0.19.0", "pyyaml"], check=True)
    environment = {"HOME": str(home), "PYTHONPATH": str(tmp_path / "lib")}
    command = [sys.executable, "-S", "-c", _HERMES]
    given = markers_in(subprocess.check_output(command, cwd=layout.lay_out(home), env=environment, text=True))
    assert given == layout.predicted(open_backend(), home) == layout.expected


def test_claude_code_is_traced_and_loses_what_is_forgotten(home, agents, model, prompt_of):
    project = ClaudeProject(home)

    def claude(said):
        return ask_claude(prompt_of, model, project.folder, said)

    topic = "---\nname: rack\ndescription: The rack\ntype: project\n---\n\nThe quokka rack is in Leeds.\n"
    files = {
        project.memory / "rack.md": topic,
        project.index: "- [Rack](rack.md) — where the quokka rack is\n",
    }
    model.replies = [("Write", {"file_path": str(path), "content": text}) for path, text in files.items()]
    claude(said := "Remember that the quokka rack is in Leeds.")
    name = agents.entry("claude-code", "Leeds")["id"]
    assert "quokka rack" in claude("Hello")
    blame = agents("blame", name, "--json").json
    assert [(one["by"], one["prompt"], one["basis"]) for one in blame["versions"]] == [
        ("agent:claude-code", said, "person")
    ]
    assert [one["prompt"] for one in blame["given"]] == ["Hello"]
    assert agents("forget", name).code == 0 and "quokka rack" not in claude("Hello")
    assert agents("undo").code == 0 and "quokka rack" in claude("Hello")


def test_codex_is_given_an_edit_and_not_what_is_forgotten(home, agents, model, prompt_of):
    codex_summary(home, "The quokka rack is in Leeds.", "Deploys wait for the otter build.")
    assert (
        agents("edit", agents.entry("codex", "Leeds")["id"], "--text", "The quokka rack is in York.").code
        == 0
    )
    assert agents("forget", agents.entry("codex", "otter")["id"]).code == 0
    prompt = ask_codex(prompt_of, model, home)
    assert "The quokka rack is in York." in prompt and "Leeds" not in prompt and "otter" not in prompt


def test_a_corrected_fact_reaches_both_programs_in_three_keys(home, agents, model, prompt_of, open_backend):
    (project := ClaudeProject(home)).topic("rack", "The quokka rack is in Leeds.")
    write(project.index, "- [Rack](rack.md) — where the rack is\n")
    codex_summary(home, "Use pnpm.")
    agents.keep_all()

    @in_event_loop
    async def correct():
        async with operating(open_backend(), (80, 24)) as operator:
            await operator.press("c")
            await operator.press(*"The quokka rack is in York.", "ctrl+s")
            await operator.press("enter")

    correct()
    assert all("rack is in York." in ask(prompt_of, model, project.folder) for ask in (ask_claude, ask_codex))


def test_claude_code_proofreads_with_no_tool_and_leaves_nothing(home, agents, model, programs, monkeypatch):
    private = write(home / "private.txt", "wombat")
    write(home / ".claude/CLAUDE.md", "- The numbat rule.\n")
    (project := ClaudeProject(home)).remember("rack", f"The quokka rack is described in @{private} too.")
    write_settings(f"[proofread]\ncommand = {json.dumps(READY_MADE)}\n")
    variables = {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "unused", "PATH": programs}
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC", "CLAUDE"))]:
        monkeypatch.delenv(name)
    for name, value in (variables | {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}).items():
        monkeypatch.setenv(name, value)
    model.aside, before = '{"findings": []}', tree(home / ".claude/projects")
    monkeypatch.chdir(project.folder)
    assert agents("proofread").code == 0
    (request,) = model.asides
    assert (
        model.requests == [] and "quokka" in request and "wombat" not in request and "numbat" not in request
    )
    assert tree(home / ".claude/projects") == before
    assert [name for name, data in tree(home / ".claude").items() if b"Proofread the memory" in data] == []


def test_the_writes_of_claude_code_wait_until_they_are_accepted(home, agents, model, prompt_of, monkeypatch):
    # Blame sets our times against those of the program's own transcript.
    monkeypatch.delenv("RECLAW_NOW")
    project = ClaudeProject(home)
    project.remember("kiln", "The kiln stands in the yard.")
    agents.keep_all()
    assert agents("connect", "claude-code").code == 0
    topic, before = (
        "---\nname: rack\ndescription: The rack\n---\n\nThe quokka rack is in Leeds.\n",
        tree(project.memory),
    )
    line = {"old_string": "see the file", "new_string": "see the file\n- [Rack](rack.md) — the quokka rack"}
    model.replies = [
        ("Write", {"file_path": str(project.memory / "rack.md"), "content": topic}),
        ("Read", {"file_path": str(project.index)}),
        ("Edit", {"file_path": str(project.index), **line}),
        ("Write", {"file_path": str(project.folder / "notes.md"), "content": "Mine.\n"}),
    ]
    ask_claude(prompt_of, model, project.folder, said := "Remember that the quokka rack is in Leeds.")
    assert model.requests[-1].count("Queued for review") == 2
    assert tree(project.memory) == before and (project.folder / "notes.md").exists()
    assert "quokka" not in ask_claude(prompt_of, model, project.folder)
    (row,) = agents.waiting("drafts")
    assert (agents("accept", row["id"]).code, agents.waiting()) == (0, [])
    assert "the quokka rack" in ask_claude(prompt_of, model, project.folder)
    (version,) = agents("blame", agents.entry("claude-code", "Leeds")["id"], "--json").json["versions"]
    assert (version["by"], version["prompt"]) == ("agent:claude-code", said)
