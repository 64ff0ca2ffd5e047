"""The buffers of sessions that are still open."""

import base64
from dataclasses import replace

from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.records import Buffer
from reclaw_tui.stores.json_files import JsonFolder, dump_object, parse_object
from reclaw_tui.stores.totalreclaw import shapes

_SUFFIX = ".pending.json"


class Buffers(JsonFolder[Buffer]):
    name = "buffers"

    def holds(self, path: str) -> bool:
        return path.endswith(_SUFFIX) and "/" not in path and not path.startswith("._")

    @staticmethod
    def path_of(session_key: str) -> str:
        return base64.urlsafe_b64encode(session_key.encode()).decode().rstrip("=") + _SUFFIX

    def parse(self, path: str, content: bytes) -> Buffer:
        buffer = shapes.BUFFER.read(parse_object(content))
        if not (name := buffer.session_key or buffer.session_id):
            raise Unreadable("it has neither a session_key nor a session_id")
        return replace(buffer, session_key=name, session_id=buffer.session_id or name)

    def creation(self, buffer: Buffer) -> FileChange:
        return FileChange(
            self.name, self.path_of(buffer.session_key), None, dump_object(shapes.BUFFER.write(buffer))
        )
