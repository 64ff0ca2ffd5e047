"""The standard streams, made safe to use when they are closed, cut off or on a full disk."""

import io
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class OutputLost(Exception):
    """Stdout takes no more. It is no OSError, so that it is never taken for a fault of a store."""

    def __init__(self, cause: OSError) -> None:
        self.cause = cause


class _Messages(io.FileIO):
    """Stderr. A message that nobody can receive is no reason to stop the work."""

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError:
            return memoryview(data).nbytes


class _Results(io.FileIO):
    """Stdout. It fails once only, since Python flushes it again on the way out."""

    lost = False

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return memoryview(data).nbytes if self.lost else super().write(data)
        except OSError as error:
            self.lost = True
            raise OutputLost(error) from None


def prepare_streams() -> None:
    # In this order each takes its own descriptor, which would otherwise go to the next file that is opened.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            nowhere = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(nowhere, True)
            setattr(sys, name, os.fdopen(nowhere, mode, errors="backslashreplace", closefd=False))
    for name, guard in (("stdout", _Results), ("stderr", _Messages)):
        # A stream that another program put in place is that program's to look after.
        if (stream := getattr(sys, name)) is getattr(sys, f"__{name}__"):
            buffer = io.BufferedWriter(guard(stream.fileno(), "w", closefd=False))
            guarded = io.TextIOWrapper(buffer, stream.encoding, "backslashreplace", line_buffering=True)
            setattr(sys, name, guarded)
