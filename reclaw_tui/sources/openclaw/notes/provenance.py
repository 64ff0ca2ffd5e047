"""OpenClaw's record of the memory files that its agent wrote.

It keeps a hash of each. If the file no longer matches at the agent's next write, it is marked untrusted
for good, and an untrusted MEMORY.md is left out of the prompt. The record is OpenClaw's defence against
planted memory, so all that we ever change is the hash of a file that was trusted and intact.
"""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage.discovery.places import exists
from reclaw_tui.storage.disk.json_files import JsonObject, parse_object
from reclaw_tui.storage.sqlite.foreign_database import columns, reading

_OURS = "plugin_id = 'core:memory-artifact-provenance' AND namespace = 'workspace-files'"
_PATIENCE = 3.0

# `edited` is untrusted at the agent's next write. `unknown` is a record of a later OpenClaw.
Mark = Literal["agent", "edited", "untrusted", "unknown", ""]


class _Record(NamedTuple):
    stored: bytes
    value: JsonObject

    def mark(self, checksum: str | None) -> Mark:
        if self.value.get("originClass") == "untrusted":
            return "untrusted"
        if (self.value.get("version"), self.value.get("originClass")) != (1, "agent"):
            return "unknown"
        return "agent" if self.value.get("fileHash") == checksum else "edited"


def _key(workspace: Path) -> str:
    return hashlib.sha256(os.fsencode(workspace.resolve())).hexdigest()


class Provenance:
    """Of one workspace. Every method raises Unreadable with the cause."""

    def __init__(self, state_dirs: Iterable[Path], workspace: Path, others: Iterable[Path] | None) -> None:
        """`others` are the workspaces that the state folder is known to serve, if it is this one's own."""
        self.databases = [folder / "state" / "openclaw.sqlite" for folder in state_dirs]
        self._workspace = workspace
        self._others = None if others is None else list(others)

    def mark(self, path: str, checksum: str | None) -> Mark:
        """Blank for a file with no record."""
        found = self._find(path, checksum)
        return found[1].mark(checksum) if found else ""

    def _find(self, path: str, checksum: str | None) -> tuple[Path, _Record] | None:
        for database in filter(exists, self.databases):
            try:
                with reading(database) as connection:
                    if record := self._record(connection, path, checksum):
                        return database, record
            except Unreadable as error:
                raise Unreadable(f"{database} cannot be read ({error})") from None
        return None

    def _record(self, connection: sqlite3.Connection, path: str, checksum: str | None) -> _Record | None:
        if not columns(connection, "plugin_state_entries"):
            return None
        records = []
        for (stored,) in connection.execute(
            f"SELECT CAST(value_json AS BLOB) FROM plugin_state_entries WHERE {_OURS}"
        ):
            with suppress(Unreadable):
                if (value := parse_object(stored or b"")).get("relativePath") == path:
                    records.append(_Record(stored, value))
        own = _key(self._workspace)
        found = [record for record in records if record.value.get("workspaceKey") == own]
        if not found and self._others is not None:
            # In a moved or copied state folder the key is of the old path, and the content still tells.
            known = list(map(_key, self._others))
            intact = (record for record in records if record.value.get("fileHash") == checksum)
            found = [record for record in intact if record.value.get("workspaceKey") not in known]
        return next(iter(found), None)

    @contextmanager
    def carrying(self, path: str, checksum: str | None) -> Iterator[Callable[[str | None, str | None], None]]:
        """Gives a function that moves the record to another hash. OpenClaw cannot write meanwhile."""
        if (found := self._find(path, checksum)) is None or found[1].mark(checksum) != "agent":
            yield lambda _before, _after: None
            return
        database = found[0]

        def carry(before: str | None, after: str | None) -> None:
            if (
                after
                and (record := self._record(connection, path, before))
                and record.mark(before) == "agent"
            ):
                value = json.dumps(
                    {**record.value, "fileHash": after}, ensure_ascii=False, separators=(",", ":")
                )
                where = f"{_OURS} AND CAST(value_json AS BLOB) = ?"
                sql = f"UPDATE plugin_state_entries SET value_json = ? WHERE {where}"
                connection.execute(sql, [value, record.stored])

        try:
            uri = f"{database.resolve().as_uri()}?mode=rw"
            with closing(
                sqlite3.connect(uri, uri=True, timeout=_PATIENCE, isolation_level=None)
            ) as connection:
                connection.execute("BEGIN IMMEDIATE")
                # A read-only database takes the lock, and refuses only a write.
                carry(checksum, checksum)
                yield carry
                connection.execute("COMMIT")
        except sqlite3.Error as error:
            raise Unreadable(f"OpenClaw's record of it in {database} cannot be updated ({error})") from None
