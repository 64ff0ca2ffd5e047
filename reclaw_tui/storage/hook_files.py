"""What the hooks keep for themselves: their log, a lock and a few marks. Deleting it loses no memory."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import platformdirs

from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage.discovery.places import APP
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.folder import version_of
from reclaw_tui.text.phrases import counted
from reclaw_tui.text.safe import one_line

_LARGEST_LOG = 128 * 1024
_LONGEST_CAUSE = 400
LATE = "Not done within"


def log_path() -> Path:
    return platformdirs.user_log_path(APP) / "hooks.log"


def log_failure(hook: str, cause: str) -> None:
    """It never fails. A full log replaces the one before it."""
    with suppress(OSError, RuntimeError):
        path = log_path()
        with suppress(FileNotFoundError):
            if path.stat().st_size > _LARGEST_LOG:
                path.replace(path.with_suffix(".log.1"))
        line = f"{iso(now())} {hook}: {one_line(cause)[:_LONGEST_CAUSE]}\n"
        files.append(path, line.encode(errors="replace"))


def warnings_of_hooks() -> Iterator[str]:
    """For `doctor`, of the last day."""
    lines, since = [], iso(now() - 86400)
    with suppress(Unreadable):
        lines = [
            one
            for one in (files.read(log_path()) or b"").decode(errors="replace").splitlines()
            if one >= since
        ]
    if late := [line for line in lines if LATE in line]:
        yield (
            f"{counted(len(late), 'hook')} ran out of time in the last day, and gave the agent nothing. "
            f"On a busy host, raise totalreclaw.hookTimeoutMs. Last: {late[-1]}"
        )
    if failed := [line for line in lines if LATE not in line]:
        yield f"{counted(len(failed), 'hook')} failed in the last day; see {log_path()}. Last: {failed[-1]}"


class Indexer:
    """The right to bring a cache up to date, which one hook has at a time."""

    def __init__(self, folder: Path) -> None:
        self._descriptor = os.open(folder, os.O_RDONLY)

    def take(self) -> bool:
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            # Any other error means that this file system has no locks.
            return not isinstance(error, BlockingIOError)
        return True

    def close(self) -> None:
        os.close(self._descriptor)


class AutomatedTurn:
    """Whether a session's agent is now answering a heartbeat or the like. Each message is a new process."""

    def __init__(self, cache: Path, session_key: str) -> None:
        self._path = cache / "automated" / version_of(session_key.encode())

    def __bool__(self) -> bool:
        return os.path.lexists(self._path)

    def set(self, automated: bool) -> None:
        # A cache that cannot be written must not cost a message.
        with suppress(OSError):
            if automated:
                files.create(self._path)
            else:
                self._path.unlink()
