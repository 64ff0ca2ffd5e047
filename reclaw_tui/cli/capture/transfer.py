"""`reclaw import` and `reclaw export`. Each source or target is a subcommand; a file needs no name for it."""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path

import click

from reclaw_tui.cli.capture.reading import STDIN, read_input, require_writable
from reclaw_tui.cli.invocation import Invocation, pass_invocation
from reclaw_tui.cli.memories.backboard_transfer import export_backboard, import_backboard
from reclaw_tui.cli.memories.omegaclaw_import import import_omegaclaw
from reclaw_tui.cli.output import json_option, print_json, say, tell, with_progress
from reclaw_tui.model import limits
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.review.backend import Backend
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.disk.json_lines import dump_line, lines_of
from reclaw_tui.storage.export_file import write_export
from reclaw_tui.storage.totalreclaw.transfer import TYPES, export_entries
from reclaw_tui.text.phrases import counted, listed
from reclaw_tui.text.safe import well_formed
from reclaw_tui.workflows.backup import FILE, FileImport, expecting, exported_files, files_among
from reclaw_tui.workflows.lessons_import import import_lessons
from reclaw_tui.workflows.transfer import Loading

_WAITS = "What it lacks waits in Changes, where reverting takes it in."
_TYPES = (*TYPES, FILE)
_NOUNS = {"archived": "archived row", "pair": "settled pair"}


class FileByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        word = next((word for word in args if not word.startswith("-")), "")
        if word in self.commands:
            args = [word, *args[: args.index(word)], *args[args.index(word) + 1 :]]
        elif word or not set(args) & set(ctx.help_option_names):
            args = ["file", *args]
        return super().parse_args(ctx, args)


@click.group("import", cls=FileByDefault, subcommand_metavar="FILE | SOURCE")
def import_() -> None:
    """Load a FILE that `reclaw export` wrote, or one of the sources below. Nothing is overwritten."""


@import_.command("file")
@click.argument("name", metavar="FILE")
@json_option
@pass_invocation
def import_file(invocation: Invocation, name: str, as_json: bool) -> None:
    """Load an export, as one undo step. FILE may be - for standard input.

    An agent's file that is missing is made, under this user's home. What is flagged in it waits in Changes.
    """
    require_writable(invocation)
    source = "stdin" if name == STDIN else name
    try:
        lines = lines_of(read_input(name, limits.LARGEST_IMPORT))
    except Unreadable as error:
        others = listed([other for other in import_.commands if other != "file"], "or")
        hint = f" A source is a file, or {others}." if name.isalpha() else ""
        raise Refused(f"Cannot import {source}: {error}.{hint}") from None
    files = files_among(lines)
    backend = _importing_backend(invocation, expecting(invocation.places, files.values()))
    loading = Loading(backend, well_formed(Path(source).name))
    of_files = FileImport(backend, loading.name, files)
    with_progress(of_files.prepare())
    with_progress(loading.load_export([line for line in lines if line.number not in files], of_files.plans))
    loading.added[FILE] = of_files.created * (FILE in loading.done)
    loading.present += of_files.present
    loading.differing |= of_files.differing
    loading.bad |= of_files.bad
    _report(loading, source, as_json, of_files.dangerous)


@import_.command()
@json_option
@pass_invocation
def lessons(invocation: Invocation, as_json: bool) -> None:
    """Load the plugin's old lessons.jsonl, each lesson only ever once."""
    require_writable(invocation)
    path = invocation.places.lessons.path
    loading = Loading(_importing_backend(invocation, invocation.places), well_formed(path.name))
    with_progress(import_lessons(loading))
    _report(loading, str(path), as_json)


def _importing_backend(invocation: Invocation, places: Places) -> Backend:
    """It reads no queue, and keeps the index that the import builds even where the store is new."""
    backend = Backend(places, invocation.settings, cache_folder=places.cache)
    click.get_current_context().call_on_close(backend.close)
    for notice in backend.recover():
        tell(notice)
    return backend


def _report(loading: Loading, source: str, as_json: bool, dangerous: Mapping[int, int] | None = None) -> None:
    """`dangerous` has each of the agents' files that differs."""
    if as_json:
        print_json(
            {
                "source": source,
                "entry": loading.entry,
                "added": {kind: loading.added[kind] for kind in _TYPES},
                "present": loading.present,
                "ignored": loading.ignored,
                "differing": [{"line": line, "id": name} for line, name in loading.differing.items()],
                "failed": [
                    *({"line": line, "error": cause} for line, cause in loading.bad.items()),
                    *({"line": None, "error": error} for error in loading.errors),
                ],
            }
        )
    else:
        present = f" It had {loading.present:,} already." if loading.present else ""
        differing = f" {counted(len(dangerous), 'file')} differed." if dangerous else ""
        say(f"Imported {_amounts(loading.added)} from {source}.{present}{differing}")
    for line, name in loading.differing.items():
        said = f"the store has a different {name}, and keeps it."
        if dangerous and line in dangerous:
            left = f" Left out as dangerous: {counted(dangerous[line], 'entry')}." * bool(dangerous[line])
            said = f"{name} differs, and stays. {_WAITS}{left}"
        tell(f"{source}, line {line}: {said}")
    for line, cause in loading.bad.items():
        tell(f"reclaw: {source}, line {line}: {cause}.")
    for error in loading.errors:
        tell(f"reclaw: {source}, {error}")
    if loading.bad or loading.errors:
        raise click.exceptions.Exit(1)


def _amounts(counts: Counter[str]) -> str:
    return listed(
        [counted(counts[kind], _NOUNS.get(kind, kind)) for kind in _TYPES if counts[kind]] or ["nothing"]
    )


@click.group(cls=FileByDefault, subcommand_metavar="[FILE]")
def export() -> None:
    """Write all memory as JSON Lines, to FILE or standard output: agents' files, records and drafts."""


@export.command("file")
@click.argument("name", metavar="[FILE]", default=STDIN)
@click.option("--force", is_flag=True, help="Replace a FILE that is not an earlier export.")
@json_option
@pass_invocation
def export_file(invocation: Invocation, name: str, force: bool, as_json: bool) -> None:
    """Write an export that only its owner can read."""
    backend = invocation.unopened_backend()
    for notice in backend.recover():
        tell(notice)
    counts: Counter[str] = Counter()
    failed: dict[str, Unreadable] = {}

    def lines() -> Iterator[bytes]:
        fail = failed.__setitem__
        for entry in chain(export_entries(backend.stores, fail), exported_files(backend, fail)):
            counts[entry["type"]] += 1
            yield dump_line(entry)

    if name == STDIN:
        sys.stdout.buffer.writelines(lines())
        sys.stdout.buffer.flush()
    else:
        write_export(Path(name).expanduser(), lines(), force=force)
        if as_json:
            left_out = [{"path": path, "error": str(error)} for path, error in failed.items()]
            print_json(
                {"path": name, "exported": {kind: counts[kind] for kind in _TYPES}, "failed": left_out}
            )
        else:
            say(f"Exported {_amounts(counts)} to {name}.")
    for path, error in failed.items():
        tell(f"reclaw: {path} is left out: {error}.")
    if failed:
        raise click.exceptions.Exit(1)


import_.add_command(import_omegaclaw)
import_.add_command(import_backboard)
export.add_command(export_backboard)
