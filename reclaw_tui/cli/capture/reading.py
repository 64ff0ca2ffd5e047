"""What the commands of this package are given to read, and whether they may write."""

import io
import os
import select
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from reclaw_tui.cli.invocation import Invocation
from reclaw_tui.cli.output import tell
from reclaw_tui.model import limits
from reclaw_tui.model.errors import ReadOnly, Unreadable
from reclaw_tui.storage.disk.files import cause_of
from reclaw_tui.storage.disk.streams import read_at_most

STDIN = "-"
_WAIT_FOR_A_WRITER = 2.0


def read_input(name: str, largest: int = limits.LARGEST_NOTE) -> bytes:
    """A file, a pipe, or standard input. Raises Unreadable with the cause."""
    try:
        if name != STDIN:
            with _opened(Path(name).expanduser(), largest) as file:
                return read_at_most(file, largest)
        if sys.stdin.isatty():
            tell("Reading from the terminal; end with ctrl+d.")
        return read_at_most(sys.stdin.buffer, largest)
    except OSError as error:
        raise Unreadable(cause_of(error)) from None


@contextmanager
def _opened(path: Path, largest: int) -> Iterator[io.BufferedReader]:
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
        status = os.fstat(file.fileno())
        if status.st_size > largest:
            raise Unreadable(f"it is {limits.too_large(largest)}")
        is_device = stat.S_ISCHR(status.st_mode) or stat.S_ISBLK(status.st_mode)
        if is_device and not file.isatty() and not os.path.samestat(status, Path(os.devnull).stat()):
            raise Unreadable("it is a device, not a file")
        silent = stat.S_ISFIFO(status.st_mode) and not select.select([file], [], [], _WAIT_FOR_A_WRITER)[0]
        os.set_blocking(file.fileno(), True)
        # With a writer, however slow, this waits.
        if silent and not file.peek(1):
            raise Unreadable("it is a pipe that nothing writes to")
        yield file


def require_writable(invocation: Invocation) -> None:
    if invocation.read_only:
        raise ReadOnly
