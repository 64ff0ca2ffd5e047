"""Remnic's log of retracted facts, which holds back any fact that repeats one.

The log only grows. Accepting a blocked fact revokes its tombstone; taking that back appends a
copy of the tombstone under a new id, which the next acceptance revokes in turn.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model import limits
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.memories import Memory
from reclaw_tui.sources.remnic.files import layout, notices
from reclaw_tui.sources.remnic.files.frontmatter import ENCRYPTED
from reclaw_tui.storage.disk.json_files import JsonObject, parse_json
from reclaw_tui.storage.disk.streams import bounded_lines, open_regular
from reclaw_tui.text.decoding import decode

_LOG = "state/tombstones.jsonl"
_COPY = "-again-"


def are_sealed(store: Path) -> bool:
    with suppress(OSError), open_regular(store / _LOG) as file:
        return file.read(len(ENCRYPTED)) == ENCRYPTED
    return False


def follow(store: Path, before: Memory, after: Memory) -> None:
    """Bring the log in line with a change to a memory. Doing so twice adds nothing."""
    if bool(before.blocked_by) == bool(after.blocked_by):
        return
    name = before.blocked_by or after.blocked_by
    rows = list(_rows(store / _LOG))
    family = {row["id"]: row for row in rows if name in (row["id"], row["id"].rpartition(_COPY)[0])}
    revoked = {str(row.get("revokes")) for row in rows if row.get("kind") == "revocation"}
    live = [member for member in dict.fromkeys((name, *family)) if member not in revoked]
    if before.blocked_by:
        added = [_revocation(member, family.get(member, {}), after.namespace) for member in live]
    elif name in family and not live:
        added = [{**family[name], "id": f"{name}{_COPY}{len(family)}", "createdAt": iso(now())}]
    else:
        added = []
    for row in added:
        notices.append_line(store / _LOG, "tombstones.lock", row)


def _rows(log: Path) -> Iterator[JsonObject]:
    with suppress(FileNotFoundError), open_regular(log) as file:
        for line in filter(None, bounded_lines(file, limits.LARGEST_EVENT)):
            with suppress(ValueError):
                if isinstance(row := parse_json(decode(line)), dict) and isinstance(row.get("id"), str):
                    yield row


def _revocation(name: str, tombstone: JsonObject, namespace: str) -> JsonObject:
    return {
        "id": f"tomb-{int(now() * 1000):x}-{os.urandom(4).hex()}",
        "kind": "revocation",
        "reason": "correction",
        "sourceMemoryId": "",
        "contentHash": "",
        "normalizedText": "",
        "namespace": tombstone.get("namespace") or namespace or layout.DEFAULT,
        "createdAt": iso(now()),
        "createdBy": "user_correction",
        "revokes": name,
    }
