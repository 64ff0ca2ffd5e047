"""Running a hook so that it can neither fail nor keep the agent waiting.

The work is done by a detached child, which the hook only listens to. So nothing that blocks can hold up
the answer, and what is unfinished at the time limit, such as a message or an index, still gets done.
"""

import json
import os
import select
import signal
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.storage.disk.files import cause_of
from reclaw_tui.storage.hook_files import LATE, log_failure

# Until the settings have been read.
_USUAL_LIMIT = 0.8
# For printing and exiting.
_MARGIN = 0.02
# A worker that has no answer by then is stuck.
_PATIENCE_SECONDS = 120


def _scheduled(process: int | str) -> tuple[float, float]:
    """The seconds that a process has run, and has waited for a processor. Only Linux tells."""
    try:
        ran, waited, *_ = Path(f"/proc/{process}/schedstat").read_text().split()
        return int(ran) / 1e9, int(waited) / 1e9
    except (OSError, ValueError):
        return time.process_time(), 0.0


class Line:
    """The worker's end of the pipe to its hook."""

    def __init__(self, descriptor: int, started: float) -> None:
        self._descriptor = descriptor
        self._started = started
        self._limit = _USUAL_LIMIT

    def set_limit(self, seconds: float) -> None:
        self._limit = seconds
        self._send({"limit": seconds})

    def share_used(self) -> float:
        return (time.monotonic() - self._started) / self._limit

    def answer(self, result: dict[str, str]) -> None:
        """The hook prints this and exits. Whatever the worker does next keeps nobody waiting."""
        self._send({"result": result})
        signal.alarm(0)

    def _send(self, message: dict[str, object]) -> None:
        with suppress(OSError), open(self._descriptor, "wb", closefd=False) as pipe:
            pipe.write(json.dumps(message).encode() + b"\n")


class _Listener:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._unread = b""
        self.heard: dict[str, Any] = {"limit": _USUAL_LIMIT}
        self.ended = self.has_limit = False

    def wait(self, since: Callable[[], float]) -> None:
        """Until the worker answers or ends, or the time limit has passed `since` then."""
        while "result" not in self.heard and not self.ended:
            left = since() + self.heard["limit"] - _MARGIN - time.monotonic()
            if select.select([self._descriptor], [], [], max(left, 0))[0]:
                self.ended = not (chunk := os.read(self._descriptor, 1 << 16))
                *lines, self._unread = (self._unread + chunk).split(b"\n")
                for line in lines:
                    self.heard.update(json.loads(line))
                    self.has_limit = True
            elif left <= 0:
                return


def run_hook(name: str, work: Callable[[Line], None], *, writes: bool) -> NoReturn:
    """Print one JSON object and exit 0, whatever `work` does."""
    ran, waited = _scheduled("self")
    started, printed = time.monotonic() - ran - waited, False
    try:
        reading, writing = os.pipe()
        if not (worker := os.fork()):
            os.close(reading)
            _work(name, work, Line(writing, started))
        os.close(writing)
        listener = _Listener(reading)
        # The limit may be longer than the usual one. Time spent waiting for a processor must not hide that.
        listener.wait(lambda: started if listener.has_limit else started + waited + _scheduled(worker)[1])
        printed = True
        _print(listener.heard.get("result", {}))
        if writes:
            # The answer is out. On a busy machine, exiting now would let the next message overtake this one.
            listener.wait(lambda: started + waited + _scheduled(worker)[1])
        if "result" not in listener.heard:
            late = f"{LATE} {listener.heard['limit'] * 1000:.0f} ms; it goes on in the background"
            log_failure(name, "Its worker was killed" if listener.ended else late)
    except Exception as error:
        if not printed:
            _print({})
        log_failure(name, _cause(error))
    finally:
        os._exit(0)


def _print(result: object) -> None:
    with suppress(OSError), open(1, "wb") as stdout:
        stdout.write(json.dumps(result).encode() + b"\n")


def _work(name: str, work: Callable[[Line], None], line: Line) -> NoReturn:
    def give_up(*_: object) -> NoReturn:
        raise ReclawError(f"Gave up after {_PATIENCE_SECONDS} s")

    try:
        os.setsid()
        # Whoever reads the hook's output waits until every copy of it is closed.
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, 1)
        os.dup2(nowhere, 2)
        signal.signal(signal.SIGALRM, give_up)
        signal.alarm(_PATIENCE_SECONDS)
        work(line)
    except Exception as error:
        log_failure(name, _cause(error))
        line.answer({})
    finally:
        os._exit(0)


def _cause(error: Exception) -> str:
    """The message of an error that is not ours may quote stored text, so only its place is logged."""
    if isinstance(error, ReclawError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'}: {cause_of(error)}"
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
