"""What OpenClaw's memory plugin records: where a promotion came from, backups of MEMORY.md, and searches."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.entries import Lines
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.logs.traces import Basis, LogLine, NamedSession, Shown, Snapshot
from reclaw_tui.sources.openclaw.channels.session_keys import seconds
from reclaw_tui.storage.discovery.places import exists
from reclaw_tui.storage.disk.json_files import JsonObject, objects_at, parse_object, text_at, text_of
from reclaw_tui.storage.log_files import objects_in
from reclaw_tui.storage.sqlite.foreign_database import columns, reading

_MARKER = re.compile(r"openclaw-memory-promotion:(\S+)")
_BASES: dict[object, Basis] = {"owner": "person", "agent": "agent"}
_STATE = """SELECT CAST(value_json AS BLOB) FROM plugin_state_entries
    WHERE plugin_id = 'memory-core' AND namespace = ? ORDER BY created_at, entry_key"""
_ORIGINS = (
    "SELECT session_id, origin_class FROM memory_entry_origins WHERE entry_key = ? ORDER BY observed_at"
)


def _state(databases: Sequence[Path], namespace: str) -> list[JsonObject]:
    values = []
    for database in filter(exists, databases):
        with suppress(Unreadable), reading(database) as connection:
            for (stored,) in connection.execute(_STATE, [namespace]):
                with suppress(Unreadable):
                    values.append(parse_object(stored or b"", math.inf))
    return values


def promotion_of(lines: Lines, database: Path) -> NamedSession | None:
    if (marker := _MARKER.search(lines[0])) and exists(database):
        with suppress(Unreadable), reading(database) as connection:
            for session, kind in (
                connection.execute(_ORIGINS, [marker[1]])
                if columns(connection, "memory_entry_origins")
                else ()
            ):
                evidence = f"OpenClaw promoted it, and records its origin as {text_of(kind)}"
                return NamedSession(text_of(session), evidence, basis=_BASES.get(kind, ""))
    return None


def backups_in(databases: Sequence[Path], workspace: Path) -> Iterator[Snapshot]:
    """Of MEMORY.md, as it was before each night's rewriting."""
    for stored in _state(databases, "dreaming-memory-backups"):
        backup = next(objects_at(stored, "value"), stored)
        at = parse_time(text_at(backup, "createdAt")) or seconds(backup.get("createdAt"))
        if at and Path(text_at(stored, "workspaceDir") or workspace).name == workspace.name:
            yield Snapshot(at, text_at(backup, "content"), "a backup that OpenClaw made before dreaming")


def searches_in(log: Path, workspace: Path) -> Iterator[LogLine]:
    """They name no session."""
    if log.suffix == ".sqlite":
        events = (
            event for stored in _state([log], "memory-host.events") for event in objects_at(stored, "event")
        )
    else:
        events = (event for _, event in objects_in(log))
    for position, event in enumerate(events):
        query, at = text_at(event, "query"), parse_time(text_at(event, "timestamp")) or 0.0
        if text_at(event, "type").startswith("memory.recall.") and not query.startswith("__dreaming_"):
            spans = (
                (text_at(one, "path"), one.get("startLine"), one.get("endLine"))
                for one in objects_at(event, "results")
            )
            shown = tuple(
                Shown(f"{workspace}/{path}", lines=range(first, last + 1))
                for path, first, last in spans
                if isinstance(first, int) and isinstance(last, int)
            )
            yield LogLine(
                position, at, "tool", tool="notes", shown=shown, begins=True, alone=True, prompt=query
            )
