"""Reading and writing single files, with the modes and owners that keep them usable by the agent."""

import errno
import os
import stat
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.limits import LARGEST_FILE, too_large

_PRIVATE_FILE = 0o600
_PRIVATE_FOLDER = 0o700


def cause_of(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def read(path: Path | str, *, follow_links: bool = False, largest: int = LARGEST_FILE) -> bytes | None:
    """A file's content, or None if there is none. Raises Unreadable with the cause.

    Links are refused by default: whoever can write a store must not be able to point root elsewhere.
    """
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | (0 if follow_links else os.O_NOFOLLOW))
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable("it is not a regular file")
            if status.st_size > largest:
                raise Unreadable(f"it is {too_large(largest)}")
            return b"".join(iter(lambda: os.read(descriptor, status.st_size + 4096), b""))
        finally:
            os.close(descriptor)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Unreadable("it is a symbolic link" if error.errno == errno.ELOOP else cause_of(error)) from None


def make_folder(path: Path) -> None:
    """Make a private folder, and those above it that are missing."""
    if path.is_dir():
        return
    make_folder(path.parent)
    path.mkdir(_PRIVATE_FOLDER, exist_ok=True)
    if os.geteuid() == 0:
        owner = path.parent.stat()
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def create(
    path: Path, content: bytes = b"", *, like: os.stat_result | None = None, mode: int | None = None
) -> None:
    """Make a new file, durably. It is private and its folder's owner's, unless it is `like` another."""
    make_folder(path.parent)
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, _PRIVATE_FILE)
    try:
        with os.fdopen(descriptor, "wb") as file:
            if like or os.geteuid() == 0:
                _give(descriptor, like or path.parent.stat())
            os.fchmod(descriptor, stat.S_IMODE(like.st_mode) if like else (mode or _PRIVATE_FILE) & 0o777)
            if content:
                file.write(content)
                file.flush()
                os.fsync(descriptor)
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def _give(descriptor: int, owner: os.stat_result) -> None:
    # Only root may give a file away; anyone else can at best keep its group.
    with suppress(PermissionError):
        os.fchown(descriptor, owner.st_uid if os.geteuid() == 0 else -1, owner.st_gid)


def stage(temporary: Path, target: Path, content: bytes, mode: int | None = None) -> None:
    """Write what a rename will turn into `target`, with the mode and owner that it has now."""
    temporary.unlink(missing_ok=True)
    create(temporary, content, like=target.lstat() if target.exists() else None, mode=mode)


def write_atomically(target: Path, content: bytes) -> None:
    """For what is not a decision, such as a new draft."""
    temporary = target.with_name(f".reclaw-{os.urandom(6).hex()}.tmp")
    stage(temporary, target, content)
    temporary.replace(target)
    sync_folder(target.parent)


def sync_folder(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def append(path: Path, content: bytes) -> None:
    """Add to the end of a file in one write, so that another writer's lines stay whole."""
    if not path.exists():
        with suppress(FileExistsError):
            create(path)
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_NOFOLLOW | os.O_NONBLOCK)
    with os.fdopen(descriptor, "ab", buffering=0) as file:
        file.write(content)


def stamp_of(status: os.stat_result) -> str:
    """Changes whenever the file does."""
    return f"{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_size}:{status.st_ino}"
