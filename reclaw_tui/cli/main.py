"""The `reclaw` command. It loads only the subcommand that was asked for."""

import gc
import importlib
import sys
from pathlib import Path

import click

from reclaw_tui import __version__
from reclaw_tui.cli.groups import Commands
from reclaw_tui.cli.registry import COMMANDS, EVERYDAY, SECTIONS
from reclaw_tui.cli.streams import OutputLost, prepare_streams
from reclaw_tui.model.errors import ReclawError, UsageError
from reclaw_tui.storage.stopping import defer_stops

_FOLDER = click.Path(readable=False, path_type=Path)
# As a shell reports a program that SIGPIPE ended.
_PIPE_CLOSED = 141


class LazyGroup(Commands):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, _, attribute = COMMANDS[cmd_name][0].partition(":")
        command: click.Command = getattr(importlib.import_module(f"reclaw_tui.cli.{module}"), attribute)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Everyday commands"):
            formatter.write_dl([(name, COMMANDS[name][1]) for name in EVERYDAY])
        with formatter.section("Other commands, each with its own --help"):
            others = ((title, [n for n in names if n not in EVERYDAY]) for title, names in SECTIONS.items())
            formatter.write_dl([(title, ", ".join(names)) for title, names in others])

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_commands(ctx, formatter)
        click.Command.format_options(self, ctx, formatter)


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
@click.option(
    "--workspace",
    "workspaces",
    type=_FOLDER,
    multiple=True,
    metavar="DIR",
    help="A folder of Markdown memory. It may be repeated.",
)
@click.option("--omegaclaw", type=_FOLDER, metavar="DIR", help="An OmegaClaw folder, to read as well.")
@click.option("--read-only", is_flag=True, help="Look, and change nothing.")
@click.version_option(__version__, "--version", prog_name="reclaw", message="%(prog)s %(version)s")
@click.pass_context
def cli(
    ctx: click.Context,
    state_dir: Path | None,
    store: Path | None,
    memory_dir: Path | None,
    workspaces: tuple[Path, ...],
    omegaclaw: Path | None,
    read_only: bool,
) -> None:
    """Review what your AI agents remember. With no command, opens the console."""
    from reclaw_tui.cli.invocation import Invocation

    ctx.obj = Invocation(state_dir, store, memory_dir, read_only, omegaclaw, workspaces)
    ctx.call_on_close(ctx.obj.close)
    if ctx.invoked_subcommand is None:
        from reclaw_tui.cli.console import open_console

        open_console(ctx.obj)


def _crashed(_kind: object, error: BaseException, _frames: object) -> None:
    if not isinstance(error, KeyboardInterrupt):
        from reclaw_tui.cli.output import tell_of_crash

        tell_of_crash(error)


def _failed(message: str, code: int = 1) -> int:
    from reclaw_tui.cli.output import tell

    tell(f"reclaw: {message}")
    return code


def _exit_code() -> int:
    try:
        return int(cli(prog_name="reclaw", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort as error:
        if isinstance(error.__context__, KeyboardInterrupt):
            # Python then ends by the signal itself, which is what stops a shell's loop.
            raise KeyboardInterrupt from None
        return _failed("The input ended before an answer.")
    except OutputLost as error:
        if isinstance(error.cause, BrokenPipeError):
            return _PIPE_CLOSED
        return _failed(f"Cannot write the output: {str(error.cause.strerror).lower()}.")
    except ReclawError as error:
        return _failed(str(error), 2 if isinstance(error, UsageError) else 1)


def main() -> None:
    sys.excepthook = _crashed
    # Reading makes many small objects and few cycles, so collecting often would find nothing.
    gc.set_threshold(50_000)
    prepare_streams()
    defer_stops()
    sys.exit(_exit_code())
