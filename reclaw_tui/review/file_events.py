"""Being told by the system which files have changed, on a thread of its own."""

import logging
import threading
from collections.abc import Callable, Set
from contextlib import suppress
from pathlib import Path

# Memory, the settings that say where it is, and folders. A project has much else that changes all the time.
_OF_INTEREST = ("", ".md", ".txt", ".json", ".toml", ".yaml")
_STEP_MS, _LONGEST_BATCH_MS = 100, 500


class FileEvents:
    """They only make things quicker. Where the system gives none, polling goes on."""

    def __init__(self, is_recursive: bool = False, wake: Callable[[], None] = lambda: None) -> None:
        self._is_recursive, self._wake = is_recursive, wake
        self._folders: Set[Path] = set()
        self._changed: set[Path] = set()
        self._lock, self._stop = threading.Lock(), threading.Event()
        self._thread: threading.Thread | None = None

    def watch(self, folders: Set[Path]) -> None:
        """Instead of the former. A new one counts as changed, since it may have before we began."""
        if folders != self._folders:
            self.stop()
            new, self._folders, self._stop = folders - self._folders, folders, threading.Event()
            self._thread = threading.Thread(
                target=self._run, args=(new, self._stop), name="events", daemon=True
            )
            self._thread.start()

    def take(self) -> set[Path]:
        with self._lock:
            changed, self._changed = self._changed, set()
        return changed

    def stop(self, wait: bool = True) -> None:
        self._stop.set()
        if wait and self._thread:
            self._thread.join()

    def _run(self, new: Set[Path], stop: threading.Event) -> None:
        import watchfiles

        logging.getLogger("watchfiles").disabled = True
        with suppress(OSError, RuntimeError):
            for changes in (
                watchfiles.watch(
                    *self._folders,
                    watch_filter=lambda _, path: Path(path).suffix in _OF_INTEREST,
                    debounce=_LONGEST_BATCH_MS,
                    step=_STEP_MS,
                    stop_event=stop,
                    rust_timeout=_LONGEST_BATCH_MS,
                    yield_on_timeout=True,
                    recursive=self._is_recursive,
                    ignore_permission_denied=True,
                )
                if self._folders
                else ()
            ):
                if changes or new:
                    with self._lock:
                        self._changed.update(new, (Path(path) for _, path in changes))
                    new = set()
                    self._wake()
