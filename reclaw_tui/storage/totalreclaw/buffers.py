"""The buffers of sessions that are still open."""

import base64
import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.records import Buffer
from reclaw_tui.storage.discovery.places import is_path
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.folder import Stored, version_of
from reclaw_tui.storage.disk.json_files import JsonFolder, dump_object, parse_object
from reclaw_tui.storage.totalreclaw import shapes

_SUFFIX = ".pending.json"
# The plugin's caps.
MOST_TEXTS, MOST_COMMANDS, MOST_FILES, MOST_TOOLS = 24, 16, 20, 16


class Buffers(JsonFolder[Buffer]):
    name = "buffers"
    pane = "sessions"

    def holds(self, path: str) -> bool:
        return path.endswith(_SUFFIX) and "/" not in path and not path.startswith("._")

    @staticmethod
    def path_of(session_key: str) -> str:
        name = base64.urlsafe_b64encode(session_key.encode()).decode().rstrip("=") + _SUFFIX
        return name if is_path(name) else f"long-{version_of(session_key.encode())}{_SUFFIX}"

    def parse(self, path: str, content: bytes) -> Buffer:
        buffer = shapes.BUFFER.read(parse_object(content))
        if not (name := buffer.session_key or buffer.session_id):
            raise Unreadable("it has neither a session_key nor a session_id")
        return replace(buffer, session_key=name, session_id=buffer.session_id or name)

    def creation(self, buffer: Buffer) -> FileChange:
        return FileChange(
            self.name, self.path_of(buffer.session_key), None, dump_object(shapes.BUFFER.write(buffer))
        )

    def update(self, stored: Stored[Buffer], buffer: Buffer) -> FileChange:
        """Keys that we do not know survive."""
        return self.change(
            stored, dump_object({**parse_object(stored.content), **shapes.BUFFER.write(buffer)})
        )

    def set_aside(self, path: str) -> None:
        """Free the name of a damaged buffer. It is still listed, as unreadable."""
        self.locate(path).rename(self.locate(f"damaged-{os.urandom(6).hex()}{_SUFFIX}"))

    @contextmanager
    def guard(self, path: str) -> Iterator[None]:
        """Hooks and decisions take turns. The lock is on the folder, so it leaves no file behind."""
        files.make_folder(self.root)
        descriptor = os.open(self.root, os.O_RDONLY)
        try:
            # Some network file systems have no locks.
            with suppress(OSError):
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)
