"""What the commands for procedures and for patterns share."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import click

from reclaw_tui.cli.invocation import Invocation

F = TypeVar("F", bound=Callable[..., Any])

namespace_option = click.option("--namespace", default="", metavar="NAME", help="One of Remnic's namespaces.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
memory_dir_option = click.option(
    "--memory-dir",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="A Remnic folder.",
)


def format_option(*formats: str) -> Callable[[F], F]:
    return click.option("--format", "form", type=click.Choice(formats), default="text", help="Default: text.")


def pointed_at(invocation: Invocation, memory_dir: Path | None) -> Invocation:
    return replace(invocation, memory_dir=memory_dir) if memory_dir else invocation
