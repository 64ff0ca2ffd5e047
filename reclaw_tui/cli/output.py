"""Printing. Results go to stdout, messages and progress to stderr, and neither carries a control code."""

import json
import os
import sys
import time
from collections.abc import Iterable, Sequence

import click

from reclaw_tui.model.items import Progress
from reclaw_tui.text.safe import one_line, visible

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_PROGRESS_SECONDS = 0.2


def say(text: str = "") -> None:
    click.echo(visible(text))


def tell(text: str) -> None:
    click.echo(one_line(text), err=True)


def tell_of_crash(error: BaseException) -> None:
    """The frames and the type, without the message: that may quote stored text."""
    import traceback

    click.echo("".join(traceback.format_tb(error.__traceback__)), err=True)
    cause = f" ({os.strerror(error.errno).lower()})" if isinstance(error, OSError) and error.errno else ""
    tell(f"reclaw crashed with {type(error).__name__}{cause}. Every decision so far is saved.")


def print_json(value: object, compact: bool = False) -> None:
    """All in ASCII, so that stored text is inert even when this lands on a terminal."""
    click.echo(json.dumps(value, indent=None if compact else 2).replace("\x7f", "\\u007f"))


def print_table(rows: Iterable[Sequence[str]]) -> None:
    """Columns as wide as their longest cell. The last one is not padded."""
    cells = [[one_line(text) for text in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = (
        "  ".join(text.ljust(width) for text, width in zip(row, widths, strict=True) if width)
        for row in cells
    )
    if cells:
        click.echo("\n".join(line.rstrip() for line in lines))


def with_progress(steps: Iterable[Progress]) -> None:
    """Run a job to its end. If it is slow and someone is watching, say how far it is."""
    watched, due, shown = sys.stderr.isatty(), time.monotonic() + _PROGRESS_SECONDS * 2, False
    try:
        for progress in steps:
            if watched and progress.total and time.monotonic() > due:
                line = f"{progress.what.capitalize()} {progress.done:,} of {progress.total:,}"
                click.echo(f"\r\x1b[K{one_line(line)}", err=True, nl=False)
                due, shown = time.monotonic() + _PROGRESS_SECONDS, True
    finally:
        if shown:
            click.echo("\r\x1b[K", err=True, nl=False)
