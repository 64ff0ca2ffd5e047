"""Which notes OpenClaw keeps a hash of.

If such a file is edited from outside, the agent's next write marks it untrusted for good, and an
untrusted MEMORY.md is left out of the prompt.
"""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.stores.discovery.places import exists
from reclaw_tui.stores.json_files import JsonObject, parse_object
from reclaw_tui.stores.openclaw.sqlite import columns, reading

_QUERY = """SELECT CAST(value_json AS BLOB) FROM plugin_state_entries
    WHERE plugin_id = 'core:memory-artifact-provenance' AND namespace = 'workspace-files'"""


def _key(workspace: Path) -> str:
    return hashlib.sha256(os.fsencode(workspace.resolve())).hexdigest()


class Provenance:
    def __init__(self, state_dir: Path, workspaces: Iterable[Path]) -> None:
        self.path = state_dir / "state" / "openclaw.sqlite"
        self._workspaces = list(workspaces)

    def mark(self, workspace: Path, relative: str, content: bytes | None) -> str:
        """`agent`, `untrusted`, `edited` (untrusted at the next write), or blank for a file with no record.

        Raises Unreadable with the cause.
        """
        digest = hashlib.sha256(content or b"").hexdigest()
        own, known = _key(workspace), list(map(_key, self._workspaces))
        for record in self._records(relative):
            key, intact = record.get("workspaceKey"), record.get("fileHash") == digest
            # In a moved or copied state folder the key is of the old path, and the content still tells.
            if key == own or (intact and key not in known):
                if record.get("originClass") == "untrusted":
                    return "untrusted"
                return "agent" if intact else "edited"
        return ""

    def _records(self, relative: str) -> list[JsonObject]:
        if not exists(self.path):
            return []
        try:
            with reading(self.path) as connection:
                present = columns(connection, "plugin_state_entries")
                rows = connection.execute(_QUERY).fetchall() if present else []
        except Unreadable as error:
            raise Unreadable(f"{self.path} cannot be read ({error})") from None
        records = []
        for (value,) in rows:
            with suppress(Unreadable):
                records.append(parse_object(value or b""))
        return [record for record in records if record.get("relativePath") == relative]
