"""What a running Remnic needs from an outside writer: its locks, version marks and ledger."""

import hashlib
import json
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import Refused, StoreError, Unreadable
from reclaw_tui.model.memories import Memory
from reclaw_tui.sources.remnic.files.frontmatter import ENCRYPTED
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.streams import open_regular

_PATIENCE = 2.0
_MINER_PATIENCE = 30.0
_MINER_STALE_AFTER = 120
_EVENTS = {"active": "restored", "rejected": "rejected", "superseded": "superseded", "archived": "archived"}


@contextmanager
def lock(path: Path, stale_after: float) -> Iterator[None]:
    """Remnic's lock protocol: create exclusively, judge staleness by age, remove only our own."""
    ours = f"{os.getpid()} {uuid.uuid4()} {iso(time.time())}\n".encode()
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            files.create(path, ours)
            break
        except FileExistsError:
            with suppress(FileNotFoundError):
                if time.time() - path.lstat().st_mtime > stale_after:
                    path.unlink()
            if time.monotonic() > deadline:
                raise Refused(f"Remnic is holding {path}; try again.") from None
            time.sleep(0.02)
    try:
        yield
    finally:
        with suppress(OSError, Unreadable):
            if files.read(path) == ours:
                path.unlink()


def file_lock(store: Path, file: Path) -> AbstractContextManager[object]:
    """The lock on one memory, in the versions of Remnic that have such locks."""
    folder = store / "state" / "tombstone-blocked-capture"
    if not folder.is_dir():
        return nullcontext()
    length = len(str(file).encode("utf-16-le", "surrogatepass")) // 2
    digest = hashlib.sha256(os.fsencode(f"path {length} {file}")).hexdigest()
    return lock(folder / f"explicit-capture-write-{digest}.lock", stale_after=60)


@contextmanager
def cluster_lock(store: Path, cluster_hash: str) -> Iterator[None]:
    """What a miner holds from looking for a cluster's procedure until it has written one: a folder."""
    path = store / "state" / "procedure-miner-locks" / f"{cluster_hash}.lock"
    deadline = time.monotonic() + _MINER_PATIENCE
    while True:
        try:
            files.make_folder(path.parent)
            path.mkdir()
            break
        except FileExistsError:
            with suppress(FileNotFoundError):
                if time.time() - path.lstat().st_mtime > _MINER_STALE_AFTER:
                    shutil.rmtree(path, ignore_errors=True)
            if time.monotonic() > deadline:
                raise Refused(f"Another miner is holding {path}.") from None
            time.sleep(0.02)
        except OSError as error:
            raise StoreError(f"Cannot write in {path.parent}: {files.cause_of(error)}.") from None
    try:
        yield
    finally:
        with suppress(OSError):
            path.rmdir()


def announce(
    store: Path, file: Path, tier: str, before: Memory | None, after: Memory | None, actor: str, reason: str
) -> None:
    state = store / "state"
    files.append(state / ".memory-corpus-version.log", b"x")
    if tier == "cold":
        files.append(state / ".cold-write-version.log", b"x")
    moved = (before and before.status) != (after and after.status)
    if moved:
        files.append(state / ".memory-status-version.log", b"x")
    # A move to or from the archive is logged once, by its other half.
    if (memory := after or before) is None or tier == "archive":
        return
    if before and after:
        event_type = _EVENTS.get(after.status, "updated") if moved else "updated"
    else:
        event_type = "created" if after else "archived"
    event: dict[str, object] = {
        "eventId": f"mle-{uuid.uuid4()}",
        "memoryId": memory.id,
        "eventType": event_type,
        "timestamp": iso(now()),
        "actor": f"reclaw.{actor}",
        "ruleVersion": "memory-governance.v1",
        "reasonCode": reason or ("operator_confirmed" if event_type == "restored" else "operator_review"),
        "relatedMemoryIds": [*filter(None, [memory.superseded_by]), *memory.merged_from],
    }
    for side, value in (("before", before), ("after", after)):
        if value:
            event[side] = {"category": value.category, "path": str(file), "status": value.written_status}
    append_line(state / "memory-lifecycle-ledger.jsonl", "memory-lifecycle-ledger.jsonl.lock", event)


def append_line(log: Path, lock_name: str, row: dict[str, object]) -> None:
    """Add a row to one of Remnic's logs, unless that is encrypted: plain text would corrupt it."""
    with lock(log.with_name(lock_name), stale_after=30):
        start = b""
        with suppress(FileNotFoundError), open_regular(log) as file:
            if (head := file.read(len(ENCRYPTED))) == ENCRYPTED:
                return
            if head:
                file.seek(-1, os.SEEK_END)
                start = b"" if file.read(1) == b"\n" else b"\n"
        files.append(log, start + json.dumps(row, separators=(",", ":")).encode() + b"\n")
