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
from reclaw_tui.storage.disk.access import Access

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


def create(path: Path, content: bytes = b"", *, access: Access | None = None) -> None:
    """Make a new file, durably. By default it is private, and its folder's owner's."""
    make_folder(path.parent)
    if _is_guest(path.parent) and not os.path.lexists(path):
        _write_new(temporary := _temporary_beside(path), content, access)
        try:
            # Some file systems have no links.
            with suppress(OSError):
                os.link(temporary, path, follow_symlinks=False)
                return
        finally:
            temporary.unlink()
    _write_new(path, content, access)


def _write_new(path: Path, content: bytes, access: Access | None, durable: bool = True) -> None:
    access = access or Access(_PRIVATE_FILE)
    if access.user < 0 and os.geteuid() == 0:
        folder = path.parent.stat()
        access = access._replace(user=folder.st_uid, group=folder.st_gid)
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, _PRIVATE_FILE)
    try:
        with os.fdopen(descriptor, "wb") as file:
            access.give_to(descriptor)
            if content:
                file.write(content)
                file.flush()
                if durable:
                    os.fsync(descriptor)
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def stage(
    temporary: Path, target: Path, content: bytes, access: Access | None = None, durable: bool = True
) -> None:
    """Write what `put` will turn into `target`. `access` is for a target that is not there."""
    make_folder(temporary.parent)
    access = Access.of(target) or access
    try:
        _write_new(temporary, content, access, durable)
    except FileExistsError:
        temporary.unlink()
        _write_new(temporary, content, access, durable)


def put(staged: Path, target: Path) -> None:
    """By a rename, unless that would cut a hard link, or give the file another owner or group."""
    with suppress(FileNotFoundError):
        old, new = target.lstat(), staged.lstat()
        is_same = old.st_nlink == 1 and (old.st_uid, old.st_gid) == (new.st_uid, new.st_gid)
        if stat.S_ISREG(old.st_mode) and not is_same:
            overwrite(target, read_whole(staged), old.st_size)
            staged.unlink()
            return
    staged.replace(target)


def overwrite(path: Path, content: bytes, length: int) -> None:
    """Until it is cut to size, blank lines cover the rest, so it reads rightly after each step."""
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_NOFOLLOW), "wb", buffering=0) as file:
        if len(content) > length:
            # A full disk fails here, before anything is changed.
            append(path, b"\n" * (len(content) - length))
        file.write(padded := content.ljust(length, b"\n"))
        if os.fstat(file.fileno()).st_size == len(padded):
            file.truncate(len(content))
        os.fsync(file.fileno())


def write_atomically(target: Path, content: bytes) -> None:
    """For what is not a decision, such as a new draft."""
    stage(temporary := _temporary_beside(target), target, content)
    try:
        put(temporary, target)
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


def append(path: Path, content: bytes, access: Access | None = None) -> None:
    """Add to the end of a file in one write, so that another writer's lines stay whole."""
    if not path.exists():
        with suppress(FileExistsError):
            create(path, access=access)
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
