"""What one memory file says."""

import codecs
import re
from collections.abc import Mapping

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.memories import Memory
from reclaw_tui.sources.remnic.files import layout
from reclaw_tui.sources.remnic.files.frontmatter import Document, read_list
from reclaw_tui.storage.disk.json_files import JsonObject, parse_json, share_of, text_of
from reclaw_tui.text.union import distinct

# What Remnic stores in place of any text that looks like an injection.
REMOVED = "[content removed: unsafe memory text]"
# How the `forgottenReason` starts where `forgotten` stands for another status. These must not change.
TURNED_DOWN = {"rejected": "Rejected in review", "quarantined": "Quarantined in review"}
_TRAILER = "[Attributes: "
_NOTICE = "Explicit capture queued for review."
_SUBMITTED = "\nSubmitted content:"
_REFERENCE = re.compile(r'"((?:[^"\\]|\\.)*)"|\'([^\']*)\'|([^,\s\[\]"\'][^,\]]*)')


def read_memory(path: str, content: bytes) -> Memory:
    document = Document.parse(content)
    header = document.header()
    attributes = _attributes(header.get("structuredAttributes", ""))
    category, forgotten = header.get("category") or "fact", header.get("forgottenReason", "")
    written, reason = _status(path, header), text_of(_json(forgotten)) or forgotten
    status = _meant(category, reason) if written == "forgotten" else written
    sources = _sources(header.get("sources", ""))
    body, trailer = _split_trailer(document.body)
    # The agent is given an active one as it stands, notice and all.
    body, held_because = (body, "") if status == "active" else _unwrapped(body)
    count = header.get("reinforcement_count", "")
    return Memory(
        id=header.get("id", ""),
        category=category,
        body=body,
        status=status,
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
        trailer=trailer,
        entity=header.get("entityRef", ""),
        superseded_at=header.get("supersededAt", ""),
        validated_at=header.get("lastValidatedAt", ""),
        forgotten_reason=reason,
        disputed=header.get("verificationState") == "disputed",
        blocked_by=header.get("blockedBy", ""),
        held_because=held_because,
        quotes=distinct(text_of(source.get("quote")) for source in sources),
        derived_from=_references(header.get("derived_from", "")),
        derived_via=header.get("derived_via", "").strip("\"'"),
        reinforcement_count=int(count) if count.isdecimal() and len(count) < 16 else 0,
        reinforced_at=header.get("last_reinforced_at", ""),
        written_status=written,
        parent_id=header.get("parentId", ""),
        observed_at=_observed(header, sources),
    )


def _split_trailer(body: str) -> tuple[str, str]:
    text, _, last = body.rpartition("\n")
    return (text.rstrip(), last) if last.startswith(_TRAILER) and last.endswith("]") else (body, "")


def _unwrapped(body: str) -> tuple[str, str]:
    """What was submitted in a capture that Remnic held back, and its reason."""
    notice, found, rest = body.partition(_SUBMITTED)
    if not found or not notice.startswith(_NOTICE):
        return body, ""
    submitted, _, requests = rest.rpartition("\n\n")
    if not all(line.startswith("Requested ") for line in requests.split("\n")):
        submitted = rest
    return submitted.strip(), notice.partition("Reason:")[2].strip() or "no reason is given"


def _json(raw: str) -> object:
    try:
        return parse_json(raw) if raw else None
    except ValueError:
        return None


def _attributes(raw: str) -> dict[str, str]:
    pairs = parsed.items() if isinstance(parsed := _json(raw), dict) else ()
    return {text_of(key): text_of(value) for key, value in pairs if isinstance(value, str)}


def _sources(raw: str) -> list[JsonObject]:
    sources = parsed if isinstance(parsed := _json(raw), list) else ()
    return [source for source in sources if isinstance(source, dict)]


def _observed(header: Mapping[str, str], sources: list[JsonObject]) -> str:
    """The time of the last words that it was drawn from."""
    turns = filter(parse_time, (text_of(source.get("observedAt")) for source in sources))
    last = max(turns, key=lambda at: parse_time(at) or 0, default="")
    return next(filter(parse_time, (last, header.get("observedAt", ""), header.get("validAt", ""))), "")


def _references(raw: str) -> tuple[str, ...]:
    """Unlike the other lists, this one is escaped, and a comma within quotes parts nothing."""
    found = _REFERENCE.findall(raw)
    return distinct(re.sub(r"\\(.)", r"\1", double) or single or bare for double, single, bare in found)


def _status(path: str, header: Mapping[str, str]) -> str:
    status = header.get("status") or "active"
    put_away = header.get("archivedAt") or layout.tier_of(path) == "archive"
    return "archived" if status == "active" and put_away else status


def _meant(category: str, reason: str) -> str:
    """What `forgotten` stands for. Only a procedure has ever been shown as rejected."""
    if reason.startswith(TURNED_DOWN["quarantined"]):
        return "quarantined"
    return (
        "rejected" if category == "procedure" and reason.startswith(TURNED_DOWN["rejected"]) else "forgotten"
    )


def _caveats(content: bytes, document: Document) -> tuple[str, ...]:
    caveats = []
    if content.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        caveats.append("Remnic skips this file for its byte-order mark. Any decision removes the mark.")
    if document.newline != "\n":
        caveats.append("Remnic 9 skips this file for its Windows line ends. Later versions read it.")
    if document.rest.lstrip().startswith(REMOVED):
        caveats.append("Remnic removed its text, which looked like an instruction to the agent.")
    return tuple(caveats)
