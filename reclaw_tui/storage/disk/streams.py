"""Input that is not read in one piece: long logs, pipes and what is compressed."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from reclaw_tui.model import limits
from reclaw_tui.model.errors import Unreadable


def open_regular(path: Path) -> IO[bytes]:
    """A plain open would wait for ever on a named pipe. Raises OSError."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(0, f"{path.name} is not a regular file", str(path))
    return os.fdopen(descriptor, "rb")


def read_at_most(stream: IO[bytes], largest: int) -> bytes:
    """Raises Unreadable as soon as there is more."""
    pieces, size = [], 0
    while piece := stream.read(min(limits.MIB, largest + 1 - size)):
        pieces.append(piece)
        if (size := size + len(piece)) > largest:
            raise Unreadable(f"it is {limits.too_large(largest)}")
    return b"".join(pieces)


def bounded_lines(stream: IO[bytes], largest: int) -> Iterator[bytes | None]:
    """Each line with its end, or None for a longer one, which is never held in memory."""
    while line := stream.readline(largest + 1):
        if len(line) <= largest or line.endswith(b"\n"):
            yield line
            continue
        yield None
        while line and not line.endswith(b"\n"):
            line = stream.readline(limits.MIB)


def require_plausible(unpacked: int, packed: int) -> None:
    if unpacked > max(limits.LARGEST_FILE, packed * limits.MOST_UNPACKING):
        raise Unreadable(f"it unpacks to more than the limit of {limits.MOST_UNPACKING} times its size")
