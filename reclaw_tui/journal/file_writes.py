"""The writes to files that one decision makes."""

import os
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from reclaw_tui.journal.file_write import FileWrite, writing
from reclaw_tui.journal.line_write import LineWrite
from reclaw_tui.model.changes import Change, FileChange, LineChange, RowChange
from reclaw_tui.model.errors import Refused
from reclaw_tui.storage import files
from reclaw_tui.storage.stores import Stores

MOST_STAGED = 100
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


def _staging_names(stores: Stores, first: int) -> Iterator[str]:
    """They repeat, so that the next decision reuses what a crash left. They differ between journals,
    which may share a folder and share no lock. The plugin parses every *.json.
    """
    journal = zlib.crc32(bytes(stores.database.path))
    return (f".reclaw-{journal:08x}-{number}.tmp" for number in count(first))


def discard_leftovers(stores: Stores) -> None:
    """Of a group that was cut short. No later one may be as large."""
    for folder in stores.folders.values():
        for name in islice(_staging_names(stores, 0), MOST_STAGED if folder.commits_in_groups else 0):
            with suppress(OSError):
                os.unlink(f"{folder.root}/{name}")  # noqa: PTH108


def file_writes(stores: Stores, changes: Sequence[Change], staged: int = 0) -> list[Write]:
    """Removals come last: until then, everything can still be taken back.

    `staged` is the number of files that the earlier decisions of its group have.
    """
    of_files = (
        change for change in as_lines(stores, changes, no_rows) if isinstance(change, FileChange | LineChange)
    )
    ordered = sorted(of_files, key=lambda change: change.after is None)
    if unknown := [change.folder for change in ordered if stores.root_of(change.folder) is None]:
        raise Refused(f"it changed a file in {unknown[0]}, which is not open here.")
    return [
        LineWrite(stores.writers[change.folder], change, name)
        if isinstance(change, LineChange)
        else FileWrite(stores.folders[change.folder], change, name)
        for change, name in zip(ordered, _staging_names(stores, staged), strict=False)
    ]


def stage_all(writes: Sequence[Write], together: bool) -> None:
    """`together`, they are whole files, and the disk is waited for once."""
    waiting: defaultdict[Path, list[Path]] = defaultdict(list)
    for write in writes:
        if together and isinstance(write, FileWrite):
            write.stage(durable=False)
            waiting[write.folder.root].append(write.staged)
        else:
            write.stage()
    for folder, paths in waiting.items():
        with writing(folder):
            files.sync_files(paths)


def commit_all(writes: Sequence[Write], together: bool) -> None:
    folders = set()
    for write in writes:
        if together and isinstance(write, FileWrite):
            write.commit(durable=False)
            folders.add(write.folder.root)
        else:
            write.commit()
    for folder in folders:
        with writing(folder):
            files.sync_folder(folder)
