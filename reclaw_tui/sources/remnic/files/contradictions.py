"""The pairs of memories that Remnic has found to contradict each other."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.memories import Contradiction, Memory
from reclaw_tui.sources.remnic.files import layout
from reclaw_tui.sources.remnic.files.listings import Listings
from reclaw_tui.sources.remnic.files.memories import Memories
from reclaw_tui.storage.disk.folder import Stored
from reclaw_tui.storage.disk.json_files import (
    JsonFolder,
    dump_object,
    parse_object,
    share_of,
    text_of,
    texts_of,
)

BOTH_VALID = "both-valid"
_FOLDER = ".review/contradictions"
_NAMED_BY_ID = re.compile(r"[a-z_]+-\d{13}-[\w-]+\.md")


class Contradictions(JsonFolder[Contradiction]):
    """A pair's stamp takes in those of its two memories, so that its row follows them."""

    name = "contradictions"
    pane = "conflicts"

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._memories = Memories(root)
        self._listings = Listings()
        self._paths: dict[tuple[str, str], str] = {}

    def holds(self, path: str) -> bool:
        return path.endswith(".json") and path.rpartition("/")[0] == _FOLDER

    def descends(self, path: str) -> bool:
        return f"{_FOLDER}/".startswith(f"{path}/")

    def parse(self, path: str, content: bytes) -> Contradiction:
        data = parse_object(content)
        if len(ids := texts_of(data.get("memoryIds"))) != 2:
            raise Unreadable("its memoryIds do not name two memories")
        resolution = text_of(data.get("resolution"))
        return Contradiction(
            id=text_of(data.get("pairId")) or text_of(Path(path).stem),
            memory_ids=(ids[0], ids[1]),
            verdict=text_of(data.get("verdict")),
            rationale=text_of(data.get("rationale")),
            confidence=share_of(data.get("confidence"), 0.0),
            detected_at=text_of(data.get("detectedAt")),
            namespace=text_of(data.get("namespace")),
            resolution="" if resolution == "needs-more-context" else resolution,
            deferred_until=text_of(data.get("deferredUntil")),
            contents=text_of(data.get("reclawContents")),
        )

    def stamp(self, path: str) -> str | None:
        own = super().stamp(path)
        return own and own + self._stamps_of_memories(path)

    def stamps(self, prefix: str = "") -> Iterator[tuple[str, str]]:
        for path, own in super().stamps(prefix):
            yield path, own and own + self._stamps_of_memories(path)

    def _stamps_of_memories(self, path: str) -> str:
        with suppress(Unreadable):
            if (stored := self.load(path)) and stored.value.resolution in ("", BOTH_VALID):
                found = (self._path_of(name, stored.value.namespace) for name in stored.value.memory_ids)
                return "".join(f" {memory and self._memories.stamp(memory)}" for memory in found)
        return ""

    def sides(self, pair: Contradiction) -> list[Stored[Memory] | None]:
        """Its two memories in stored order, with None for one that is gone."""
        paths = (self._path_of(name, pair.namespace) for name in pair.memory_ids)
        return [next(self._memories.readable([path]), None) if path else None for path in paths]

    def _path_of(self, name: str, namespace: str) -> str:
        known = self._paths.get((namespace, name))
        if not known or not self._memories.stamp(known):
            known = self._paths[namespace, name] = self._search(name, namespace)
        return known

    def _search(self, name: str, namespace: str) -> str:
        if (store := layout.namespaces(self.root).get(namespace or layout.DEFAULT)) is None:
            return ""
        tops = (*sorted(layout.CATEGORY_FOLDERS), "cold")
        folders = [found for top in tops for found in self._folders(store + top, depth=2)]
        for folder, names in folders:
            if f"{name}.md" in names:
                return f"{folder}/{name}.md"
        # Remnic names a file by its id, but a person may not have.
        others = (
            f"{folder}/{n}" for folder, names in folders for n in names if not _NAMED_BY_ID.fullmatch(n)
        )
        found = self._memories.readable(sorted(filter(self._memories.holds, others)), name.encode())
        return next((stored.path for stored in found if stored.value.id == name), "")

    def _folders(self, folder: str, depth: int) -> Iterator[tuple[str, frozenset[str]]]:
        yield folder, (names := self._listings.of(self.root / folder))
        for name in sorted(name for name in names if depth and "." not in name):
            yield from self._folders(f"{folder}/{name}", depth - 1)

    def _reviewed(self, stored: Stored[Contradiction], **fields: str | None) -> FileChange:
        data = {**parse_object(stored.content), "lastReviewedAt": iso(now()), **fields}
        kept = {key: value for key, value in data.items() if value is not None or key not in fields}
        return self.change(stored, dump_object(kept))

    def resolution(
        self, stored: Stored[Contradiction], verdict: str | None, contents: str = ""
    ) -> FileChange:
        """Settle a pair, or with None open it again."""
        return self._reviewed(stored, resolution=verdict, deferredUntil=None, reclawContents=contents or None)

    def deferral(self, stored: Stored[Contradiction], until: float) -> FileChange:
        return self._reviewed(stored, deferredUntil=iso(until))
