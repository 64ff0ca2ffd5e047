"""Logs in JSON Lines that another program is still adding to, read from any line on."""

import io
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from reclaw_tui.model import limits
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.logs.traces import Log
from reclaw_tui.storage.disk.json_files import JsonObject
from reclaw_tui.storage.disk.streams import open_regular, require_plausible
from reclaw_tui.text.safe import well_formed


def log_of(path: Path | str, session: str) -> Log | None:
    try:
        status = os.lstat(path)
    except OSError:
        return None
    version = f"{status.st_size:020}:{status.st_mtime_ns}"
    return (
        Log(str(path), session, version, str(status.st_ino)) if well_formed(str(path)) == str(path) else None
    )


def objects_in(path: Path, start: int = 0) -> Iterator[tuple[int, JsonObject]]:
    """Each with its offset. A line that is too long, damaged or half written is passed over."""
    with suppress(OSError, Unreadable), open_regular(path) as file:
        if path.suffix != ".zst":
            file.seek(start)
            yield from _objects(file, start)
            return
        import zstandard

        with suppress(zstandard.ZstdError):
            unpacked = zstandard.ZstdDecompressor().stream_reader(
                file, read_across_frames=True, closefd=False
            )
            for position, value in _objects(io.BufferedReader(unpacked), 0):
                require_plausible(position, os.fstat(file.fileno()).st_size)
                yield from [(position, value)] if position >= start else ()


def _objects(stream: IO[bytes], position: int) -> Iterator[tuple[int, JsonObject]]:
    is_start = True
    while line := stream.readline(limits.LARGEST_EVENT):
        with suppress(ValueError, RecursionError):
            if is_start and isinstance(value := json.loads(line), dict):
                yield position, value
        position, is_start = position + len(line), line.endswith(b"\n")
