"""Letting others read the backend while a decision waits for a remote service."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import RLock

from reclaw_tui.review.backend import Backend


def unlock_during_requests(backend: Backend) -> None:
    """No transaction spans a request, and the journal's own lock still keeps other decisions out."""
    if backend.settings["backboard.enabled"]:
        from reclaw_tui.sources.backboard.account import account_of

        account_of(backend.stores).transport.during_request = partial(_released, backend.lock)


@contextmanager
def _released(lock: RLock) -> Iterator[None]:
    depth = 0
    with suppress(RuntimeError):
        while True:
            lock.release()
            depth += 1
    try:
        yield
    finally:
        for _ in range(depth):
            lock.acquire()
