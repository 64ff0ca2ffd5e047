"""The writes to files that one decision makes."""

import os
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

from reclaw_tui.journal.file_write import FileWrite, writing
from reclaw_tui.journal.text_write import Notes, TextWrite, updating
from reclaw_tui.model.changes import Change, FileChange, TextChange
from reclaw_tui.model.errors import Refused
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.stores import Stores

MOST_STAGED = 100
Write = FileWrite | TextWrite


def _staging_names(stores: Stores, first: int) -> Iterator[str]:
    """They repeat, so that the next decision reuses what a crash left. They differ between journals,
    which may share a folder and share no lock. The plugin parses every *.json.
    """
    journal = zlib.crc32(bytes(stores.history.path))
    return (f".reclaw-{journal:08x}-{number}.tmp" for number in count(first))


def discard_leftovers(stores: Stores) -> None:
    """Of a group that was cut short. No later one may be as large."""
    for folder in stores.folders.values():
        for name in islice(_staging_names(stores, 0), MOST_STAGED if folder.commits_in_groups else 0):
            with suppress(OSError):
                os.unlink(f"{folder.root}/{name}")  # noqa: PTH108


def _removes(change: FileChange | TextChange) -> bool:
    return (
        change.after is None
        if isinstance(change, FileChange)
        else not (change.file and change.file.after.blocks)
    )


def require_open(stores: Stores, changes: Sequence[Change]) -> None:
    for change in changes:
        if isinstance(change, FileChange | TextChange):
            known = stores.folders if isinstance(change, FileChange) else stores.writers
            if change.folder not in known:
                name = f"a file in {change.folder}" if change.folder else change.path
                raise Refused(f"it changed {name}, which is not open here.")


def file_writes(stores: Stores, notes: Notes, changes: Sequence[Change], staged: int = 0) -> list[Write]:
    """Removals come last: until then, everything can still be taken back.

    `staged` is the number of files that the earlier decisions of its group have.
    """
    require_open(stores, changes)
    of_files = (c for c in changes if isinstance(c, FileChange) or (isinstance(c, TextChange) and c.file))
    return [
        TextWrite(stores, notes, change, name)
        if isinstance(change, TextChange)
        else FileWrite(stores.folders[change.folder], change, name)
        for change, name in zip(sorted(of_files, key=_removes), _staging_names(stores, staged), strict=False)
    ]


def stage_all(writes: Sequence[Write], together: bool) -> None:
    """`together`, the disk is waited for once.

    An agent's own file is staged only once its decision is recorded, so that recovery knows of the copy.
    """
    waiting: defaultdict[Path, list[Path]] = defaultdict(list)
    for write in (write for write in writes if isinstance(write, FileWrite)):
        write.stage(durable=not together)
        waiting[write.folder.root].append(write.staged)
    for folder, paths in waiting.items() if together else ():
        with writing(folder):
            files.sync_files(paths)


def commit_all(stores: Stores, writes: Sequence[Write], together: bool) -> None:
    roots = (stores.root_of(write.change.folder) for write in writes)
    folders = list(dict.fromkeys(filter(None, roots)))
    with updating(folders[0] if folders else Path()) as updates:
        for write in writes:
            if isinstance(write, TextWrite):
                write.commit(updates)
            else:
                write.commit(durable=not together)
    for folder in folders if together else ():
        with writing(folder):
            files.sync_folder(folder)
