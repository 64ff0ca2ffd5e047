"""Sessions in an agent's SQLite database. Only the session and transcript tables are ever queried."""

import math
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from reclaw_tui.model import limits
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.logs.transcripts import Session
from reclaw_tui.sources.openclaw.channels.branches import Event, Raw, Report, Sender, active_branch, parsed
from reclaw_tui.sources.openclaw.channels.session_files import TOO_LARGE
from reclaw_tui.sources.openclaw.channels.session_keys import seconds, session_of, word
from reclaw_tui.storage.discovery.openclaw_agents import Agent
from reclaw_tui.storage.disk.json_files import parse_object
from reclaw_tui.storage.disk.streams import require_plausible
from reclaw_tui.storage.sqlite.foreign_database import columns

_NEWEST_SCHEMA = 23
_NEEDED = {
    "session_nodes": {"session_key", "current_session_id", "entry_json"},
    "transcript_events": {"session_id", "seq", "event_json"},
}
# Columns that stand in for fields of the entry.
_FIELDS = {
    "updated_at": "updatedAt",
    "last_interaction_at": "lastInteractionAt",
    "created_via": "createdVia",
    "spawned_by": "spawnedBy",
    "parent_session_key": "parentSessionKey",
    "hook_external_content_source": "hookExternalContentSource",
    "channel": "channel",
}


def holds_sessions(connection: sqlite3.Connection) -> bool:
    """False for the database of a version that kept its sessions in files. Raises Unreadable."""
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    found = {name: columns(connection, name) for name in _NEEDED}
    if version <= _NEWEST_SCHEMA and not any(found.values()):
        return False
    if version > _NEWEST_SCHEMA or not all(needed <= found[name] for name, needed in _NEEDED.items()):
        raise Unreadable(f"its schema, version {version}, is not known")
    return True


def stored_sessions(connection: sqlite3.Connection, agent: Agent) -> Iterator[tuple[Session, float]]:
    """Each transcript, and when it last changed."""
    nodes = {row["session_key"]: row for row in connection.execute("SELECT * FROM session_nodes")}
    windows: dict[str, dict[str, Any]] = {
        node["current_session_id"]: {"session_key": key} for key, node in nodes.items()
    }
    if {"session_id", "session_key"} <= columns(connection, "session_windows"):
        windows |= {
            row["session_id"]: dict(row) for row in connection.execute("SELECT * FROM session_windows")
        }
    for session_id, window in windows.items():
        node = dict(nodes.get(window["session_key"], {}))
        entry = {_FIELDS[name]: value for name, value in (node | window).items() if name in _FIELDS and value}
        with suppress(Unreadable):
            entry |= parse_object(word(node.get("entry_json")).encode(), math.inf)
        last = connection.execute(
            "SELECT max(seq) FROM transcript_events WHERE session_id = ?", (session_id,)
        ).fetchone()[0]
        times = (entry.get("updatedAt"), window.get("updated_at"), window.get("transcript_updated_at"))
        changed = max(map(seconds, times))
        session = session_of(agent.id, word(window["session_key"]), word(session_id), entry)
        if node.get("current_session_id") != session_id:
            ended_at = seconds(window.get("transcript_updated_at") or window.get("updated_at"))
            session = replace(session, ended="reset", last_activity=ended_at)
        yield replace(session, version=f"{last}:{changed}", place=str(agent.database)), changed


def stored_events(
    connection: sqlite3.Connection, session_id: str, report: Report
) -> Iterator[tuple[Event, Sender]]:
    packed = "event_zstd" if "event_zstd" in columns(connection, "transcript_events") else "NULL"
    select = f"SELECT event_json, {packed} FROM transcript_events AS event"

    def read(clauses: str) -> Iterator[Raw]:
        stored = unpacked = 0
        for text, blob in connection.execute(f"{select} {clauses}", (session_id,)):
            content = word(text).encode() if blob is None else _unpacked(blob, report)
            stored += len(blob if isinstance(blob, bytes) else content)
            require_plausible(unpacked := unpacked + len(content), stored)
            if len(content) > limits.LARGEST_EVENT:
                report(TOO_LARGE)
                content = b""
            yield content.decode(errors="replace")

    # One snapshot for every query, whatever the gateway writes meanwhile.
    connection.execute("BEGIN")
    if not _index_is_current(connection, session_id):
        if not any(True for _ in read("WHERE session_id = ? LIMIT 1")):
            report(f"the transcript of session {session_id} is missing, or in cold storage")
        yield from active_branch(lambda: read("WHERE session_id = ? ORDER BY seq"), report)
        return
    active = (
        "JOIN session_transcript_active_events AS active"
        " ON active.session_id = event.session_id AND event_seq = seq"
        " WHERE active.session_id = ? AND seq > 0 ORDER BY active_position"
    )
    for clauses in ("WHERE session_id = ? AND seq = 0", active):
        yield from ((event, Sender()) for _, event in parsed(read(clauses), report))


def _index_is_current(connection: sqlite3.Connection, session_id: str) -> bool:
    if not columns(connection, "session_transcript_active_events"):
        return False
    if not {"indexed_seq", "needs_rebuild"} <= columns(connection, "session_transcript_index_state"):
        return False
    query = (
        "SELECT 1 FROM session_transcript_index_state WHERE session_id = :id AND NOT needs_rebuild"
        " AND indexed_seq = (SELECT max(seq) FROM transcript_events WHERE session_id = :id)"
    )
    return connection.execute(query, {"id": session_id}).fetchone() is not None


def _unpacked(blob: bytes, report: Report) -> bytes:
    """No more than shows that it is too large."""
    import zstandard

    try:
        return zstandard.ZstdDecompressor().stream_reader(blob).read(limits.LARGEST_EVENT + 1)
    except (zstandard.ZstdError, TypeError):
        report("it has an event that cannot be decompressed")
        return b""
