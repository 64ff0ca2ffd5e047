"""The `flock` by which an agent's program keeps other writers out of its files."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from reclaw_tui.model.errors import Refused
from reclaw_tui.storage.disk import files

_PATIENCE = 2.0


@contextmanager
def holding(path: Path, busy: str) -> Iterator[None]:
    """Raises OSError, or Refused with `busy`. The file is never replaced or removed."""
    if not os.path.lexists(path):
        with suppress(FileExistsError):
            files.create(path)
    descriptor, deadline = (
        os.open(path, os.O_RDWR | os.O_NOFOLLOW | os.O_NONBLOCK),
        time.monotonic() + _PATIENCE,
    )
    try:
        while not _take(descriptor):
            if time.monotonic() > deadline:
                raise Refused(busy)
            time.sleep(0.01)
        yield
    finally:
        os.close(descriptor)


def _take(descriptor: int) -> bool:
    with suppress(BlockingIOError):
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False
