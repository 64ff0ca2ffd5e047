"""Remake the reference pages from the code: uv run scripts/reference.py"""

import json
from pathlib import Path

import click

from reclaw_tui.cli.main import cli
from reclaw_tui.storage.settings import SETTINGS
from reclaw_tui.ui.input.actions import GROUPS, PANES

DOCS = Path(__file__).parent.parent / "docs"
MARK = "<!-- The rest of this page is made by scripts/reference.py. -->\n"


def keys():
    for group, actions in GROUPS.items():
        yield f"\n## {group}\n\n| Keys | Name | Action | Panes |\n|---|---|---|---|"
        for action in actions:
            panes = "all" if set(PANES) <= set(action.panes) else ", ".join(action.panes)
            bound = " ".join(f"`{key}`" for key in action.keys)
            yield f"| {bound} | `{action.name}` | {action.help} | {panes} |"


def settings():
    yield "\n| Setting | Default | Meaning |\n|---|---|---|"
    for setting in SETTINGS:
        yield f"| `{setting.name}` | `{json.dumps(setting.default)}` | {setting.help} |"


def commands(command=cli, name="reclaw", parent=None):
    context = click.Context(command, parent, name, terminal_width=100, **command.context_settings)
    yield f"\n## {context.command_path}\n\n```\n{command.get_help(context)}\n```"
    for inner in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from commands(command.get_command(context, inner), inner, context)


def pages():
    """Each page's path, and what it should hold."""
    for make in (keys, settings, commands):
        path = DOCS / f"{make.__name__}.md"
        yield path, path.read_text().partition(MARK)[0] + MARK + "\n".join(make()) + "\n"


if __name__ == "__main__":
    for path, text in pages():
        path.write_text(text)
