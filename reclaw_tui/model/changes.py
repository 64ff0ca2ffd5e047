"""A decision is a value: changes to rows and files, each with its before and its after."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from reclaw_tui.model.texts import Text

Value = str | int | float | bytes | None
Row = Mapping[str, Value]


@dataclass(frozen=True, slots=True)
class RowChange:
    """An insert (no before), a delete (no after), or an update that names only the changed columns."""

    table: str
    key: str
    before: Row | None
    after: Row | None

    def reversed(self) -> "RowChange":
        return replace(self, before=self.after, after=self.before)


@dataclass(frozen=True, slots=True)
class FileChange:
    """The whole content of a file, or None for its absence. `path` is relative to the folder named."""

    folder: str
    path: str
    before: bytes | None
    after: bytes | None
    # Of a file that is removed, so that undo gives it back as it was.
    mode: int | None = None

    def reversed(self) -> "FileChange":
        return replace(self, before=self.after, after=self.before)


def checksum(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


class Rewrite(NamedTuple):
    before: Text
    after: Text

    def reversed(self) -> "Rewrite":
        return Rewrite(self.after, self.before)


@dataclass(frozen=True, slots=True)
class TextChange:
    """Of a file that its agent writes too: what becomes of the file, of its reviewed text, or of both."""

    # The key of its store. Blank if that is not open, and the path is then the whole one.
    folder: str
    path: str
    file: Rewrite | None = None
    reviewed: Rewrite | None = None
    # It follows from a decision about something else, which goes ahead if the file cannot be changed.
    optional: bool = False

    def reversed(self) -> "TextChange":
        file, reviewed = (side and side.reversed() for side in (self.file, self.reviewed))
        return replace(self, file=file, reviewed=reviewed)


@dataclass(frozen=True, slots=True)
class RemoteChange:
    """Of a memory that a service holds. A decision has at most one, since a service has no transactions."""

    service: str
    key: str
    # Each has the memory's text as `content`.
    before: Row | None
    after: Row | None

    def reversed(self) -> "RemoteChange":
        return replace(self, before=self.after, after=self.before)


Change = RowChange | RemoteChange | FileChange | TextChange


def remote_change(changes: Iterable[Change]) -> RemoteChange | None:
    return next((change for change in changes if isinstance(change, RemoteChange)), None)


@dataclass(frozen=True, slots=True)
class Removal:
    """A statement that a decision takes out of memory."""

    # Of the item that said it.
    key: str
    text: str
    # Rewording removes the old words, and forgets nothing.
    reworded: bool = False
    # Of an entry of a file: its headings, its source's folder, its file, and the channel it was synced from.
    topic: str = ""
    folder: str = ""
    path: str = ""
    channel: str = ""
    # Of a record or a summary.
    session: str = ""
    linked: tuple[str, ...] = ()
    # Once memory has been searched for it.
    has_copies: bool = True


@dataclass(frozen=True, slots=True)
class Decision:
    action: str
    title: str
    # The keys of the items that it settles; the first is the one acted on.
    subjects: tuple[str, ...]
    changes: tuple[Change, ...]
    # What the operator should know about the result.
    note: str = ""
    # The id of the record, draft or procedure that it makes.
    made: str = ""
    # What may have copies elsewhere. It is not stored.
    removals: tuple[Removal, ...] = ()
