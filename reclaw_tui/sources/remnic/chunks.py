"""Remnic also stores a long memory as chunks, and searches those whatever has become of the whole."""

from collections.abc import Iterator, Sequence

from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.memories import Memory
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.sources.remnic.files.layout import tier_of
from reclaw_tui.sources.remnic.files.memories import PENDING, Memories
from reclaw_tui.storage.disk.folder import Stored
from reclaw_tui.text.phrases import counted
from reclaw_tui.text.safe import collapse

# The `forgottenReason` of a chunk. The first is stored and read back, so it must not change.
_WITH_PARENT = "Out of recall with its parent"
_OUTDATED = "Its parent was edited"
_INFIX = "-chunk-"


class Chunks:
    def __init__(self, memories: Memories, cache: Cache) -> None:
        self._memories = memories
        self._cache = cache

    def _read(self, condition: str, *parameters: str) -> Iterator[Stored[Memory]]:
        rows = self._cache.run(
            f"SELECT key FROM files WHERE +folder = ? AND {condition}", [Memories.name, *parameters]
        )
        paths = sorted(key.partition(":")[2] for (key,) in rows)
        return self._memories.readable(path for path in paths if tier_of(path) != "archive")

    def of(self, parent: Memory) -> list[Stored[Memory]]:
        start = parent.id + _INFIX
        found = self._read("id > ? AND id < ?", start, start + "\U0010ffff") if parent.id else ()
        return [c for c in found if (c.value.parent_id, c.value.namespace) == (parent.id, parent.namespace)]

    def active_parent(self, chunk: Memory) -> Memory | None:
        found = (stored.value for stored in self._read("id = ?", chunk.parent_id)) if chunk.parent_id else ()
        return next((m for m in found if m.namespace == chunk.namespace and m.status == "active"), None)

    def left_behind(self) -> list[Stored[Memory]]:
        """The active chunks of memories that have left recall."""
        sql = (
            "status = 'active' AND instr(id, ?2) AND EXISTS (SELECT 1 FROM files parent WHERE parent.id = "
            "substr(files.id, 1, instr(files.id, ?2) - 1) AND parent.status NOT IN ('active', 'pending'))"
        )
        return [c for c in self._read(sql, _INFIX) if c.value.parent_id and not self.active_parent(c.value)]

    def following(self, changes: Sequence[FileChange]) -> tuple[list[FileChange], str]:
        """What these changes call for in the chunks, and what to tell the operator."""
        memories = self._memories
        own = {change.path: change for change in changes if change.folder == memories.name}
        leaving: dict[str, FileChange] = {}
        returning: dict[str, FileChange] = {}
        holders = []
        for path, change in own.items():
            if change.after is None:
                continue
            memory = memories.parse(path, change.after)
            edited = change.before is not None and memories.parse(path, change.before).body != memory.body
            if (edited or memory.status != "active") and (parent := self.active_parent(memory)):
                holders.append(f"It is a chunk of {parent.id}, which still holds its text.")
            for chunk in (chunk for chunk in self.of(memory) if chunk.path not in own):
                live = chunk.value.status in ("active", PENDING)
                waits = chunk.value.forgotten_reason == _WITH_PARENT
                if (live or waits) and edited and collapse(chunk.value.body) not in collapse(memory.body):
                    leaving[chunk.path] = memories.forgetting(chunk, _OUTDATED)
                elif live and memory.status not in ("active", chunk.value.status):
                    leaving[chunk.path] = memories.forgetting(chunk, _WITH_PARENT)
                elif waits and memory.status == "active":
                    (returning[chunk.path],) = memories.promotion(chunk)
        counts = {"left recall": leaving, "returned to recall": returning}
        told = [f"{counted(len(found), 'chunk')} of it {what}." for what, found in counts.items() if found]
        return [*leaving.values(), *returning.values()], " ".join((*told, *holders))
