"""The writes to files that one decision makes."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from reclaw_tui.journal.file_write import FileWrite
from reclaw_tui.journal.line_write import LineWrite
from reclaw_tui.model.changes import Change, FileChange, LineChange, RowChange
from reclaw_tui.model.errors import Refused
from reclaw_tui.storage.stores import Stores

Write = FileWrite | LineWrite
# Gives the rows that mark a change of our own as reviewed.
Vouch = Callable[[LineChange], Sequence[RowChange]]


def no_rows(change: LineChange) -> Sequence[RowChange]:
    return ()


def as_lines(stores: Stores, changes: Sequence[Change], vouch: Vouch) -> Iterator[Change]:
    """A change of a whole note, as the first format stored it, becomes a change of its lines."""
    # A note is changed either for its own sake, or along with a record or a draft.
    optional = any(
        not isinstance(change, FileChange | LineChange) or change.folder not in stores.writers
        for change in changes
    )
    for change in changes:
        if isinstance(change, FileChange) and change.folder in stores.writers:
            yield (lines := replace(stores.writers[change.folder].converted(change), optional=optional))
            yield from vouch(lines)
        else:
            yield change


def file_writes(stores: Stores, changes: Sequence[Change]) -> list[Write]:
    """Removals come last: until then, everything can still be taken back."""
    of_files = (
        change for change in as_lines(stores, changes, no_rows) if isinstance(change, FileChange | LineChange)
    )
    ordered = sorted(of_files, key=lambda change: change.after is None)
    if unknown := [change.folder for change in ordered if stores.root_of(change.folder) is None]:
        raise Refused(f"it changed a file in {unknown[0]}, which is not open here.")
    # The names repeat, so that the next decision reuses what a crash left. They differ between journals,
    # which may share a folder and share no lock. The plugin parses every *.json.
    journal = zlib.crc32(bytes(stores.database.path))
    names = (f".reclaw-{journal:08x}-{number}.tmp" for number in count())
    return [
        LineWrite(stores.writers[change.folder], change, name)
        if isinstance(change, LineChange)
        else FileWrite(stores.folders[change.folder], change, name)
        for change, name in zip(ordered, names, strict=False)
    ]
