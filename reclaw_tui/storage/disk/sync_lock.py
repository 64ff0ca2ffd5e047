"""Keeping two syncs of one host apart."""

import fcntl
import os
from pathlib import Path

from reclaw_tui.model.errors import StoreError
from reclaw_tui.storage.disk import files


class SyncLock:
    """On the folder of the agents: it leaves no file, and ends with the process however that dies."""

    def __init__(self, state_dir: Path) -> None:
        folder = state_dir / "agents"
        try:
            self._descriptor = os.open(folder if folder.is_dir() else state_dir, os.O_RDONLY)
        except OSError as error:
            raise StoreError(f"Cannot read {state_dir}: {files.cause_of(error)}.") from None

    def take(self) -> bool:
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except OSError:
            # This file system has no locks. The drafts' fixed ids still keep most repeats out.
            return True
        return True

    def close(self) -> None:
        os.close(self._descriptor)
