"""A folder of files in one format, as the journal and the queues see it."""

import hashlib
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Generic, TypeVar

from reclaw_tui.model import limits
from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.errors import Refused, Stale, StoreError, Unreadable
from reclaw_tui.storage.disk import files
from reclaw_tui.text.safe import well_formed

T = TypeVar("T")


def version_of(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=8).hexdigest()


@lru_cache(maxsize=512)
def inside(root: Path, path: str) -> Path:
    if path.startswith("/") or "\0" in path or ".." in path.split("/"):
        raise Refused(f"{path} is outside {root}.")
    return root / path


@dataclass(frozen=True, slots=True)
class Stored(Generic[T]):
    """A value, with the file and the bytes that it was read from."""

    path: str
    content: bytes
    value: T


class Folder(ABC, Generic[T]):
    # The journal stores this name, so it never changes.
    name: str
    largest = limits.LARGEST_FILE
    # Where its files that cannot be read are listed. Blank if none of its files is a row of a pane.
    pane = "drafts"
    # Whether any of its files is memory that a search looks through.
    holds_memory = False
    # Whether two files can have one id. The path then stands for it.
    ids_repeat = False
    # The folders whose rows are made from this one's files too.
    dependents: tuple[str, ...] = ()
    # Whether its rows depend on its source's documents. Its stamps must then cover those too.
    follows_documents = False
    # Whether decisions about its files can be written together. It then has no subfolders, and no guard.
    commits_in_groups = False

    def __init__(self, root: Path) -> None:
        self.root = root

    @abstractmethod
    def holds(self, path: str) -> bool:
        """Whether a file at this relative path would be one of ours."""

    @abstractmethod
    def parse(self, path: str, content: bytes) -> T:
        """Raises Unreadable with the cause."""

    @abstractmethod
    def fields(self, content: bytes) -> Mapping[str, object]:
        """The fields that a decision can change, leaving out the agent's own bookkeeping."""

    @abstractmethod
    def transplant(self, names: list[str], source: bytes, content: bytes) -> bytes:
        """`content`, with the named fields as they are in `source`."""

    @property
    def roots(self) -> tuple[Path, ...]:
        """Every folder that may hold its files."""
        return (self.root,)

    def listed_as(self, path: str) -> str:
        """The path that a file on disk goes by."""
        return path

    def descends(self, path: str) -> bool:
        """Whether this subfolder can hold files of ours."""
        return False

    def guard(self, path: str) -> AbstractContextManager[object]:
        """Held while a file is replaced, where the agent has a lock for that."""
        return nullcontext()

    def announce(self, change: FileChange, actor: str, reason: str) -> None:
        """Tell a running agent that a file has changed, where it needs telling."""

    def unreadable_as(self, path: str, error: Unreadable) -> tuple[str, str]:
        """The pane and the id of a file that cannot be read. With a blank pane it is not listed."""
        return self.pane, well_formed(path)

    def retracted(self, change: FileChange) -> str:
        """The statement that a change takes out of memory, if any."""
        return ""

    def id_of(self, path: str) -> str:
        """What a file is called when its content cannot say."""
        return PurePosixPath(path).stem

    def key(self, path: str) -> str:
        return f"{self.name}:{path}"

    def locate(self, path: str) -> Path:
        return inside(self.root, path)

    def read(self, path: str) -> bytes | None:
        return files.read(self.locate(path), largest=self.largest)

    def load(self, path: str) -> Stored[T] | None:
        content = self.read(path)
        return None if content is None else Stored(path, content, self.parse(path, content))

    def stamp(self, path: str) -> str | None:
        try:
            return files.stamp_of(self.locate(path).lstat())
        except OSError:
            return None

    def stamps(self, prefix: str = "") -> Iterator[tuple[str, str]]:
        """Every file of ours with its stamp. A subfolder that cannot be listed is given as a file."""
        for root in self.roots:
            yield from self._walk(root, prefix)

    def _walk(self, root: Path, prefix: str) -> Iterator[tuple[str, str]]:
        try:
            with os.scandir(root / prefix) as entries:
                for entry in entries:
                    path = self.listed_as(prefix + entry.name)
                    if self.holds(path):
                        try:
                            yield path, files.stamp_of(entry.stat(follow_symlinks=False))
                        except FileNotFoundError:
                            continue
                    elif self.descends(path) and entry.is_dir(follow_symlinks=False):
                        yield from self._walk(root, path + "/")
        except FileNotFoundError:
            return
        except OSError as error:
            if not prefix:
                raise StoreError(f"Cannot list {root}: {files.cause_of(error)}.") from None
            yield prefix.rstrip("/"), ""

    def change(self, stored: Stored[T], content: bytes) -> FileChange:
        return self.writing(stored.path, stored.content, content)

    def writing(self, path: str, before: bytes | None, after: bytes) -> FileChange:
        """Never what we would then refuse to read, since that could not be undone."""
        if len(after) > self.largest:
            raise Refused(f"{self.root / path} would be {limits.too_large(self.largest)}.")
        return FileChange(self.name, path, before, after)

    def removal(self, path: str, content: bytes) -> FileChange:
        try:
            mode = self.locate(path).lstat().st_mode & 0o777
        except FileNotFoundError:
            raise Stale(f"{path} is gone.") from None
        return FileChange(self.name, path, content, None, mode)

    def rebase(self, change: FileChange, current: bytes | None) -> bytes | None:
        """What the change makes of the file as it is now, if the fields that it touches are intact."""
        if current == change.before:
            return change.after
        name = self.root / change.path
        if current is None or change.before is None:
            raise Stale(f"{name} {'is gone' if current is None else 'has been written'} since.")
        try:
            before, now = self.fields(change.before), self.fields(current)
            after = {} if change.after is None else self.fields(change.after)
        except Unreadable as error:
            raise Stale(f"{name} has changed since, and {error}.") from None
        touched = [field for field in {**before, **after} if before.get(field) != after.get(field)]
        if moved := [field for field in touched if now.get(field) != before.get(field)]:
            raise Stale(f"the {', '.join(moved)} of {name} has changed since.")
        return None if change.after is None else self.transplant(touched, change.after, current)
