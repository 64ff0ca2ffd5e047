"""Keeping a backend in step with the running agent, on a background thread."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.model.items import Progress
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.embedding_worker import EmbeddingWorker
from reclaw_tui.review.file_events import FileEvents
from reclaw_tui.review.source import Source

_TICK_MS = 500
_GIVING_WAY_SECONDS = 0.1
# More items than this are read with progress.
_LONG_JOB = 500
# How long the first rows may be held back, with and without a cache to show.
_WARM_SECONDS, _COLD_SECONDS = 0.03, 0.8


class StoreWatcher:
    """Files are watched, so an idle console reads nothing. The database is asked at every tick."""

    def __init__(self, backend: Backend, report: Callable[[], None]) -> None:
        """`report` is called, on our thread, whenever there is something new to show."""
        self._backend = backend
        self._report = report
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="follower", daemon=True)
        self._shown: object = None
        self._must_give_way = False
        # Until the stores have been read through once.
        self.loading = True
        self._reading: Progress | None = None
        self.watched_sources: list[Source] = []
        self.problem = ""
        self._crash: Exception | None = None
        self._embedder = EmbeddingWorker(backend, report)
        self._documents, self._watched_at = FileEvents(), -1

    @property
    def progress(self) -> Progress | None:
        return self._reading or self._embedder.progress

    @property
    def crash(self) -> Exception | None:
        return self._crash or self._embedder.crash

    def head_start(self) -> None:
        """Read for a moment on the caller's thread, so that a small store is whole on the first frame.

        A large one could not be, so its first rows are shown as soon as there are any. The moment is
        counted in our own work, since a busy machine does not make a store large.
        """
        seconds = _WARM_SECONDS if self._has_rows() or self._backend.queues.is_cached else _COLD_SECONDS
        work_ends, patience_ends = time.thread_time() + seconds, time.monotonic() + 4 * seconds
        self.loading = any(
            time.thread_time() > work_ends
            or time.monotonic() > patience_ends
            or (progress.total > _LONG_JOB and self._has_rows())
            for progress in self._backend.refresh()
        )

    def _has_rows(self) -> bool:
        return any(self._backend.counts().values())

    def start(self) -> None:
        self._embedder.start()
        self._thread.start()

    def give_way(self) -> None:
        """For a key, or a step of the operator's own job. Reading pauses until none has come for a moment."""
        self._must_give_way = True

    def stop(self) -> None:
        self._stop.set()
        self._documents.stop(wait=False)
        self._embedder.stop()
        if self._thread.is_alive():
            self._thread.join()
        self._documents.stop()

    def _run(self) -> None:
        try:
            for changed in self._changes():
                self._catch_up(changed)
        except Exception as error:
            self._crash = error
            self._report()

    def _catch_up(self, changed: set[Path] | None) -> None:
        try:
            # After a failure, changes may have been missed.
            steps = self._backend.refresh(None if self.problem else changed, self._documents.take())
            for progress in chain(steps, self._extras()):
                self._reading = progress if progress.total > _LONG_JOB else None
                self._tell()
                # The pause runs from the end of our step, since the key has had to wait for that.
                while self._must_give_way and not self._stop.is_set():
                    self._must_give_way = False
                    self._stop.wait(_GIVING_WAY_SECONDS)
                if self._stop.is_set():
                    return
            self.problem = ""
        except ReclawError as error:
            self.problem = str(error)
        self._reading, self.loading = None, False
        self._tell()

    def _extras(self) -> Iterator[Progress]:
        """These wait for the stores. What only the Memory pane needs is kept up while that is open."""
        if not self.loading:
            self._watch_documents()
            yield from self._backend.read_logs(due_only=True)
            yield from self._backend.check_code(due_only=True)
        if sources := self.watched_sources:
            memory = self._backend.memory
            yield from self._backend.in_turns(chain(memory.refresh(sources), memory.audit()))

    def _watch_documents(self) -> None:
        """Only where there are so many that the next poll is far off."""
        entries = self._backend.queues.entries
        if self._watched_at != entries.revision and entries.scanner.next_poll > time.monotonic() + 1:
            with self._backend.lock:
                self._watched_at, folders = entries.revision, entries.scanner.folders()
            self._documents.watch(folders)

    def _tell(self) -> None:
        state = (self._backend.revision, self._reading, self.problem, self.loading)
        if state != self._shown:
            self._shown = state
            self._report()

    def _roots(self) -> dict[Path, int]:
        """The folders that exist, each with its inode: a replaced folder needs a new watch."""
        roots = {}
        for root in (root for folder in self._backend.stores.queued.values() for root in folder.roots):
            try:
                roots[root] = root.stat().st_ino
            except OSError:
                continue
        return roots

    def _changes(self) -> Iterator[set[Path] | None]:
        """At every tick, the files that changed; or None when any may have."""
        yield None
        polling = None
        while not self._stop.is_set():
            try:
                yield from self._watch(self._roots(), polling)
            except (OSError, RuntimeError):
                # The system is out of watches, or a folder vanished as we began.
                polling = True
                self._stop.wait(_TICK_MS / 1000)
                yield None

    def _watch(self, roots: dict[Path, int], polling: bool | None) -> Iterator[set[Path] | None]:
        if not roots:
            while not self._stop.wait(_TICK_MS / 1000) and not self._roots():
                yield set()
            return
        import watchfiles

        logging.getLogger("watchfiles").disabled = True
        ticks = watchfiles.watch(
            *roots,
            watch_filter=None,
            debounce=_TICK_MS,
            step=100,
            stop_event=self._stop,
            rust_timeout=_TICK_MS,
            yield_on_timeout=True,
            force_polling=polling,
            poll_delay_ms=1000,
            ignore_permission_denied=True,
        )
        for number, changes in enumerate(ticks):
            # What changed before the watch began is found by one more full pass.
            yield {Path(path) for _, path in changes} if number else None
            if self._roots() != roots:
                return
