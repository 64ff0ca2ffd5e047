"""The folder of drafts.

The plugin accepts `ID.json` unless it is accepted already, so a dismissed draft gets another name.
"""

import os
import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from reclaw_tui.model import limits
from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.records import Draft, Record, SaidOn, Summary
from reclaw_tui.storage.disk.aside import AsideFolder
from reclaw_tui.storage.disk.folder import Stored, inside
from reclaw_tui.storage.disk.json_files import (
    JsonFolder,
    JsonObject,
    dump_object,
    parse_object,
    text_of,
    texts_of,
)
from reclaw_tui.storage.totalreclaw import shapes
from reclaw_tui.text.phrases import listed, quoted

DISMISSED = ("rejected", "superseded")
STATUSES = ("pending", "accepted", *DISMISSED)
_RECORD_ASIDE = ".json.dismissed"
# The plugin must still list it: its import skips only those sessions that have a draft.
_SESSION_ASIDE = ".dismissed.json"
_TYPES = ("manual_record", "session_summary")
# The keys that we add to the plugin's format.
_ORIGIN = "reclaw_origin"
_SAID = "reclaw_said_at"
_SMALL = 16 * 1024
_MERGE_NOTE = re.compile(r"Merged from (\S+(?:, \S+)*) and (\S+)\.")


def new_draft_id() -> str:
    return "draft_" + os.urandom(6).hex()


def merge_note(sources: Sequence[str]) -> str:
    return f"Merged from {listed(sources)}."


def _choice(data: JsonObject, key: str, valid: Sequence[str]) -> str:
    value = text_of(data.get(key)).strip().lower()
    if value not in valid:
        found = f"its {key} is {quoted(value)}" if value else f"it has no {key}"
        raise Unreadable(f"{found}; expected {listed(valid, 'or')}")
    return value


def _draft_type(data: JsonObject) -> str:
    present = [name for name in _TYPES if data.get(name)]
    return (
        present[0] if len(present) == 1 and "draft_type" not in data else _choice(data, "draft_type", _TYPES)
    )


def _content(data: JsonObject) -> Record | Summary:
    draft_type = _draft_type(data)
    payload = data.get(draft_type)
    if not isinstance(payload, dict):
        raise Unreadable(f"it has no {draft_type}")
    if draft_type == "manual_record":
        record = shapes.PAYLOAD.read(payload)
        if not (record.summary.strip() or record.details.strip()):
            raise Unreadable("its record has neither a summary nor details")
        return record
    summary = shapes.SUMMARY.read(payload)
    if not (name := summary.session_id or summary.session_key):
        raise Unreadable("its summary has neither a session_id nor a session_key")
    return replace(summary, session_id=name, session_key=summary.session_key or name)


def _linked(data: JsonObject) -> list[JsonObject]:
    linked = data.get("linked_records") or []
    if not isinstance(linked, list) or not all(isinstance(record, dict) for record in linked):
        raise Unreadable("its linked_records is not a list of records")
    return linked


def _linked_json(record: Record) -> dict[str, Any]:
    fields = shapes.RECORD.write(record)
    if not record.resolution_note:
        del fields["resolution_note"]
    return fields


def _origin(value: object) -> SaidOn | None:
    if not isinstance(value, dict):
        return None
    names = ("agent", "channel", "speaker", "chat", "said_at", "topic")
    return SaidOn(**{name: text_of(value.get(name)) for name in names}, lasting=value.get("lasting") is True)


def _parsed(name: str, content: bytes) -> Draft:
    data = parse_object(content)
    notes = texts_of(data.get("notes"))
    merge = next(filter(None, map(_MERGE_NOTE.fullmatch, notes)), None)
    return Draft(
        id=name,
        status=_choice(data, "status", STATUSES),
        content=_content(data),
        linked=tuple(map(shapes.RECORD.read, _linked(data))),
        created_at=text_of(data.get("created_at")),
        excerpt=text_of(data.get("raw_excerpt")),
        notes=notes,
        merged_from=(*merge[1].split(", "), merge[2]) if merge else (),
        origin=_origin(data.get(_ORIGIN)),
        said_at=text_of(data.get(_SAID)),
    )


_recently_parsed = lru_cache(maxsize=256)(_parsed)


class Drafts(JsonFolder[Draft], AsideFolder[Draft]):
    name = "drafts"
    largest = limits.LARGEST_DRAFT
    commits_in_groups = True

    def holds(self, path: str) -> bool:
        named = path.endswith(".json") and not path.endswith(_SESSION_ASIDE)
        return named and "/" not in path and not path.startswith("._")

    def unreadable_as(self, path: str, error: Unreadable) -> tuple[str, str]:
        return self.pane, self.id_of(path)

    def listed_as(self, path: str) -> str:
        for suffix in (_RECORD_ASIDE, _SESSION_ASIDE):
            if path.endswith(suffix):
                return self.path_of(path.removesuffix(suffix))
        return path

    def set_aside(self) -> set[str]:
        """The drafts that have no file under their usual name."""
        try:
            names = {file.name for file in self.root.iterdir()}
        except OSError:
            return set()
        return set(map(self.listed_as, names)) - names

    def asides(self, path: str) -> list[Path]:
        name = path.removesuffix(".json")
        return [
            inside(self.root, name + suffix) for suffix in (_RECORD_ASIDE, _SESSION_ASIDE) if name != path
        ]

    def proper_place(self, path: str, value: Draft) -> Path:
        if value.status not in DISMISSED:
            return inside(self.root, path)
        of_record, of_session = self.asides(path)
        return of_record if isinstance(value.content, Record) else of_session

    def announce(self, change: FileChange, actor: str, reason: str) -> None:
        self.put_in_place(change.path)

    @staticmethod
    def path_of(draft_id: str) -> str:
        return f"{draft_id}.json"

    def id_of(self, path: str) -> str:
        """A draft goes by its file's name. The id inside is stored text, and never makes a path."""
        return text_of(path.removesuffix(".json"))

    def parse(self, path: str, content: bytes) -> Draft:
        # A decision reads its file to plan, to put it in place and to show it.
        return (_recently_parsed if len(content) < _SMALL else _parsed)(self.id_of(path), content)

    def creation(self, draft: Draft, accepted_at: str = "") -> FileChange:
        content = draft.content
        if isinstance(content, Record):
            draft_type, payload = "manual_record", shapes.PAYLOAD.write(content)
        else:
            draft_type, payload = "session_summary", shapes.SUMMARY.write(content)
        data = {
            "draft_id": draft.id,
            "draft_type": draft_type,
            "status": draft.status,
            "created_at": draft.created_at,
            "raw_excerpt": draft.excerpt,
            "notes": [*draft.notes, *([merge_note(draft.merged_from)] if draft.merged_from else [])],
            "needs_llm_generation": False,
            draft_type: payload,
            "linked_records": [_linked_json(record) for record in draft.linked],
            **({"accepted_at": accepted_at} if accepted_at else {}),
            **({_ORIGIN: asdict(draft.origin)} if draft.origin else {}),
            **({_SAID: draft.said_at} if draft.said_at else {}),
        }
        return self.writing(self.path_of(draft.id), None, dump_object(data))

    def revision(self, stored: Stored[Draft], draft: Draft, accepted_at: str = "") -> FileChange:
        """Write only what differs, so that keys we do not know stay where they are."""
        data, old = parse_object(stored.content), stored.value
        data["status"] = draft.status
        if accepted_at:
            data["accepted_at"] = accepted_at
        elif old.status == "accepted" != draft.status:
            data.pop("accepted_at", None)
        if draft.excerpt != old.excerpt:
            data["raw_excerpt"] = draft.excerpt
        if draft.origin and old.origin and draft.origin != old.origin:
            data[_ORIGIN].update(asdict(draft.origin))
        if draft.said_at != old.said_at:
            data[_SAID] = draft.said_at
        if draft.notes != old.notes:
            data["notes"] = list(draft.notes)
        if draft.content is old.content:
            pass
        elif isinstance(old.content, Record) and isinstance(draft.content, Record):
            data["manual_record"].update(shapes.PAYLOAD.changed(old.content, draft.content))
        elif isinstance(old.content, Summary) and isinstance(draft.content, Summary):
            data["session_summary"].update(shapes.SUMMARY.changed(old.content, draft.content))
        for fields, before, after in zip(_linked(data), old.linked, draft.linked, strict=True):
            fields.update(shapes.RECORD.changed(before, after))
        return self.change(stored, dump_object(data))

    def with_status(self, stored: Stored[Draft], status: str, accepted_at: str = "") -> FileChange:
        return self.revision(stored, replace(stored.value, status=status), accepted_at)
