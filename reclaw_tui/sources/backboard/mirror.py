"""A copy of the assistant's memories, so that nothing that is shown waits on the network."""

import threading
import time
from collections.abc import Callable, Mapping

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.sources.backboard.client import RemoteMemory

FRESH_SECONDS = 60.0


class Mirror:
    """It is never written to disk. `memories` is replaced, never altered, so any thread may read it."""

    def __init__(self, fetch: Callable[[], dict[str, RemoteMemory]]) -> None:
        self.memories: Mapping[str, RemoteMemory] = {}
        # Why the last reading failed.
        self.problem = ""
        # Set once the first reading has ended, well or badly.
        self.tried = threading.Event()
        self._fetch = fetch
        self._lock = threading.Lock()
        self._read_at: float | None = None
        self._reading = False
        # Our own writes since the current reading began, which it may have missed.
        self._written: dict[str, RemoteMemory | None] = {}

    def renew(self) -> None:
        """Begin a reading on another thread, if one is due."""
        with self._lock:
            if self._reading or (self._read_at and time.monotonic() - self._read_at < FRESH_SECONDS):
                return
            self._reading, self._written = True, {}
        threading.Thread(target=self._read, name="backboard", daemon=True).start()

    def note(self, name: str, memory: RemoteMemory | None) -> None:
        """What one memory is now known to be."""
        with self._lock:
            self._written[name] = memory
            self.memories = _overlaid(self.memories, {name: memory})

    def _read(self) -> None:
        problem = "Reading Backboard failed unexpectedly."
        try:
            fetched = self._fetch()
            with self._lock:
                if (memories := _overlaid(fetched, self._written)) != self.memories:
                    self.memories = memories
            problem = ""
        except ReclawError as error:
            problem = str(error)
        finally:
            self.problem, self._read_at, self._reading = problem, time.monotonic(), False
            self.tried.set()


def _overlaid(
    memories: Mapping[str, RemoteMemory], written: Mapping[str, RemoteMemory | None]
) -> dict[str, RemoteMemory]:
    return {name: memory for name, memory in {**memories, **written}.items() if memory}
