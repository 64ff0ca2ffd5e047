"""The commands for setting up: doctor, config and completion."""

from dataclasses import asdict

import click
from click.shell_completion import get_completion_class

from reclaw_tui.cli.console import keymap_of
from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, print_table, say
from reclaw_tui.model.errors import ReclawError
from reclaw_tui.model.flags import danger_in_words
from reclaw_tui.storage.discovery.places import exists
from reclaw_tui.storage.settings import SETTINGS, as_toml, settings_path
from reclaw_tui.text.phrases import changes_in_words, counted
from reclaw_tui.ui.input.actions import ACTIONS
from reclaw_tui.workflows.doctor import AgentReport, Checkup, examine

_NONE_FOUND = (
    "No agent's memory was found. Run reclaw as the user that the agent runs as, or with the\n"
    "agent's own variable set, such as CLAUDE_CONFIG_DIR. To name a folder: reclaw --workspace DIR\n"
    "To look around first: reclaw demo"
)


@click.command()
@json_option
@pass_invocation
def doctor(invocation: Invocation, as_json: bool) -> None:
    """Show which stores were found and why, what they hold, and what is wrong. Exits 1 on a problem."""
    try:
        checkup = examine(invocation.unopened_backend())
        keymap_of(invocation.settings)
    except ReclawError as error:
        checkup = Checkup(paths=[], looked=[], problems=[str(error)])
    if as_json:
        print_json({"ok": not checkup.problems, **asdict(checkup)})
    else:
        _print_checkup(checkup)
    if checkup.problems:
        raise click.exceptions.Exit(1)


def _agent_row(agent: AgentReport) -> tuple[str, ...]:
    panes = ", ".join(f"{count:,} in {pane.capitalize()}" for pane, count in agent.panes.items())
    waiting = " and ".join(filter(None, (f"waiting: {panes or 0}", agent.left_waiting)))
    prompt = ", ".join(filter(None, (agent.prompt, f"{counted(agent.cut, 'entry')} cut" * bool(agent.cut))))
    return agent.label, counted(agent.entries, "entry"), waiting, prompt


def _print_checkup(checkup: Checkup) -> None:
    # A store of our own is made when it is first needed, so its absence is no news.
    for report in (one for one in checkup.paths if one.exists or not one.why.startswith("our data folder")):
        access = f"{report.owner} {report.mode}, {'writable' if report.writable else 'not writable'}"
        say(f"{report.name:<16}{report.path}")
        say(f"{'':<16}{report.why}; {access if report.exists else 'not there'}")
    sections: dict[str, list[tuple[str, ...]]] = {
        "Looked for, and not found": [(path,) for path in checkup.looked],
        "Agents": list(map(_agent_row, checkup.agents)),
        "Counts": [
            (
                name,
                changes_in_words(count, checkup.counts["changed_files"])
                if name == "changes"
                else f"{count:,}",
            )
            for name, count in checkup.counts.items()
            if name != "changed_files"
        ],
        "Unreadable": [(f"{entry['path']}: {entry['cause']}",) for entry in checkup.unreadable],
        "Warnings": [(warning,) for warning in checkup.warnings],
        "Problems": [(problem,) for problem in checkup.problems],
    }
    for title, rows in sections.items():
        if rows:
            say(f"\n{title}")
            print_table(rows)
    if checkup.looked and not (checkup.agents or checkup.problems or checkup.warnings):
        say(f"\n{_NONE_FOUND}")
    elif danger := danger_in_words(checkup.flags):
        say(f"\nDanger waits for review: {danger}. To see it, run: reclaw")
    elif not checkup.problems:
        say(
            f"\nNo problems{' besides the warnings' * bool(checkup.warnings)}."
            + " OpenClaw is connected." * checkup.connected
        )


@click.command()
@click.option("--path", "only_path", is_flag=True, help="Print only where the file is.")
@json_option
@pass_invocation
def config(invocation: Invocation, only_path: bool, as_json: bool) -> None:
    """Print every setting and key as TOML. Copy the lines that you want into the settings file."""
    if only_path:
        if as_json:
            print_json({"path": str(settings_path())})
        else:
            say(str(settings_path()))
        return
    settings = invocation.settings
    keymap = keymap_of(settings)
    if as_json:
        print_json(
            {
                "path": str(settings.path),
                "exists": exists(settings.path),
                "settings": {setting.name: settings[setting.name] for setting in SETTINGS},
                "keys": {name: keymap.keys(name) for name in ACTIONS},
            }
        )
    else:
        state = "" if exists(settings.path) else " (not there yet)"
        say(f"# {settings.path}{state}\n\n{as_toml(settings)}\n\n{keymap.as_toml()}")


@click.command()
@click.argument("shell", type=click.Choice(("bash", "zsh", "fish")))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands, flags and ids.

    For bash or zsh, add to your start-up file: eval "$(reclaw completion bash)"
    """
    completer = get_completion_class(shell)
    assert completer is not None
    click.echo(completer(ctx.find_root().command, {}, "reclaw", "_RECLAW_COMPLETE").source())
