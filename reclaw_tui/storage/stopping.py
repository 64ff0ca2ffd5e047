"""Making ctrl+z wait for the end of a write. A stopped process keeps its locks, and the agent needs them."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# Re-entrant, since the handler may interrupt the main thread while that holds it.
_guard = threading.RLock()
_holders = 0
_asked = False


def defer_stops() -> None:
    """A signal mask would not do: any thread that a library has started could take the signal."""
    if signal.getsignal(signal.SIGTSTP) == signal.SIG_DFL:
        signal.signal(signal.SIGTSTP, _stop)


@contextmanager
def unstopped() -> Iterator[None]:
    global _holders, _asked
    with _guard:
        _holders += 1
    try:
        yield
    finally:
        with _guard:
            _holders -= 1
            if _asked and not _holders:
                _asked = False
                os.kill(os.getpid(), signal.SIGTSTP)


def _stop(*_: object) -> None:
    global _asked
    with _guard:
        if _holders:
            _asked = True
            return
        handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, handler)
