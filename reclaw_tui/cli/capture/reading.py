"""What the commands of this package are given to read, and whether they may write."""

import sys
from pathlib import Path

from reclaw_tui.cli.invocation import Invocation
from reclaw_tui.cli.output import tell
from reclaw_tui.model.errors import StoreError, Unreadable
from reclaw_tui.stores.files import cause_of

STDIN = "-"


def read_input(name: str, most: int = -1) -> bytes:
    """A file, a pipe, or standard input. Raises Unreadable with the cause."""
    try:
        if name != STDIN:
            with Path(name).expanduser().open("rb") as file:
                return file.read(most)
        if sys.stdin is None:
            return b""
        if sys.stdin.isatty():
            tell("Reading from the terminal; end with ctrl+d.")
        return sys.stdin.buffer.read(most)
    except OSError as error:
        raise Unreadable(cause_of(error)) from None


def require_writable(invocation: Invocation) -> None:
    if invocation.read_only:
        raise StoreError("Nothing can be changed with --read-only.")
