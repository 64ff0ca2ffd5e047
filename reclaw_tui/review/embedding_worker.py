"""Running the embedding model for the console, on a thread of its own and never under the backend's lock."""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.model.items import Progress
from reclaw_tui.recall.semantic.choice import Folder
from reclaw_tui.review.backend import Backend

_TICK_SECONDS = 1.0
_WORTH_SHOWING = 100


class _Stopped(Exception):
    """The backend may be closed by now."""


class _Turn:
    """The backend's lock, until the stop. An endpoint may answer after that."""

    def __init__(self, backend: Backend, stop: threading.Event) -> None:
        self._lock = backend.lock
        self._stop = stop

    def __enter__(self) -> None:
        self._lock.acquire()
        if self._stop.is_set():
            self._lock.release()
            raise _Stopped

    def __exit__(self, *_: object) -> None:
        self._lock.release()


class EmbeddingWorker:
    """It builds the vectors, and between its steps embeds the query that was typed last."""

    def __init__(self, backend: Backend, report: Callable[[], None]) -> None:
        self._backend = backend
        self._meaning = backend.answers.meaning
        self._report = report
        self._stop = threading.Event()
        self._wake = threading.Event()
        self._turn = _Turn(backend, self._stop)
        self._thread = threading.Thread(target=self._run, name="learner", daemon=True)
        self._query = ""
        self._compared = -1
        self.progress: Progress | None = None
        self.crash: Exception | None = None

    def start(self) -> None:
        if self._meaning.is_on:
            self._meaning.postpone = self._ask
            self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        self._wake.set()
        self._meaning.postpone = None
        # Leaving while the runtime works would abort the process. An endpoint is not waited for.
        if self._thread.is_alive() and isinstance(self._meaning.choice, Folder):
            self._thread.join()

    def _ask(self, query: str) -> None:
        self._query = query
        self._wake.set()

    def _run(self) -> None:
        try:
            with suppress(_Stopped):
                while not self._stop.is_set():
                    if not self._meaning.is_resting:
                        self._catch_up()
                    self._answer()
                    self._wake.wait(_TICK_SECONDS)
        except Exception as error:
            self.crash = error
            self._report()

    def _catch_up(self) -> None:
        changed = False
        try:
            for progress in chain(self._meaning.build(self._turn), self._compare()):
                changed = True
                self.progress = progress if progress.total > _WORTH_SHOWING else None
                self._report()
                self._answer()
                # Python's locks are not fair; this lets a waiting key in.
                self._stop.wait(0.001)
        except ReclawError as error:
            self._meaning.fail(error)
            changed = True
        self.progress = None
        if changed:
            self._show()

    def _compare(self) -> Iterator[Progress]:
        if self._compared != (revision := self._backend.revision):
            yield from self._backend.compare_by_meaning(self._turn)
            self._compared = revision

    def _answer(self) -> None:
        if self._wake.is_set() and not self._stop.is_set():
            self._wake.clear()
            if not self._meaning.is_resting:
                self._meaning.learn(self._query)
                self._show()

    def _show(self) -> None:
        with self._turn:
            self._backend.queues.revision += 1
        self._report()
