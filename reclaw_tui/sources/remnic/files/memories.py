"""The memory files of a Remnic store, across its category folders and namespaces."""

import codecs
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from reclaw_tui.model import limits
from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.clock import iso, now, parse_time
from reclaw_tui.model.errors import Locked, NotAnItem, Refused, Unreadable
from reclaw_tui.model.memories import Memory
from reclaw_tui.sources.remnic.files import layout, notices, presence, tombstones
from reclaw_tui.sources.remnic.files.frontmatter import Document, write_list
from reclaw_tui.sources.remnic.files.memory_file import TURNED_DOWN, read_memory
from reclaw_tui.storage.disk.aside import AsideFolder
from reclaw_tui.storage.disk.folder import Stored
from reclaw_tui.text.phrases import listed, quoted
from reclaw_tui.text.safe import well_formed

PENDING = "pending_review"
STATUSES = ("active", PENDING, "rejected", "quarantined", "superseded", "archived", "forgotten")
CATEGORIES = (
    *("fact", "preference", "correction", "entity", "decision", "relationship", "principle"),
    *("commitment", "moment", "skill", "rule", "procedure", "reasoning_trace"),
)
# Remnic's governance sends an active memory back to review at this confidence or under.
DOUBTED = 0.25
# What Remnic's own approval gives.
APPROVED = 0.9
# Only our miner gives this tag, and a merge keeps it.
FROM_TRANSCRIPTS = "transcript"
_SIDECAR = b"<!-- remnic-directory-sidecar -->"
_BODY = "text"
_TIERS = ((0.95, "explicit"), (0.7, "implied"), (0.4, "inferred"), (0.0, "speculative"))
# The keys that go with one status, and must not outlast it.
_OF_A_STATUS = dict.fromkeys(("supersededBy", "supersededAt", "archivedAt", "forgottenAt", "forgottenReason"))


def unknown_status(memory: Memory) -> str:
    """Why Remnic treats a memory as neither active nor pending, if that is so."""
    if memory.status in STATUSES:
        return ""
    return f"its status is {quoted(memory.status)}; expected {listed(STATUSES, 'or')}"


def _compact(attributes: Mapping[str, str]) -> str:
    # Not every reader ends a line at a line feed alone.
    text = json.dumps(dict(attributes), ensure_ascii=False, separators=(",", ":"))
    return text.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})


class Memories(AsideFolder[Memory]):
    name = "remnic"
    dependents = ("contradictions",)
    holds_memory = ids_repeat = True
    largest = limits.LARGEST_MEMORY

    def __init__(self, root: Path, *, sets_aside: bool = False) -> None:
        super().__init__(root)
        self._aside = presence.aside_of(root)
        self._sets_aside = sets_aside

    @property
    def roots(self) -> tuple[Path, ...]:
        return (self.root, self._aside) if self._aside else (self.root,)

    def asides(self, path: str) -> list[Path]:
        return [root / path for root in self.roots[1:]]

    def first_place(self, path: str) -> Path:
        return self.roots[-1 if self._sets_aside else 0] / path

    def proper_place(self, path: str, value: Memory) -> Path:
        hidden = value.status != "active" and value.category == "procedure" and FROM_TRANSCRIPTS in value.tags
        return self.first_place(path) if hidden else self.root / path

    def is_aside(self, path: str) -> bool:
        return self.locate(path) != self.root / path

    def misplaced(self) -> list[str]:
        """What OpenClaw must not index; or, once Remnic is there, all that was kept from it."""
        roots = self.roots[:1] if self._sets_aside else self.roots[1:]
        found = self.readable(sorted(path for root in roots for path, _ in self._walk(root, "")))
        return [s.path for s in found if self.locate(s.path) != self.proper_place(s.path, s.value)]

    def holds(self, path: str) -> bool:
        named = path.endswith(".md") and not path.rpartition("/")[2].startswith("._")
        return named and bool(layout.tier_of(path))

    def descends(self, path: str) -> bool:
        return bool(layout.tier_of(path)) or (path.partition("/")[0] == "namespaces" and path.count("/") <= 1)

    @staticmethod
    def among_procedures(path: str) -> bool:
        """The best guess at the category of a file that cannot be read."""
        rest = layout.split_namespace(path)[1]
        return rest.startswith("procedures") or rest.rpartition("/")[2].startswith("procedure-")

    def unreadable_as(self, path: str, error: Unreadable) -> tuple[str, str]:
        """Whether an encrypted fact is pending cannot be known, so only such procedures are listed."""
        pane = "procedures" if self.among_procedures(path) else "" if isinstance(error, Locked) else "drafts"
        return pane, well_formed(path)

    def retracted(self, change: FileChange) -> str:
        if not (change.before and change.after):
            return ""
        before, after = (self.parse(change.path, side) for side in (change.before, change.after))
        return before.body * (before.status == "active" and after.status in ("forgotten", "superseded"))

    def parse(self, path: str, content: bytes) -> Memory:
        if content.startswith(_SIDECAR):
            raise NotAnItem("it describes its folder")
        try:
            return read_memory(path, content)
        except Unreadable as error:
            if layout.tier_of(path) == "archive":
                raise NotAnItem(str(error)) from None
            raise

    def in_store(
        self, store: str, tiers: Sequence[str] = ("hot",), clue: bytes = b""
    ) -> Iterator[Stored[Memory]]:
        """The readable memories of one namespace, tier by tier. Files that lack the clue are not parsed."""
        for tier in tiers:
            for folder in sorted(layout.CATEGORY_FOLDERS) if tier == "hot" else [tier]:
                if not (self.root / store / folder).is_symlink():
                    yield from self.readable(
                        sorted(path for path, _ in self.stamps(f"{store}{folder}/")), clue
                    )

    def readable(self, paths: Iterable[str], clue: bytes = b"") -> Iterator[Stored[Memory]]:
        for path in paths:
            with suppress(Unreadable):
                content = self.read(path) or b""
                if clue in content or content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                    yield Stored(path, content, self.parse(path, content))

    def procedures(self, store: str, tiers: Sequence[str] = ("hot",)) -> Iterator[Stored[Memory]]:
        found = self.in_store(store, tiers, b"procedure")
        return (stored for stored in found if stored.value.category == "procedure")

    def procedures_since(self, store: str, moment: float) -> list[str]:
        """The paths at which a miner may have written since then."""
        paths = []
        for day in {iso(moment)[:10], iso(now())[:10]}:
            folder = store + layout.folder_for("procedure", day)
            for root in self.roots:
                with suppress(OSError):
                    paths += [f"{folder}/{entry.name}" for entry in os.scandir(root / folder)]
        return paths

    def fields(self, content: bytes) -> Mapping[str, object]:
        document = Document.parse(content)
        header = document.header()
        # Remnic moves `updated` for reasons of its own, such as recalling the memory.
        header.pop("updated", None)
        return {**header, "status": header.get("status") or "active", _BODY: document.body}

    def transplant(self, names: list[str], source: bytes, content: bytes) -> bytes:
        donor, document = Document.parse(source), Document.parse(content)
        header = donor.header()
        for name in names:
            if name == _BODY:
                document.body = donor.body
            else:
                document.set(name, header.get(name))
        return document.dump()

    def guard(self, path: str) -> AbstractContextManager[object]:
        return notices.file_lock(self.root / layout.split_namespace(path)[0], self.locate(path))

    def announce(self, change: FileChange, actor: str, reason: str) -> None:
        before, after = (
            self.parse(change.path, side) if side else None for side in (change.before, change.after)
        )
        store = self.root / layout.split_namespace(change.path)[0]
        try:
            self.put_in_place(change.path)
            if before and after:
                tombstones.follow(store, before, after)
        finally:
            file, tier = self.locate(change.path), layout.tier_of(change.path)
            notices.announce(store, file, tier, before, after, actor, reason)

    def _patched(self, stored: Stored[Memory], **header: str | None) -> Document:
        document = Document.parse(stored.content)
        for key, value in {"updated": iso(now()), **header}.items():
            document.set(key, value)
        return document

    def promotion(self, stored: Stored[Memory]) -> list[FileChange]:
        """Make it active, and clear whatever would have Remnic take that back."""
        memory = stored.value
        if memory.blocked_by and tombstones.are_sealed(self.root / layout.split_namespace(stored.path)[0]):
            raise Refused("A tombstone blocks it, and only Remnic can write to its encrypted tombstones.")
        # No status means active. Remnic deletes an expired file whatever its status.
        cleared = dict.fromkeys(("status", "expiresAt", "blockedBy", "tombstoneBlockTier"))
        document = self._patched(stored, **cleared, **_OF_A_STATUS)
        if memory.confidence <= DOUBTED:
            document.set("confidence", f"{APPROVED:g}")
            document.set("confidenceTier", "implied")
        if memory.disputed:
            document.set("verificationState", "user_confirmed")
        if "queued-review" in memory.tags:
            document.set("tags", write_list(tag for tag in memory.tags if tag != "queued-review"))
        if memory.held_because:
            document.body = memory.stored_text
        return self._unarchived(stored, document)

    def demotion(self, stored: Stored[Memory]) -> list[FileChange]:
        return self._unarchived(stored, self._patched(stored, status=PENDING, **_OF_A_STATUS))

    def turning_down(self, stored: Stored[Memory], status: str, reason: str) -> FileChange:
        """Remnic 9 still searches what is rejected or quarantined, but not what is forgotten."""
        return self.forgetting(stored, TURNED_DOWN[status] + (reason and f": {reason}"))

    def forgetting(self, stored: Stored[Memory], reason: str) -> FileChange:
        why = json.dumps(reason) if reason else None
        document = self._patched(stored, status="forgotten", forgottenAt=iso(now()), forgottenReason=why)
        return self.change(stored, document.dump())

    def archival(self, stored: Stored[Memory]) -> list[FileChange]:
        at = iso(now())
        document = self._patched(
            stored, status="archived", archivedAt=at, forgottenAt=None, forgottenReason=None
        )
        return self._move(stored, document, f"archive/{at[:10]}")

    def _unarchived(self, stored: Stored[Memory], document: Document) -> list[FileChange]:
        if layout.tier_of(stored.path) != "archive":
            return [self.change(stored, document.dump())]
        day = iso(parse_time(stored.value.created_at) or now())[:10]
        return self._move(stored, document, layout.folder_for(stored.value.category, day))

    def _move(self, stored: Stored[Memory], document: Document, folder: str) -> list[FileChange]:
        """The new file, then the removal of the old."""
        name = stored.path.rpartition("/")[2].removesuffix(".md")
        start = f"{layout.split_namespace(stored.path)[0]}{folder}/{name}"
        paths = (f"{start}-{number}.md" if number else f"{start}.md" for number in count())
        free = next(path for path in paths if not self.stamp(path))
        removal = self.removal(stored.path, stored.content)
        return [replace(self.writing(free, None, document.dump()), mode=removal.mode), removal]

    def supersession(self, stored: Stored[Memory], by: str) -> FileChange:
        """In place and with its attributes, or the miner would write it again."""
        document = self._patched(
            stored, status="superseded", supersededBy=by or None, supersededAt=iso(now())
        )
        return self.change(stored, document.dump())

    def validation(self, stored: Stored[Memory]) -> FileChange:
        document = self._patched(stored, verificationState="user_confirmed", lastValidatedAt=iso(now()))
        return self.change(stored, document.dump())

    def reinforcement(self, stored: Stored[Memory], ids: Sequence[str], lasting: bool) -> FileChange:
        document = self._patched(stored, derived_from=write_list(ids), derived_via="pattern-reinforcement")
        if len(ids) > stored.value.reinforcement_count:
            document.set("reinforcement_count", str(len(ids)))
            document.set("last_reinforced_at", iso(now()))
        if lasting:
            document.set("expiresAt", None)
        return self.change(stored, document.dump())

    def with_attributes(self, stored: Stored[Memory], attributes: Mapping[str, str]) -> FileChange:
        merged = _compact({**stored.value.attributes, **attributes})
        return self.change(stored, self._patched(stored, structuredAttributes=merged).dump())

    def with_body(self, stored: Stored[Memory], body: str) -> FileChange:
        document = self._patched(stored)
        document.body = replace(stored.value, body=body).stored_text
        return self.change(stored, document.dump())

    @staticmethod
    def new_id(category: str) -> str:
        # A category is stored text, and the id becomes a file's name.
        start = category if category in CATEGORIES else "fact"
        return f"{start}-{int(now() * 1000)}-{os.urandom(4).hex()}"

    def creation(self, memory: Memory, beside: str = "") -> FileChange:
        """A new file, in the same namespace as the one at `beside`. Its id must be one of our own."""
        created = iso(parse_time(memory.created_at) or now())
        header = {
            "id": memory.id,
            "category": memory.category,
            "created": created,
            "updated": memory.updated_at or created,
            "source": memory.source,
            "confidence": f"{memory.confidence:g}",
            "confidenceTier": next(tier for floor, tier in _TIERS if memory.confidence >= floor),
            "tags": write_list(memory.tags),
            "entityRef": memory.entity or None,
            "expiresAt": memory.expires_at or None,
            "lineage": write_list(memory.merged_from) if memory.merged_from else None,
            "status": None if memory.status == "active" else memory.status,
            "observedAt": memory.observed_at or None,
            "structuredAttributes": _compact(memory.attributes) if memory.attributes else None,
            "derived_via": "merge" if memory.merged_from else None,
        }
        document = Document.blank()
        for key, value in header.items():
            document.set(key, value)
        document.body = memory.body
        folder = layout.folder_for(memory.category, created[:10])
        path = f"{layout.split_namespace(beside)[0]}{folder}/{memory.id}.md"
        return self.writing(path, None, document.dump())
