"""A decision is a value: changes to rows and files, each with its before and its after."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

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


Change = RowChange | FileChange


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
