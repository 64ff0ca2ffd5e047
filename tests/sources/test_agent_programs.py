"""The real Claude Code and Codex judge what reaches their prompts, against a stand-in model."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.support.agents import ClaudeProject, codex_summary, write
from tests.support.models import Model
from tests.support.sshd import require

pytestmark = pytest.mark.download
PACKAGES = ("@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.3")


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


def test_claude_code_is_traced_and_loses_what_is_forgotten(home, agents, model, prompt_of):
    project = ClaudeProject(home)

    def claude(said):
        return prompt_of(
            *("claude", "-p", said, "--permission-mode", "acceptEdits"),
            cwd=project.folder,
            ANTHROPIC_BASE_URL=model.url,
            ANTHROPIC_API_KEY="unused",
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
        )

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
    write(
        home / ".codex/config.toml",
        'model = "stand-in"\nmodel_provider = "here"\ncheck_for_update_on_startup = false\n'
        "[analytics]\nenabled = false\n[features]\nmemories = true\nplugins = false\n"
        f'[model_providers.here]\nname = "here"\nbase_url = "{model.url}/v1"\nwire_api = "responses"\n',
    )
    assert (
        agents("edit", agents.entry("codex", "Leeds")["id"], "--text", "The quokka rack is in York.").code
        == 0
    )
    assert agents("forget", agents.entry("codex", "otter")["id"]).code == 0
    prompt = prompt_of("codex", "exec", "--skip-git-repo-check", "Hello", cwd=home)
    assert "The quokka rack is in York." in prompt and "Leeds" not in prompt and "otter" not in prompt
