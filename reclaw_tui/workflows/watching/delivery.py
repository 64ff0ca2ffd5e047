"""Giving messages to `watch.command`, without waiting for it."""

import fcntl
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.storage.disk import files
from reclaw_tui.workflows.watching.notices import Notices

_PATIENCE, _GLANCE = 30, 0.1
# More messages than this go as one, so that a first look does not ring a phone for minutes.
_ONE_BY_ONE = 10


class Undelivered(ReclawError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"watch.command did not deliver a message, as {cause}. It will be tried again.")


def sending(command: Sequence[str], message: str) -> Iterator[None]:
    """It pauses while the program runs. Raises Undelivered."""
    try:
        with tempfile.TemporaryFile() as given:
            given.write(message.encode())
            given.seek(0)
            process = subprocess.Popen(
                command, stdin=given, stdout=subprocess.DEVNULL, start_new_session=True
            )
    except (OSError, ValueError) as error:
        cause = files.cause_of(error) if isinstance(error, OSError) else error
        raise Undelivered(f"it cannot be run: {cause}") from None
    deadline = time.monotonic() + _PATIENCE
    try:
        while time.monotonic() < deadline:
            with suppress(subprocess.TimeoutExpired):
                if process.wait(_GLANCE):
                    raise Undelivered(f"it ended with the status {process.returncode}")
                return
            yield
        raise Undelivered(f"it did not end in {_PATIENCE} seconds")
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def delivering(notices: Notices, command: Sequence[str], lock: Path) -> Iterator[None]:
    """All that is undelivered. One watcher does so at a time, so that no message goes twice."""
    if not (command and notices.undelivered()):
        return
    with suppress(FileExistsError):
        files.create(lock)
    with lock.open() as held:
        while True:
            with suppress(BlockingIOError):
                fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            time.sleep(_GLANCE)
            yield
        while waiting := notices.undelivered():
            batch = waiting if len(waiting) > _ONE_BY_ONE else waiting[:1]
            yield from sending(command, "".join(f"{message}\n" for _, message in batch))
            notices.delivered(key for key, _ in batch)
