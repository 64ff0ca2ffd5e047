"""What agents keep for one session. Each memory is a file of its own, so that writers need no lock."""

import os
from contextlib import suppress
from dataclasses import asdict

from reclaw_tui.model.agents import SessionMemory
from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.errors import StoreError, Unreadable
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.json_files import JsonFolder, dump_object, parse_object, text_of

PREFIX = "smem_"


def new_memory_id() -> str:
    return PREFIX + os.urandom(6).hex()


class SessionMemories(JsonFolder[SessionMemory]):
    name = "session-memory"
    pane = ""

    def __init__(self, places: Places) -> None:
        super().__init__(places.buffers.path / "reclaw-session-memory")

    def holds(self, path: str) -> bool:
        return path.startswith(PREFIX) and path.endswith(".json") and "/" not in path

    @staticmethod
    def path_of(memory_id: str) -> str:
        return f"{memory_id}.json"

    def parse(self, path: str, content: bytes) -> SessionMemory:
        data = parse_object(content)
        session, actor, text, at = (text_of(data.get(k)) for k in ("session", "actor", "text", "created_at"))
        if not session or parse_time(at) is None:
            raise Unreadable("it lacks a session or a time")
        metadata = data["metadata"] if isinstance(data.get("metadata"), dict) else {}
        return SessionMemory(text_of(path.removesuffix(".json")), session, actor, text, at, metadata)

    def all(self) -> list[SessionMemory]:
        """The newest first, the expired included. A file that cannot be read is left out."""
        found = []
        for path, _ in sorted(self.stamps(), key=lambda pair: pair[1], reverse=True):
            with suppress(Unreadable):
                found += [stored.value] if (stored := self.load(path)) else []
        return sorted(found, key=lambda memory: memory.created_at, reverse=True)

    def creation(self, memory: SessionMemory) -> FileChange:
        return FileChange(self.name, self.path_of(memory.id), None, dump_object(asdict(memory)))

    def discard(self, memory: SessionMemory) -> None:
        path = self.locate(self.path_of(memory.id))
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise StoreError(f"Cannot remove {path}: {files.cause_of(error)}.") from None
