"""The file that an export goes to."""

import os
from collections.abc import Iterable
from pathlib import Path

from reclaw_tui.model.errors import Refused
from reclaw_tui.storage.disk import files

_START = b'{"type":'


def write_export(path: Path, lines: Iterable[bytes], *, force: bool = False) -> None:
    """Private, and whole or absent. Without `force`, only an earlier export is replaced."""
    temporary = path.parent / f".reclaw-{os.urandom(6).hex()}.tmp"
    try:
        if path.exists() and not path.is_file():
            raise Refused(f"Cannot write {path}: it is not a regular file.")
        if path.exists() and not force:
            with path.open("rb") as old:
                if old.read(len(_START)) not in (b"", _START):
                    raise Refused(f"{path} exists and is not an export. Add --force to replace it.")
        with os.fdopen(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            try:
                file.writelines(lines)
                file.flush()
                os.fsync(file.fileno())
                temporary.replace(path)
            finally:
                temporary.unlink(missing_ok=True)
    except OSError as error:
        raise Refused(f"Cannot write {path}: {files.cause_of(error)}.") from None
