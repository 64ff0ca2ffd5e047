"""Changing a file that another program appends to without a lock, and losing none of its lines."""

import errno
import fcntl
import os
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage import files

_PATIENCE = 1.0
# For a writer that had found the file by its name, and had not yet opened it or written.
_GRACE = 0.02

Edit = Callable[[bytes | None], bytes | None]


def update(path: Path, temporary: Path, edit: Edit, mode: int | None = None) -> None:
    """Make the file what `edit` makes of its content; None is no file. Raises OSError or Unreadable."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        seen = files.read(path)
        wanted = edit(seen)
        if wanted == seen:
            return
        if wanted is not None and wanted.startswith(seen or b""):
            _append(path, wanted[len(seen or b"") :], mode)
            return
        if _replace(path, temporary, seen or b"", wanted):
            return
        if time.monotonic() > deadline:
            raise Unreadable("another program is writing to it; try again")
        time.sleep(0.002)


def _append(path: Path, content: bytes, mode: int | None = None) -> None:
    files.append(path, content, mode)
    files.sync_file(path)
    files.sync_folder(path.parent)


def _replace(path: Path, temporary: Path, seen: bytes, wanted: bytes | None) -> bool:
    """False if it must be tried again. What reaches the old file after it was read is carried over."""
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb", buffering=0) as old:
        status = os.fstat(old.fileno())
        if wanted is not None:
            files.stage(temporary, path, wanted)
        if not (_unused(old) and old.read().startswith(seen) and os.path.samestat(status, path.lstat())):
            return False
        if wanted is None:
            path.unlink()
        else:
            temporary.replace(path)
        time.sleep(_GRACE)
        _unused(old)
        old.seek(0)
        if late := _added(seen, old.read()):
            _append(path, late, status.st_mode)
    files.sync_folder(path.parent)
    return True


def _added(seen: bytes, content: bytes) -> bytes:
    if content.startswith(seen):
        return content[len(seen) :]
    known = set(seen.splitlines())
    return b"".join(line + b"\n" for line in content.splitlines() if line not in known)


def _unused(file: BinaryIO) -> bool:
    """Wait until no one has the file open for writing. True too where the system cannot tell."""
    if sys.platform != "linux":
        return True
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        try:
            # A read lease is refused while there is a writer. Its usual signal would end this process.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
            return True
        except OSError as error:
            if error.errno != errno.EAGAIN:
                return True
        time.sleep(0.001)
    return False
