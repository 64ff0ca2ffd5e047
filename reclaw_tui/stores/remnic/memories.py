"""The memory files of a Remnic store, across its category folders and namespaces."""

import codecs
import json
import os
from collections.abc import Mapping
from contextlib import AbstractContextManager

from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.clock import iso, now, parse_time
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.memories import Memory
from reclaw_tui.stores.folder import Folder, Stored
from reclaw_tui.stores.json_files import share_of, text_of
from reclaw_tui.stores.remnic import layout, notices
from reclaw_tui.stores.remnic.frontmatter import Document, read_list, write_list
from reclaw_tui.text.phrases import listed, quoted
from reclaw_tui.text.union import distinct

PENDING = "pending_review"
STATUSES = ("active", PENDING, "rejected", "quarantined", "superseded", "archived", "forgotten")
_SIDECAR = b"<!-- remnic-directory-sidecar -->"
_TRAILER = "[Attributes: "
_BODY = "text"
_TIERS = ((0.95, "explicit"), (0.7, "implied"), (0.4, "inferred"), (0.0, "speculative"))


class NotAMemory(Unreadable):
    """A file that Remnic keeps among its memories for another purpose."""


def _split_trailer(body: str) -> tuple[str, str]:
    text, _, last = body.rpartition("\n")
    return (text.rstrip(), last) if last.startswith(_TRAILER) and last.endswith("]") else (body, "")


def _attributes(raw: str) -> dict[str, str]:
    try:
        parsed = json.loads(raw) if raw else {}
    except (ValueError, RecursionError):
        return {}
    pairs = parsed.items() if isinstance(parsed, dict) else ()
    return {text_of(key): text_of(value) for key, value in pairs if isinstance(value, str)}


def _status(header: Mapping[str, str]) -> str:
    status = header.get("status") or "active"
    return "archived" if status == "active" and header.get("archivedAt") else status


def _caveats(content: bytes, document: Document) -> tuple[str, ...]:
    caveats = []
    if content.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        caveats.append("Remnic skips this file for its byte-order mark. Any decision removes the mark.")
    if document.newline != "\n":
        caveats.append("Remnic 9 skips this file for its Windows line ends. Later versions read it.")
    return tuple(caveats)


def unknown_status(memory: Memory) -> str:
    """Why Remnic treats a memory as neither active nor pending, if that is so."""
    if memory.status in STATUSES:
        return ""
    return f"its status is {quoted(memory.status)}; expected {listed(STATUSES, 'or')}"


class Memories(Folder[Memory]):
    name = "remnic"

    def holds(self, path: str) -> bool:
        return path.endswith(".md") and layout.is_hot(path) and not path.rpartition("/")[2].startswith("._")

    def descends(self, path: str) -> bool:
        return layout.is_hot(path) or (path.partition("/")[0] == "namespaces" and path.count("/") <= 1)

    @staticmethod
    def among_procedures(path: str) -> bool:
        """The best guess at the category of a file that cannot be read."""
        rest = layout.split_namespace(path)[1]
        return rest.startswith("procedures") or rest.rpartition("/")[2].startswith("procedure-")

    def parse(self, path: str, content: bytes) -> Memory:
        if content.startswith(_SIDECAR):
            raise NotAMemory("it describes its folder")
        document = Document.parse(content)
        header = document.header()
        attributes = _attributes(header.get("structuredAttributes", ""))
        return Memory(
            id=header.get("id", ""),
            category=header.get("category") or "fact",
            body=_split_trailer(document.body)[0],
            status=_status(header),
            source=header.get("source") or "unknown",
            confidence=share_of(header.get("confidence"), 0.8),
            created_at=header.get("created", ""),
            updated_at=header.get("updated", ""),
            expires_at=header.get("expiresAt", ""),
            tags=read_list(header.get("tags", "")),
            attributes=attributes,
            merged_from=read_list(header.get("lineage", "")) if header.get("derived_via") == "merge" else (),
            superseded_by=header.get("supersededBy", ""),
            trajectory_ids=distinct(attributes.get("trajectory_ids", "").split(",")),
            namespace=layout.namespace_of(path),
            caveats=_caveats(content, document),
        )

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
        notices.announce(store, self.locate(change.path), before, after, actor, reason)

    def _patched(self, stored: Stored[Memory], **header: str | None) -> Document:
        document = Document.parse(stored.content)
        for key, value in {"updated": iso(now()), **header}.items():
            document.set(key, value)
        return document

    def promotion(self, stored: Stored[Memory]) -> FileChange:
        # No status means active. Remnic deletes an expired file whatever its status.
        return self.change(stored, self._patched(stored, status=None, expiresAt=None).dump())

    def with_status(self, stored: Stored[Memory], status: str) -> FileChange:
        document = self._patched(stored, status=status, supersededBy=None, supersededAt=None)
        if status == PENDING:
            document.set("archivedAt", None)
        return self.change(stored, document.dump())

    def supersession(self, stored: Stored[Memory], by: str) -> FileChange:
        """In place and with its attributes, or the miner would write it again."""
        document = self._patched(
            stored, status="superseded", supersededBy=by or None, supersededAt=iso(now())
        )
        return self.change(stored, document.dump())

    def with_body(self, stored: Stored[Memory], body: str) -> FileChange:
        document = self._patched(stored)
        document.body = "\n\n".join(filter(None, (body, _split_trailer(document.body)[1])))
        return self.change(stored, document.dump())

    @staticmethod
    def new_id(category: str) -> str:
        return f"{category}-{int(now() * 1000)}-{os.urandom(2).hex()}"

    def creation(self, memory: Memory, beside: str = "") -> FileChange:
        """A new file, in the same namespace as the one at `beside`. Its id must be one of our own."""
        created = iso(parse_time(memory.created_at) or now())
        compact = json.dumps(dict(memory.attributes), ensure_ascii=False, separators=(",", ":"))
        header = {
            "id": memory.id,
            "category": memory.category,
            "created": created,
            "updated": memory.updated_at or created,
            "source": memory.source,
            "confidence": f"{memory.confidence:g}",
            "confidenceTier": next(tier for floor, tier in _TIERS if memory.confidence >= floor),
            "tags": write_list(memory.tags),
            "expiresAt": memory.expires_at or None,
            "lineage": write_list(memory.merged_from) if memory.merged_from else None,
            "status": None if memory.status == "active" else memory.status,
            "structuredAttributes": compact if memory.attributes else None,
            "derived_via": "merge" if memory.merged_from else None,
        }
        document = Document.blank()
        for key, value in header.items():
            document.set(key, value)
        document.body = memory.body
        folder = "procedures" if memory.category == "procedure" else "facts"
        path = f"{layout.split_namespace(beside)[0]}{folder}/{created[:10]}/{memory.id}.md"
        return FileChange(self.name, path, None, document.dump())
