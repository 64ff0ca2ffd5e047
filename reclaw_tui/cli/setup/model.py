"""The model command."""

import shutil
import sys
from pathlib import Path

import click

from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.output import json_option, print_json, say, tell, with_progress
from reclaw_tui.model.errors import ReclawError, Refused, UsageError
from reclaw_tui.recall.semantic import choice
from reclaw_tui.storage.disk import files
from reclaw_tui.text.phrases import abbreviated


@click.command()
@click.argument("action", type=click.Choice(("install", "status", "build", "remove")), default="install")
@click.option(
    "--from",
    "folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Install the model in this folder, and download nothing.",
)
@click.option("--afresh", is_flag=True, help="With build: make every vector again.")
@json_option
@pass_invocation
def model(invocation: Invocation, action: str, folder: Path | None, afresh: bool, as_json: bool) -> None:
    """Set up search by meaning. By default, installs the model (23 MB) and builds the vectors.

    `build` makes the vectors that are missing, and can be stopped and resumed. `remove` deletes the
    installed model and this store's vectors.
    """
    if folder and action != "install":
        raise UsageError("--from goes only with install.")
    if afresh and action != "build":
        raise UsageError("--afresh goes only with build.")
    if action == "install":
        _install(invocation, folder)
    elif action == "remove":
        _remove(invocation)
    meaning = invocation.recaller.answers.meaning
    if action == "build" or (action == "install" and meaning.is_on):
        if afresh:
            invocation.recaller.index.drop_vectors()
        with_progress(meaning.build())
    _report(invocation, as_json)


def _require_writable(invocation: Invocation) -> None:
    if invocation.read_only:
        raise Refused("With --read-only, the model is left as it is.")


def _install(invocation: Invocation, folder: Path | None) -> None:
    if not choice.has_extra():
        raise ReclawError(choice.INSTALL)
    from reclaw_tui.recall.semantic import installing

    configured = choice.is_configured(invocation.settings)
    if folder:
        _require_writable(invocation)
        installing.copy_from(folder)
        if configured:
            tell("It is installed, but not used while semantic.endpoint or semantic.model_dir is set.")
    elif not configured and not choice.model_in(choice.own_folder()):
        _require_writable(invocation)
        size = sum(download.size for download in installing.DOWNLOADS)
        with click.progressbar(length=size, label=f"Downloading {installing.MODEL}", file=sys.stderr) as bar:
            for piece in installing.download():
                bar.update(piece)


def _remove(invocation: Invocation) -> None:
    _require_writable(invocation)
    try:
        shutil.rmtree(choice.own_folder())
    except FileNotFoundError:
        tell("No model was installed.")
    except OSError as error:
        raise ReclawError(f"Cannot remove {choice.own_folder()}: {files.cause_of(error)}.") from None
    invocation.recaller.index.drop_vectors()


def _report(invocation: Invocation, as_json: bool) -> None:
    meaning, total = invocation.recaller.answers.meaning, invocation.recaller.index.texts.size()
    chosen, name, embedded = meaning.choice, None, 0
    problem = chosen if isinstance(chosen, str) else None
    if not isinstance(chosen, str):
        name = abbreviated(chosen.network) if isinstance(chosen, choice.Folder) else chosen.name
        try:
            embedded = total - meaning.missing()
        except ReclawError as error:
            problem = str(error)
    if as_json:
        print_json(
            {"on": not problem, "model": name, "embedded": embedded, "total": total, "problem": problem}
        )
    elif problem:
        say(problem)
    else:
        say(f"Search by meaning is on, with {name}.")
        rest = " `reclaw model build` or the console makes the rest." if embedded < total else ""
        say(f"{embedded:,} of {total:,} records and summaries have vectors.{rest}")
