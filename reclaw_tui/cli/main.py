"""The `reclaw` command. It loads only the subcommand that was asked for."""

import importlib
import io
import sys
from pathlib import Path

import click

from reclaw_tui import __version__
from reclaw_tui.cli.registry import COMMANDS, SECTIONS
from reclaw_tui.model.errors import ReclawError, UsageError

_FOLDER = click.Path(readable=False, path_type=Path)


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, _, attribute = COMMANDS[cmd_name][0].partition(":")
        command: click.Command = getattr(importlib.import_module(f"reclaw_tui.cli.{module}"), attribute)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f"There is no command {args[0]!r}. There are: {', '.join(COMMANDS)}.")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name, summary) for name, (_, summary) in commands.items()])


@click.group(
    "reclaw",
    cls=LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("--state-dir", type=_FOLDER, metavar="DIR", help="An OpenClaw home, such as ~/.openclaw.")
@click.option(
    "--store", type=click.Path(file_okay=False, path_type=Path), metavar="DIR", help="A TotalReClaw folder."
)
@click.option("--memory-dir", type=_FOLDER, metavar="DIR", help="A Remnic folder.")
@click.option("--omegaclaw", type=_FOLDER, metavar="DIR", help="An OmegaClaw folder, to read as well.")
@click.option("--read-only", is_flag=True, help="Look, and change nothing.")
@click.version_option(__version__, "--version", prog_name="reclaw", message="%(prog)s %(version)s")
@click.pass_context
def cli(
    ctx: click.Context,
    state_dir: Path | None,
    store: Path | None,
    memory_dir: Path | None,
    omegaclaw: Path | None,
    read_only: bool,
) -> None:
    """Review what your AI agents remember. With no command, opens the console."""
    from reclaw_tui.cli.invocation import Invocation

    ctx.obj = Invocation(state_dir, store, memory_dir, read_only, omegaclaw)
    ctx.call_on_close(ctx.obj.close)
    if ctx.invoked_subcommand is None:
        from reclaw_tui.cli.console import open_console

        open_console(ctx.obj)


def _crashed(_kind: object, error: BaseException, _frames: object) -> None:
    from reclaw_tui.cli.output import tell_of_crash

    tell_of_crash(error)


def main() -> None:
    sys.excepthook = _crashed
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        cli(prog_name="reclaw")
    except ReclawError as error:
        from reclaw_tui.cli.output import tell

        tell(f"reclaw: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
