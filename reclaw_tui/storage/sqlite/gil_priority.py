"""Keeping the interpreter from pausing a thread that holds a lock which others do not wait for."""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_SWITCH_SECONDS = 0.0001
_one_at_a_time = threading.Lock()


@contextmanager
def haste() -> Iterator[None]:
    """Each call into SQLite lets another thread run, by default for 5 ms, and a collection of a large
    heap takes longer than any transaction.
    """
    if not _one_at_a_time.acquire(blocking=False):
        yield
        return
    interval, collecting = sys.getswitchinterval(), gc.isenabled()
    try:
        sys.setswitchinterval(min(interval, _SWITCH_SECONDS))
        gc.disable()
        yield
    finally:
        sys.setswitchinterval(interval)
        if collecting:
            gc.enable()
        _one_at_a_time.release()
