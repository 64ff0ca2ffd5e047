"""Running a decision in a child process, and making something happen just before its nth write.

A write is a call that changes the file system, seen through an audit hook, or a statement that
commits to a database. The child's random ids are seeded, so that every run makes the same changes.
"""

import gc
import os
import pickle
import random
import resource
import signal
import sqlite3
import sys
import traceback
from functools import partial

from tests.support.examples import is_quick

_CALLS = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.link", "os.chown", "os.truncate")
_STATEMENTS = ("COMMIT", "PRAGMA journal_mode")
KILLED = "killed"


def seeded_bytes():
    return random.Random(0).randbytes


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_disk(room=0):
    """From now on the kernel refuses to write any file beyond its first `room` bytes."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))


class _Writes:
    def __init__(self, nth, fault):
        self.seen = 0
        self._nth, self._fault, self._staging = nth, fault, False
        sys.addaudithook(self._on_call)
        connect = sqlite3.connect

        def traced(*arguments, **options):
            connection = connect(*arguments, **options)
            connection.set_trace_callback(self._on_statement)
            return connection

        sqlite3.connect = traced

    def _on_call(self, event, arguments):
        if event == "open" and not isinstance(arguments[0], int) and arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self._staging = str(arguments[0]).endswith(".tmp")
            self._count()
        elif event in _CALLS and not self._is_idle(event, arguments[0]):
            self._count()

    def _is_idle(self, event, target):
        """Whether a fault here would leave what one at the next write does, as far as anyone reads it."""
        if event == "os.remove":
            return not os.path.lexists(target)
        return event == "os.chown" and isinstance(target, int) and self._staging

    def _on_statement(self, sql):
        # Until then, a transaction has changed nothing outside the process.
        if sql.startswith(_STATEMENTS):
            self._count()

    def _count(self):
        self.seen += 1
        if self.seen == self._nth:
            self._fault()


def in_child(work):
    """What `work` returns, or KILLED. No database file may be open: SQLite cannot follow a fork."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            sys.dont_write_bytecode = True
            gc.disable()
            with os.fdopen(writing, "wb") as pipe:
                try:
                    pickle.dump((work(), ""), pipe)
                except BaseException:
                    pickle.dump((None, traceback.format_exc()), pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        answer = pipe.read()
    if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL:
        return KILLED
    result, failure = pickle.loads(answer)
    assert not failure, failure
    return result


def at_each_write(work, fault, reset, step):
    """Run `work` once for each of its writes, with the fault there. Yields what each run returns.

    The quick profile takes the first write, the last, and one in `step` of the others.
    """

    def interrupted(nth):
        os.urandom, writes = seeded_bytes(), _Writes(nth, fault)
        return work(), writes.seen

    _, last = in_child(partial(interrupted, 0))
    reset()
    # Counted from the end, so that work of different lengths is hit at different steps.
    for nth in sorted({1, *range(last, 0, -step if is_quick() else -1)}):
        result = in_child(partial(interrupted, nth))
        yield result if result == KILLED else result[0]
        reset()
