"""Every name in data/public_surface.txt is promised to scripts and agents. Others may be added."""

import ast
import io
import shlex
import shutil
import sys
from pathlib import Path

import click
import pytest

import reclaw_tui
from reclaw_tui.agent.tools import TOOLS
from reclaw_tui.cli.main import cli
from reclaw_tui.model.flags import FLAGS
from reclaw_tui.review.finding.query import parse_query
from reclaw_tui.storage.settings import SETTINGS
from reclaw_tui.ui.input.actions import ACTIONS
from tests.support.host import DATA, write_settings
from tests.support.openclaw import Chat, write_files


def promised(kind):
    """The names under each heading of this kind, by the rest of the heading."""
    sections = {}
    for section in (DATA / "public_surface.txt").read_text().split("\n## ")[1:]:
        heading, _, names = section.partition("\n")
        first, _, subject = heading.partition(" ")
        if first == kind:
            sections.setdefault(subject, set()).update(names.split())
    assert sections
    return sections


def missing(kind, present):
    gone = {subject: names - set(present.get(subject, ())) for subject, names in promised(kind).items()}
    return {subject: sorted(names) for subject, names in gone.items() if names}


def commands(command=cli, name="reclaw", parent=None):
    """Each command's flags, the choices of its flags and arguments, and its own commands."""
    context = click.Context(command, parent, name, **command.context_settings)
    inner = command.list_commands(context) if isinstance(command, click.Group) else []
    names = list(inner)
    for parameter in command.get_params(context):
        flags = parameter.opts if isinstance(parameter, click.Option) else []
        choices = getattr(parameter.type, "choices", ())
        names += [*flags, *(f"{flags[0]}={choice}" if flags else choice for choice in choices)]
    yield context.command_path, names
    for each in inner:
        yield from commands(command.get_command(context, each), each, context)


def tool_arguments(tool):
    """Each with its type and its choices, and with a question mark if it may be left out."""
    for name, schema in tool.schema["properties"].items():
        yield from (f"{name}:{schema['type']}", *(f"{name}={choice}" for choice in schema.get("enum", ())))
        if name not in tool.schema.get("required", ()):
            yield f"{name}?"


def fields(value, prefix=""):
    """The path of every key, through arrays."""
    for element in value if isinstance(value, list) else ():
        yield from fields(element, prefix)
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield prefix + key
        yield from fields(inner, f"{prefix}{key}.")


def lists(backend):
    return {
        "settings": [setting.name for setting in SETTINGS],
        "actions": list(ACTIONS),
        "flags": FLAGS,
        "kinds": list(backend.kinds.classes),
        "sources": [*backend.sources, *backend.memory.off],
    }


@pytest.fixture
def run_line(host, reclaw, monkeypatch):
    """Run `ARGUMENTS` or `ARGUMENTS < STDIN` on the sample host, which is given a chat and OmegaClaw."""
    (host.root / "openclaw.json").write_text("{}")
    write_files(host.root, Chat().say("We're going with Postgres 16 for billing.").reply("Noted."))
    (host.root / "workspace/MEMORY.md").write_text("- The lab is on the third floor.\n")
    omegaclaw = shutil.copytree(DATA / "omegaclaw", host.root.parent / "omegaclaw")
    write_settings(f'[omegaclaw]\ndir = "{omegaclaw}"')

    def run(line):
        arguments, _, given = line.partition(" < ")
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given.encode())))
        result = reclaw(*shlex.split(arguments), "--json")
        assert result.out, f"{line}: {result.err}"
        return result.json

    return run


def test_commands_keep_their_flags_and_choices():
    assert missing("command", dict(commands())) == {}


def test_tools_keep_their_arguments():
    assert missing("tool", {name: tool_arguments(tool) for name, tool in TOOLS.items()}) == {}


def test_settings_actions_flags_kinds_and_sources_keep_their_names(home, host, open_backend):
    (home / ".hermes").mkdir()
    (home / ".claude/projects").mkdir(parents=True)
    write_settings(f'[backboard]\nenabled = true\n[omegaclaw]\ndir = "{home}"\n')
    assert missing("list", lists(open_backend())) == {}


def test_filter_terms_are_not_taken_for_words():
    assert [term for term in promised("filter")["terms"] if parse_query(term).words] == []


def test_every_pattern_can_still_be_switched_off(host, reclaw):
    write_settings(f"[flags]\noff = {sorted(promised('patterns')['flags.off'])}")
    result = reclaw("queue")
    assert (result.code, result.err) == (0, "")


def test_environment_variables_are_still_named_where_they_are_read():
    package = Path(reclaw_tui.__file__).parent
    # The commands only hand variables on to other programs.
    readers = set(package.rglob("*.py")) - set(package.glob("cli/**/*.py"))
    variables = promised("environment")["variables"]
    texts = [text for text in map(Path.read_text, readers) if any(name in text for name in variables)]
    nodes = (node for text in texts for node in ast.walk(ast.parse(text)))
    assert variables - {node.value for node in nodes if isinstance(node, ast.Constant)} == set()


def test_json_keeps_its_fields(run_line):
    assert missing("json", {line: set(fields(run_line(line))) for line in promised("json")}) == {}
