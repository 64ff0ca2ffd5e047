"""A profile's skills, and the file in which Hermes counts their use."""

import json
import os
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from datetime import UTC, datetime
from pathlib import Path

from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.clock import now
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.storage.disk import agent_lock
from reclaw_tui.storage.disk.folder import Folder
from reclaw_tui.storage.disk.json_files import JsonObject, parse_object

SKILL = "SKILL.md"
_USAGE = ".usage.json"
_NOT_SEARCHED = ("node_modules", "venv", "__pycache__")


def _dumped(usage: JsonObject) -> bytes:
    return json.dumps(usage, indent=2, sort_keys=True, ensure_ascii=False).encode(errors="backslashreplace")


class Skills(Folder[bytes]):
    pane = ""

    def __init__(self, name: str, home: Path) -> None:
        super().__init__(home / "skills")
        self.name = name
        # Other folders in which Hermes finds skills.
        self.external: list[Path] = []

    def holds(self, path: str) -> bool:
        return True

    def parse(self, path: str, content: bytes) -> bytes:
        return content

    def fields(self, content: bytes) -> Mapping[str, object]:
        return {"text": content}

    def transplant(self, names: list[str], source: bytes, content: bytes) -> bytes:
        return source

    def folder_of(self, name: str, root: Path | None = None) -> str | None:
        """That of the skill with this name, in whichever category."""
        for parent, folders, names in os.walk(root := root or self.root):
            folders[:] = sorted(
                one for one in folders if not one.startswith(".") and one not in _NOT_SEARCHED
            )
            if SKILL in names and Path(parent).name == name and Path(parent) != root:
                return Path(parent).relative_to(root).as_posix()
        return None

    def guard(self, path: str) -> AbstractContextManager[object]:
        busy = "Hermes is writing its count of the skills' use. Try again."
        return agent_lock.holding(self.root / f"{_USAGE}.lock", busy) if path == _USAGE else nullcontext()

    def announce(self, change: FileChange, actor: str, reason: str) -> None:
        """Hermes leaves no empty folder behind."""
        with suppress(OSError):
            for folder in Path(change.path).parents[:-1] if change.after is None else ():
                (self.root / folder).rmdir()

    def rebase(self, change: FileChange, current: bytes | None) -> bytes | None:
        """A count that has moved on is no reason to refuse an undo."""
        if change.path != _USAGE or current in (change.before, change.after):
            return super().rebase(change, current)
        with suppress(Unreadable):
            old, new, usage = (
                parse_object(side) if side else {} for side in (change.before, change.after, current)
            )
            for name in (name for name in {**old, **new} if usage.get(name) == old.get(name)):
                usage = {**usage, name: new.get(name)}
            return _dumped({name: value for name, value in usage.items() if value is not None})
        return current

    def _usage(self) -> tuple[bytes | None, JsonObject] | None:
        """None if it cannot be read, and is then left alone."""
        with suppress(Unreadable):
            return (data := self.read(_USAGE)), parse_object(data) if data else {}
        return None

    def is_pinned(self, name: str) -> bool:
        own = found[1].get(name) if (found := self._usage()) else None
        return isinstance(own, dict) and bool(own.get("pinned"))

    def counting(self, name: str, is_deleted: bool) -> list[FileChange]:
        """As Hermes notes that a skill was changed, or deleted."""
        if (found := self._usage()) is None or (is_deleted and name not in found[1]):
            return []
        (data, usage), moment = found, datetime.fromtimestamp(now(), UTC).isoformat()
        if not isinstance(own := usage.pop(name, None), dict):
            own = dict.fromkeys(("archived_at", "created_by", "last_used_at", "last_viewed_at"))
            own |= {"created_at": moment, "pinned": False, "state": "active", "use_count": 0, "view_count": 0}
        count = own["patch_count"] if isinstance(own.get("patch_count"), int) else 0
        if not is_deleted:
            usage[name] = {**own, "patch_count": count + 1, "last_patched_at": moment}
        return [self.writing(_USAGE, data, _dumped(usage))]
