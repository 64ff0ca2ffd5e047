"""Letting others read the desk while a decision waits for a remote service."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import RLock

from reclaw_tui.review.desk import Desk


def unlock_during_requests(desk: Desk) -> None:
    """No transaction spans a request, and the journal's own lock still keeps other decisions out."""
    if desk.settings["backboard.enabled"]:
        from reclaw_tui.stores.backboard.account import account_of

        account_of(desk.stores).transport.during_request = partial(_released, desk.lock)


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
