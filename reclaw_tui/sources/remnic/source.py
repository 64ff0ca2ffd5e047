"""Remnic's memories, procedures and patterns, in every namespace."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.items import MEMORY, Item
from reclaw_tui.review.abilities import Arriving, Scrubbed
from reclaw_tui.review.finding.listing import Listed, Listing
from reclaw_tui.review.item_cache import Described
from reclaw_tui.review.pending_items import newest_first
from reclaw_tui.review.source import Findings, Hit, Trust
from reclaw_tui.sources.remnic.files import layout, notices, presence
from reclaw_tui.sources.remnic.files.contradictions import Contradictions
from reclaw_tui.sources.remnic.files.frontmatter import ENCRYPTED
from reclaw_tui.sources.remnic.files.memories import Memories
from reclaw_tui.sources.remnic.files.memory_file import TURNED_DOWN
from reclaw_tui.sources.remnic.files.trajectories import Trajectories
from reclaw_tui.sources.remnic.items import RemnicRows
from reclaw_tui.sources.remnic.procedures.overview import stats_line
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores

_LOCKS = {
    "memory-lifecycle-ledger.jsonl": "memory-lifecycle-ledger.jsonl.lock",
    "tombstones.jsonl": "tombstones.lock",
}
_UNFIT = ("pending", "rejected", "quarantined", "superseded", "archived", "forgotten")


class RemnicSource(Arriving, Scrubbed):
    name = "remnic"
    trust = Trust.REVIEWED
    kinds: ClassVar = {
        "memory": f"{__package__}.kinds.memories:MemoryKind",
        "procedure": f"{__package__}.kinds.procedures:ProcedureKind",
        "contradiction": f"{__package__}.kinds.contradictions:ContradictionKind",
    }
    _listed = (-1, Listing())

    def __init__(self, stores: Stores, settings: Settings) -> None:
        super().__init__(stores, settings)
        places, aside = stores.places, presence.sets_aside(stores.places)
        self.memories = Memories(places.memory.path, sets_aside=aside)
        self.trajectories = Trajectories(places.memory.path, places.trajectories, sets_aside=aside)
        self.contradictions = Contradictions(places.memory.path)
        self.folders = self.memories, self.contradictions

    @cached_property
    def _rows(self) -> RemnicRows:
        return RemnicRows(self.queues.flagger, self.contradictions)

    def describe(self, key: str, path: str, value: object, version: str) -> Described | None:
        return self._rows.describe(key, path, value, version)

    def put_in_place(self) -> list[str]:
        with suppress(Refused, Unreadable):
            self.trajectories.gather()
        return self.move_files(self.memories, self.memories.misplaced())

    def _with_status(self, *statuses: str) -> list[Item]:
        rows = (item for pane in (MEMORY, "procedures") for item in self.queues.item_cache.decided(pane))
        own = (item for item in rows if item.status in statuses and self._is_own(item.key))
        return sorted((item._replace(pane=MEMORY) for item in own), key=newest_first)

    def _is_own(self, key: str) -> bool:
        return key.startswith(self.memories.key(""))

    def listing(self) -> Listing:
        if self._listed[0] != self.queues.revision:
            rows = (Listed.of(item, item.text) for item in reversed(self._with_status("active")))
            self._listed = self.queues.revision, Listing(rows)
        return self._listed[1]

    def hit(self, row: Listed, score: float = 0.0) -> Hit:
        """Its flags need its file, so only an audit has them."""
        return Hit(row.item, score, row.item.title)

    def _judged(self, item: Item) -> Item:
        return item

    def everything(self) -> Iterator[tuple[Item, str]]:
        for row in self.listing().rows:
            yield from ((row.item, one.value.stored_text) for one in self.memories.readable([row.item.path]))

    def archived(self) -> list[Item]:
        return self._with_status("forgotten", "archived")

    def get(self, key: str) -> Item | None:
        item = self.queues.item_cache.get(key) if self._is_own(key) else None
        return item._replace(pane=MEMORY) if item and item.status == "active" else item

    def starting_with(self, prefix: str) -> list[Item]:
        return []

    def stored_keys(self) -> list[tuple[str, str]]:
        return self.queues.cache.run("SELECT id, key FROM files WHERE status = 'active'")

    def overview(self, pane: str) -> str:
        return stats_line(self.context, self.queues.revision) if pane == "procedures" else ""

    def check(self, findings: Findings) -> None:
        from reclaw_tui.sources.remnic.chunks import Chunks

        memories, places, paths_with = self.memories, self.stores.places, self.queues.item_cache.paths_with
        searched = [chunk.path for chunk in Chunks(memories, self.queues.cache).left_behind()]
        if presence.has_remnic(places):
            live = (
                path for path in paths_with(memories.name, *TURNED_DOWN) if layout.tier_of(path) != "archive"
            )
            searched[:0] = [
                one.path for one in memories.readable(live) if one.value.written_status in TURNED_DOWN
            ]
        findings.warnings += self.naming(
            "Remnic 9's search still returns what should have left recall; `reclaw forget` stops that",
            list(map(memories.key, searched)),
        )
        if presence.is_indexed(places) and not presence.has_remnic(places):
            findings.warnings += self.naming(
                f"OpenClaw indexes {memories.root}, so the agent can find memories there that are not active",
                [
                    memories.key(path)
                    for path in paths_with(memories.name, *_UNFIT)
                    if not memories.is_aside(path)
                ],
            )

    def scrubbed_folders(self) -> list[tuple[str, Path]]:
        return [
            ("Remnic file", root) for root in (*self.memories.roots, self.stores.places.trajectories) if root
        ]

    def why_locked(self, content: bytes) -> str:
        return "it is encrypted, and only Remnic has the key" * content.startswith(ENCRYPTED)

    @contextmanager
    def rewriting(self, path: Path) -> Iterator[None]:
        """Unless it is told, a running Remnic could write the secret back from its own cache."""
        if not path.is_relative_to(root := self.memories.root):
            yield
            return
        prefix, rest = layout.split_namespace(path.relative_to(root).as_posix())
        store, lock = root / prefix, _LOCKS.get(path.name)
        with notices.lock(path.with_name(lock), stale_after=30) if lock else notices.file_lock(store, path):
            yield
        files.append(store / "state" / ".memory-corpus-version.log", b"x")
        if rest.startswith("cold/"):
            files.append(store / "state" / ".cold-write-version.log", b"x")
