"""Looking at memory whenever it changes, and otherwise sleeping."""

import gc
import sys
import threading
import time
from collections.abc import Callable, Iterator, Set
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.file_events import FileEvents
from reclaw_tui.storage.discovery.places import exists
from reclaw_tui.workflows.watching.delivery import Undelivered, delivering, sending
from reclaw_tui.workflows.watching.events import Event, Events
from reclaw_tui.workflows.watching.notices import Notices

_TICK = 1.0
# Events can be missed, so everything is looked at now and then, for one part in so many of the time.
_POLL_SHARE, _SHORTEST_POLL, _LONGEST_POLL = 400, 3.0, 600.0
# An agent writes its transcript just after the file, and only that tells where the words came from.
_TRANSCRIPT_LAG = 2.0
_FIRST_RETRY, _LONGEST_RETRY = 5.0, 300.0
_NEVER = float("inf")
_MEMO = type(lru_cache(len))


def _forget_texts() -> None:
    """The rules remember thousands of texts, which pays in a first look and only takes room afterwards."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("reclaw_tui.")]
    for value in (value for module in modules for value in list(vars(module).values())):
        if isinstance(value, _MEMO) and value.cache_info().maxsize:
            value.cache_clear()
    # Commands collect seldom, for speed. One that runs for months would never come to its old cycles.
    gc.collect()


class Watch:
    def __init__(
        self, backend: Backend, show: Callable[[dict[str, object]], None], warn: Callable[[str], None]
    ) -> None:
        self._backend, self._show, self._warn = backend, show, warn
        self._command = backend.settings["watch.command"]
        self._notices = Notices(backend.stores, backend.rules.secret, delivers=bool(self._command))
        self._events = Events(backend, self._notices.since())
        self._looked_at: object = None
        self._problem = ""
        self._delivery: Iterator[None] | None = None
        self._retry_at, self._retry_after = 0.0, _FIRST_RETRY
        self._next_poll, self._next_look, self._pause = 0.0, _NEVER, _SHORTEST_POLL
        backend.arrivals.may_record = True
        backend.queues.entries.scanner.remember_little()

    def look(self, paths: Set[Path] | None = None, hints: Set[Path] = frozenset()) -> None:
        """Record what has changed, and tell of what is new. Without paths, it looks at everything."""
        backend = self._backend
        try:
            for _ in chain(backend.refresh(None if self._problem else paths, hints), backend.read_logs()):
                pass
            if self._looked_at != backend.revision or self._problem:
                self._tell(list(self._events.now()))
                self._looked_at, self._problem = backend.revision, ""
                _forget_texts()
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
                list(sending(self._command, f"{event.message}\n") if self._command else ())

    def _deliver_a_little(self) -> None:
        """A slow notifier must not keep a version from being recorded."""
        lock = self._backend.places.history.with_name("watch.lock")
        self._delivery = self._delivery or delivering(self._notices, self._command, lock)
        try:
            next(self._delivery)
        except StopIteration:
            self._delivery, self._retry_at, self._retry_after = None, _NEVER, _FIRST_RETRY
        except (ReclawError, OSError) as error:
            self._warn(str(error))
            self._delivery, self._retry_at = None, time.monotonic() + self._retry_after
            self._retry_after = min(self._retry_after * 2, _LONGEST_RETRY)

    def once(self) -> bool:
        """Whether every message has been delivered."""
        self.look()
        self._deliver_a_little()
        while self._delivery:
            self._deliver_a_little()
        return self._retry_at == _NEVER

    def _look_now(self, paths: Set[Path], hints: Set[Path]) -> None:
        is_poll, spent, revision = (
            time.monotonic() >= self._next_poll,
            time.thread_time(),
            self._backend.revision,
        )
        self.look(None if is_poll else paths, hints)
        self._next_look = time.monotonic() + _TRANSCRIPT_LAG if hints else _NEVER
        if is_poll:
            # A look that found something to read says nothing of what an idle one costs.
            if revision == self._backend.revision:
                self._pause = max((time.thread_time() - spent) * _POLL_SHARE, _SHORTEST_POLL)
            self._next_poll = time.monotonic() + min(self._pause, _LONGEST_POLL)

    def run(self, has_ended: Callable[[], bool]) -> None:
        """That is asked about once a second."""
        backend, woken, stamp = self._backend, threading.Event(), None
        documents, queued = FileEvents(False, woken.set), FileEvents(True, woken.set)
        try:
            while not has_ended():
                woken.clear()
                paths, hints, revision = queued.take(), documents.take(), backend.revision
                was, stamp = stamp, backend.stores.database.stamp()
                if (
                    paths
                    or hints
                    or was != stamp
                    or time.monotonic() >= min(self._next_poll, self._next_look)
                ):
                    self._look_now(paths, hints)
                    if hints or revision != backend.revision or was is None:
                        documents.watch(backend.queues.entries.scanner.folders())
                    roots = (root for folder in backend.stores.queued.values() for root in folder.roots)
                    queued.watch(set(filter(exists, roots)))
                if self._delivery or time.monotonic() >= self._retry_at:
                    self._deliver_a_little()
                woken.wait(0 if self._delivery else _TICK)
        finally:
            self._delivery = None
            documents.stop()
            queued.stop()
