"""`reclaw prompt`."""

from pathlib import Path

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, say, tell
from reclaw_tui.model.errors import UsageError
from reclaw_tui.review.finding.query import is_of
from reclaw_tui.text.phrases import abbreviated, listed
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui.render.prompt_rows import name_of, share_of, summary_of
from reclaw_tui.workflows.prompts import AgentPrompt, PromptFile, first_project, prompts_in


def _file_json(file: PromptFile) -> dict[str, object]:
    load, use = file.load, file.use
    lost = (use.cut or use.blocked) if use and file.loss else ()
    named = {"path": str(load.path), "when": load.when, "why": load.why}
    return named | {"size": file.size, "loaded": file.loaded, "cut": lost[0] + 1 if lost else None}


def _print(prompt: AgentPrompt, folder: Path) -> None:
    say(one_line(f"{prompt.owner}: {summary_of(prompt)}"))
    for files in prompt.rows():
        lead = share_of(files, prompt).plain
        say(f"{lead}  {one_line(name_of(files, folder))}  ({one_line(files[0].load.why)})")
        if files[0].loss and not files[1:]:
            say(f"{' ' * len(lead)}  {files[0].loss}")


@click.command()
@click.argument(
    "folder", metavar="[DIR]", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("--agent", default="", metavar="NAME", help="Only this agent, such as codex or ops.")
@json_option
@pass_invocation
def prompt(invocation: Invocation, folder: Path, agent: str, as_json: bool) -> None:
    """Show what each agent loads in DIR, or here: every file in order, why, and where it is cut.

    Sizes are characters, and a bar is a file's share of what that agent is given.
    """
    folder = folder.resolve()
    backend = invocation.recovered_backend()
    every = list(prompts_in(backend, folder))
    found = [one for one in every if is_of(one.agent, one.owner, (agent.casefold(),))]
    if agent and not found:
        known = f" Use {listed([one.owner for one in every], 'or')}." if every else ""
        raise UsageError(f"No agent called {agent} was found.{known}")
    if as_json:
        print_json(
            [
                {"agent": one.agent, "owner": one.owner, "files": list(map(_file_json, one.files))}
                for one in found
            ]
        )
        return
    for number, one in enumerate(found):
        if number:
            say()
        _print(one, folder)
    if not found:
        tell("No agent was found. To see where reclaw looked: reclaw doctor")
    elif not backend.project_of(folder) and (project := first_project(backend)):
        tell(f"This folder is no project. To see one: reclaw prompt {abbreviated(project)}")
