"""Backboard as one backend sees it: the assistant, its mirror, and the changes that decisions make to it."""

import json
import os
from collections.abc import Mapping
from contextlib import closing
from typing import Any

from reclaw_tui.journal.soundness import Damaged
from reclaw_tui.model.changes import RemoteChange, Row
from reclaw_tui.model.errors import ReadOnly, StoreError
from reclaw_tui.sources.backboard.access import ASSISTANT_NAME, NAME, Access
from reclaw_tui.sources.backboard.client import Assistant, RemoteMemory, create_assistant, find_assistant
from reclaw_tui.sources.backboard.mirror import Mirror
from reclaw_tui.sources.backboard.transport import Transport
from reclaw_tui.storage.sqlite import schema
from reclaw_tui.storage.sqlite.database import Database

# In seconds. The console waits for a decision; only a command or the mirror's thread waits longer.
BRIEF, PATIENT = 3.0, 15.0
# Begins the name that stands for a memory until the service has given it an id.
NEW = "new-"


class Account:
    """Making one reads nothing and sends nothing."""

    def __init__(self, access: Access, database: Database) -> None:
        self.transport = Transport(access, BRIEF)
        self.mirror = Mirror(self._fetch)
        self._access = access
        self._database = database
        self._assistant_id = access.assistant

    def be_patient(self) -> None:
        self.transport.patience = PATIENT

    def assistant(self, transport: Transport | None = None) -> Assistant | None:
        """The configured one, else the plugin's if that exists. Looking never creates it."""
        transport = transport or self.transport
        self._assistant_id = self._assistant_id or find_assistant(transport, ASSISTANT_NAME)
        return Assistant(transport, self._assistant_id) if self._assistant_id else None

    def _fetch(self) -> dict[str, RemoteMemory]:
        with closing(Transport(self._access, PATIENT)) as transport:
            return assistant.everything() if (assistant := self.assistant(transport)) else {}

    def memories(self) -> Mapping[str, RemoteMemory]:
        """For a command: this waits for the first reading, and raises if the last one failed."""
        self.mirror.renew()
        self.mirror.tried.wait()
        if self.mirror.problem:
            raise StoreError(self.mirror.problem)
        return self.mirror.memories

    def current_id(self, name: str) -> str:
        """A memory gets a new id whenever it is added again. The journal goes on using the old one."""
        sql, seen = f"SELECT id FROM {schema.FORMER_IDS} WHERE former = ?", set()
        while name not in seen and (rows := self._database.select(schema.FORMER_IDS, sql, [name])):
            seen.add(name)
            name = rows[0][0]
        return name

    def rename(self, former: str, name: str) -> None:
        with self._database.transaction() as db:
            db.execute(f"DELETE FROM {schema.FORMER_IDS} WHERE former = ?", [name])
            if former != name:
                db.execute(f"INSERT OR REPLACE INTO {schema.FORMER_IDS} VALUES (?, ?)", [former, name])

    def addition(self, content: str, metadata: Mapping[str, Any]) -> RemoteChange:
        """Creates the assistant if there is none."""
        if self._database.read_only:
            raise ReadOnly
        if self.assistant() is None:
            self._assistant_id = create_assistant(self.transport, ASSISTANT_NAME)
        return RemoteChange(NAME, NEW + os.urandom(6).hex(), None, self._row(content, metadata))

    def edit(self, memory: RemoteMemory, content: str) -> RemoteChange:
        before, after = (self._row(text, memory.metadata) for text in (memory.content, content))
        return RemoteChange(NAME, memory.id, before, after)

    def deletion(self, memory: RemoteMemory) -> RemoteChange:
        return RemoteChange(NAME, memory.id, self._row(memory.content, memory.metadata), None)

    def _row(self, content: str, metadata: Mapping[str, Any]) -> Row:
        """This is a stored format: the journal keeps it."""
        return {"assistant": self._assistant_id, "content": content, "metadata": json.dumps(metadata)}


def memory_of(name: str, row: Row) -> RemoteMemory:
    try:
        return RemoteMemory(name, str(row["content"]), dict(json.loads(str(row["metadata"]))))
    except (KeyError, TypeError, ValueError):
        raise Damaged from None
