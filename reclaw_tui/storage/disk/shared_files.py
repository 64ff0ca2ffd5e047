"""Changing a file that another program appends to without a lock, and losing none of its lines."""

import errno
import fcntl
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.access import Access

_PATIENCE = 1.0
# For a writer that had found the file by its name, and had not yet opened it or written.
_GRACE = 0.02
_MOST_OPEN = 100

Edit = Callable[[bytes | None], bytes | None]


class Updates:
    """Several files share one wait for late writers, and one for the disk. Raises OSError or Unreadable."""

    def __init__(self) -> None:
        # Each file that was replaced: its path, what was read of it, and who could read it.
        self._replaced: dict[BinaryIO, tuple[Path, bytes, Access | None]] = {}
        self._folders: set[Path] = set()

    def __enter__(self) -> "Updates":
        return self

    def __exit__(self, *failure: object) -> None:
        self._carry_over()
        for folder in self._folders:
            files.sync_folder(folder)

    def update(self, path: Path, temporary: Path, edit: Edit, access: Access | None, appends: bool) -> None:
        """Make the file what `edit` makes of its content; None is no file. `access` is for a new one."""
        deadline = time.monotonic() + _PATIENCE
        while (wanted := edit(seen := files.read(path))) != seen:
            if seen is None and wanted is not None:
                is_done = _create(path, temporary, wanted, access)
            elif appends and seen and wanted and wanted.startswith(seen):
                _append(path, wanted[len(seen) :])
                is_done = True
            else:
                is_done = self._replace(path, temporary, seen or b"", wanted)
            if is_done:
                self._folders.add(path.parent)
                return
            if time.monotonic() > deadline:
                raise Unreadable("another program is writing to it; try again")
            time.sleep(0.002)

    def _replace(self, path: Path, temporary: Path, seen: bytes, wanted: bytes | None) -> bool:
        """False if it must be tried again."""
        if len(self._replaced) == _MOST_OPEN:
            self._carry_over()
        with ExitStack() as held:
            descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
            old, access = held.enter_context(os.fdopen(descriptor, "rb", buffering=0)), Access.of(path)
            status = os.fstat(descriptor)
            if wanted is not None:
                files.stage(temporary, path, wanted)
            elif status.st_nlink > 1:
                raise Unreadable("it has other hard links, which removing it would cut")
            is_unused, found = _unused(old), old.read()
            if not (is_unused and found.startswith(seen) and os.path.samestat(status, path.lstat())):
                return False
            if wanted is None:
                path.unlink()
            else:
                files.put(temporary, path)
            if not os.fstat(descriptor).st_nlink:
                self._replaced[old] = path, seen, access
                held.pop_all()
            elif late := found[len(seen) :]:
                _append(path, late)
        return True

    def _carry_over(self) -> None:
        """What has reached an old file since it was read goes to the new one."""
        replaced, self._replaced = self._replaced, {}
        time.sleep(_GRACE if replaced else 0)
        with ExitStack() as held:
            for old in replaced:
                held.enter_context(old)
            for old, (path, seen, access) in replaced.items():
                _unused(old)
                old.seek(0)
                if late := _added(seen, old.read()):
                    _append(path, late, access)


def _create(path: Path, temporary: Path, content: bytes, access: Access | None) -> bool:
    """It appears whole. False if another program has made it first."""
    files.make_folder(path.parent)
    files.stage(temporary, path, content, access)
    try:
        os.link(temporary, path)
    except FileExistsError:
        return False
    except OSError:
        # Some file systems have no links.
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
    return True


def _append(path: Path, content: bytes, access: Access | None = None) -> None:
    files.append(path, content, access)
    files.sync_file(path)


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
