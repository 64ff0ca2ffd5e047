"""Reading and writing single files, with the modes and owners that keep them usable by the agent."""

import errno
import os
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.limits import LARGEST_FILE, too_large

_SMALL_FILE = 64 * 1024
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


def followed(path: Path) -> Path:
    """For Markdown that people keep with their dotfiles. A link leads only to more of its owner's."""
    with suppress(OSError, RuntimeError):
        if path.is_symlink() and (real := path.resolve()).suffix == ".md":
            return (
                real
                if (real if real.exists() else real.parent).stat().st_uid == path.lstat().st_uid
                else path
            )
    return path


def _is_guest(folder: Path) -> bool:
    """Root among another user's files. What it makes gets its name only once it is theirs: killed in
    between, it would leave something that the agent cannot open.
    """
    return os.geteuid() == 0 and folder.stat().st_uid != 0


def _temporary_beside(path: Path) -> Path:
    return path.with_name(f".reclaw-{os.urandom(6).hex()}.tmp")


def make_folder(path: Path) -> None:
    """Make a private folder, and those above it that are missing."""
    if path.is_dir():
        return
    make_folder(path.parent)
    # Those who make it at once share this name, so that none replaces the folder of another.
    made = path.with_name(f".reclaw-{path.name[:40]}.tmp") if _is_guest(path.parent) else path
    made.mkdir(_PRIVATE_FOLDER, exist_ok=True)
    try:
        if os.geteuid() == 0:
            owner = path.parent.stat()
            os.chown(made, owner.st_uid, owner.st_gid, follow_symlinks=False)
        if made != path:
            made.rmdir() if path.is_dir() else made.rename(path)
    except OSError:
        if made == path or not path.is_dir():
            raise


def create(
    path: Path, content: bytes = b"", *, like: os.stat_result | None = None, mode: int | None = None
) -> None:
    """Make a new file, durably. It is private and its folder's owner's, unless it is `like` another."""
    make_folder(path.parent)
    if _is_guest(path.parent) and not os.path.lexists(path):
        _write_new(temporary := _temporary_beside(path), content, like, mode)
        try:
            # Some file systems have no links.
            with suppress(OSError):
                os.link(temporary, path, follow_symlinks=False)
                return
        finally:
            temporary.unlink()
    _write_new(path, content, like, mode)


def _write_new(
    path: Path, content: bytes, like: os.stat_result | None, mode: int | None, durable: bool = True
) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, _PRIVATE_FILE)
    try:
        with os.fdopen(descriptor, "wb") as file:
            if like or os.geteuid() == 0:
                _give(descriptor, like or path.parent.stat())
            os.fchmod(descriptor, stat.S_IMODE(like.st_mode) if like else (mode or _PRIVATE_FILE) & 0o777)
            if content:
                file.write(content)
                file.flush()
                if durable:
                    os.fsync(descriptor)
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def _give(descriptor: int, owner: os.stat_result) -> None:
    # Only root may give a file away; anyone else can at best keep its group.
    with suppress(PermissionError):
        os.fchown(descriptor, owner.st_uid if os.geteuid() == 0 else -1, owner.st_gid)


def stage(
    temporary: Path, target: Path, content: bytes, mode: int | None = None, durable: bool = True
) -> None:
    """Write what a rename will turn into `target`, with the mode and owner that it has now."""
    make_folder(temporary.parent)
    like = target.lstat() if target.exists() else None
    try:
        _write_new(temporary, content, like, mode, durable)
    except FileExistsError:
        temporary.unlink()
        _write_new(temporary, content, like, mode, durable)


def write_atomically(target: Path, content: bytes) -> None:
    """For what is not a decision, such as a new draft."""
    stage(temporary := _temporary_beside(target), target, content)
    try:
        temporary.replace(target)
    except OSError:
        temporary.unlink()
        raise
    sync_folder(target.parent)


def sync_folder(path: Path) -> None:
    _sync(os.open(path, os.O_RDONLY))


def sync_file(path: Path) -> None:
    _sync(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK))


def sync_files(paths: Sequence[Path]) -> None:
    """Of one folder. Linux can do that in one wait for the disk."""
    if sys.platform != "linux":
        for path in paths:
            sync_file(path)
        return
    import ctypes

    descriptor = os.open(paths[0].parent, os.O_RDONLY)
    try:
        if ctypes.CDLL(None, use_errno=True).syncfs(descriptor):
            raise OSError(number := ctypes.get_errno(), os.strerror(number))
    finally:
        os.close(descriptor)


def _sync(descriptor: int) -> None:
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def append(path: Path, content: bytes, mode: int | None = None) -> None:
    """Add to the end of a file in one write, so that another writer's lines stay whole."""
    if not path.exists():
        with suppress(FileExistsError):
            create(path, mode=mode)
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_NOFOLLOW | os.O_NONBLOCK)
    written = 0
    try:
        while written < len(content):
            written += os.write(descriptor, content[written:])
    except OSError:
        # A disk that fills up takes half a line.
        if written and (end := os.lseek(descriptor, 0, os.SEEK_CUR)) == os.fstat(descriptor).st_size:
            os.ftruncate(descriptor, end - written)
        raise
    finally:
        os.close(descriptor)


def is_full(folder: Path) -> bool:
    """Whether its disk has no room, or no inode, for even a small file."""
    try:
        disk = os.statvfs(folder)
    except OSError:
        return False
    free = disk.f_bfree if os.geteuid() == 0 else disk.f_bavail
    return bool(disk.f_blocks and free * disk.f_frsize < _SMALL_FILE) or bool(
        disk.f_files and not disk.f_ffree
    )


def stamp_of(status: os.stat_result) -> str:
    """Changes whenever the file does."""
    return f"{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_size}:{status.st_ino}"


def stamp_at(path: Path | str) -> str:
    """Blank where there is no file."""
    try:
        return stamp_of(os.lstat(path))
    except OSError:
        return ""


def read_whole(path: Path) -> bytes:
    """Without the limit on size that suits a draft, as a ledger outgrows it."""
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW), "rb") as file:
        return file.read()
