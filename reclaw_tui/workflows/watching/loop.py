"""Looking at memory whenever it changes, and otherwise sleeping."""

import threading
import time
from collections.abc import Callable, Set
from contextlib import suppress
from itertools import chain
from pathlib import Path

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.file_events import FileEvents
from reclaw_tui.storage.discovery.places import exists
from reclaw_tui.workflows.watching.events import Event, events_of
from reclaw_tui.workflows.watching.notices import Notices, Undelivered

_TICK = 1.0
# Events can be missed, so everything is looked at now and then, for one part in so many of the time.
_POLL_SHARE, _SHORTEST_POLL, _LONGEST_POLL = 400, 3.0, 600.0
# An agent writes its transcript just after the file, and only that tells where the words came from.
_TRANSCRIPT_LAG = 2.0
_FIRST_RETRY, _LONGEST_RETRY = 5.0, 300.0
_NEVER = float("inf")


class Watch:
    def __init__(
        self, backend: Backend, show: Callable[[dict[str, object]], None], warn: Callable[[str], None]
    ) -> None:
        self._backend, self._show, self._warn = backend, show, warn
        self._notices = Notices(backend.stores, backend.settings["watch.command"], backend.rules.secret)
        self._looked_at: object = None
        self._problem = ""
        self._retry_at, self._retry_after = 0.0, _FIRST_RETRY
        backend.arrivals.may_record = True

    def look(self, paths: Set[Path] | None = None, hints: Set[Path] = frozenset()) -> None:
        """Record what has changed, and tell of what is new. Without paths, it looks at everything."""
        backend = self._backend
        try:
            for _ in chain(backend.refresh(None if self._problem else paths, hints), backend.read_logs()):
                pass
            if self._looked_at != backend.revision or self._problem:
                self._looked_at, self._problem = backend.revision, ""
                self._tell(list(events_of(backend)))
        except ReclawError as error:
            if self._problem != (said := str(error)):
                self._problem = said
                self._tell_of_failure(Event(f"unreadable {said}", "", "unreadable", said))

    def _tell(self, events: list[Event], is_whole: bool = True) -> None:
        for said in self._notices.take(events, is_whole):
            self._show(said)
            self._retry_at = 0.0

    def _tell_of_failure(self, event: Event) -> None:
        try:
            self._tell([event], is_whole=False)
        except ReclawError:
            # The history itself has failed, so this is told without it.
            self._warn(event.message)
            with suppress(Undelivered):
                self._notices.send(f"{event.message}\n")

    def deliver(self) -> bool:
        """Whether every message has been."""
        try:
            self._notices.deliver()
        except ReclawError as error:
            self._warn(str(error))
            self._retry_at = time.monotonic() + self._retry_after
            self._retry_after = min(self._retry_after * 2, _LONGEST_RETRY)
            return False
        self._retry_at, self._retry_after = _NEVER, _FIRST_RETRY
        return True

    def run(self, stop: threading.Event) -> None:
        backend, woken = self._backend, threading.Event()
        documents, queued = FileEvents(False, woken.set), FileEvents(True, woken.set)
        next_poll, next_look, stamp, pause = 0.0, _NEVER, None, _SHORTEST_POLL
        try:
            while not stop.is_set():
                woken.clear()
                paths, hints, started, spent = (
                    queued.take(),
                    documents.take(),
                    time.monotonic(),
                    time.thread_time(),
                )
                was, stamp = stamp, backend.stores.database.stamp()
                if paths or hints or was != stamp or started >= min(next_poll, next_look):
                    revision = backend.revision
                    self.look(None if started >= next_poll else paths, hints)
                    next_look = time.monotonic() + _TRANSCRIPT_LAG if hints else _NEVER
                    if started >= next_poll:
                        # A look that found something to read says nothing of what an idle one costs.
                        if revision == backend.revision:
                            pause = max((time.thread_time() - spent) * _POLL_SHARE, _SHORTEST_POLL)
                        next_poll = time.monotonic() + min(pause, _LONGEST_POLL)
                    if hints or revision != backend.revision or was is None:
                        documents.watch(backend.queues.entries.scanner.folders())
                    queued.watch(
                        {root for one in backend.stores.queued.values() for root in one.roots if exists(root)}
                    )
                if time.monotonic() >= self._retry_at:
                    self.deliver()
                woken.wait(_TICK)
        finally:
            documents.stop()
            queued.stop()
