"""Searching a database's file itself, where no query reaches."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from reclaw_tui.model.errors import Refused

_COPY = "import shutil, sys; shutil.copyfileobj(open(sys.argv[1], 'rb'), sys.stdout.buffer)"
_CHUNK = 4 << 20
_OVERLAP = 64 << 10


def any_bytes(path: Path, test: Callable[[str], bool]) -> bool:
    """Another process reads it: closing a handle of our own would drop SQLite's locks on the file."""
    if not path.is_file() or not path.stat().st_size:
        return False
    command = [sys.executable, "-I", "-S", "-c", _COPY, str(path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as reader:
        assert reader.stdout is not None
        tail = b""
        while chunk := reader.stdout.read(_CHUNK):
            if test((tail + chunk).decode("utf-8", "replace")):
                return True
            tail = chunk[-_OVERLAP:]
    if reader.returncode and path.exists():
        raise Refused("it cannot be read")
    return False


def database_files(path: Path) -> list[Path]:
    return [Path(f"{path}{suffix}") for suffix in ("", "-wal", "-shm", "-journal")]
