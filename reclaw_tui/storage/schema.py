"""The tables of the database: the plugin's, and ours beside them.

Ours are named `reclaw_*`. We add no trigger, column or index to the plugin's.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlite_utils import Database

RECORDS = "memory_records"
SUMMARIES = "session_summaries"
META = "schema_meta"
ARCHIVE = "reclaw_archive"
DEFERRALS = "reclaw_deferrals"
PAIRS = "reclaw_pairs"
# The ids that a remote memory has had.
FORMER_IDS = "reclaw_backboard_ids"
DOCUMENTS = "reclaw_documents"
VERSIONS = "reclaw_versions"
REVIEWED = "reclaw_reviewed"

# The tables that a decision may change, with their keys.
KEYS = {
    RECORDS: "record_id",
    SUMMARIES: "session_id",
    ARCHIVE: "id",
    DEFERRALS: "item",
    PAIRS: "item",
    META: "key",
    REVIEWED: "entry",
}

_PLUGIN_COLUMNS = {
    META: "key value updated_at",
    RECORDS: """record_id category summary details commands_involved files_involved tools_involved
        source_pointer session_id channel_id trust_class confidence created_at last_validated_at
        supersedes conflicts_with resolution_note""",
    SUMMARIES: """session_id session_key channel_id source_surface started_at ended_at goal outcome
        decisions blockers notable_commands notable_files notable_tools linked_record_ids summary_text
        source_pointer confidence""",
}
PLUGIN_TABLES = {table: tuple(columns.split()) for table, columns in _PLUGIN_COLUMNS.items()}
_PLUGIN_TYPES = {
    "confidence": "REAL NOT NULL",
    "resolution_note": "TEXT",
    "session_key": "TEXT NOT NULL UNIQUE",
}
_PLUGIN_INDEXES = {RECORDS: ("summary", "category", "session_id"), SUMMARIES: ("ended_at",)}


def create_plugin_table(db: "Database", table: str) -> None:
    """Exactly as the plugin would, so that it can be installed on this store later."""
    key, *others = PLUGIN_TABLES[table]
    columns = ", ".join(f"{name} {_PLUGIN_TYPES.get(name, 'TEXT NOT NULL')}" for name in others)
    db.execute(f"CREATE TABLE {table} ({key} TEXT PRIMARY KEY, {columns})")
    for column in _PLUGIN_INDEXES.get(table, ()):
        db.execute(f"CREATE INDEX idx_{table}_{column} ON {table}({column})")


def _version_1(db: "Database") -> None:
    db.create_table("reclaw_meta", {"key": str, "value": str}, pk="key")
    db.create_table(
        "reclaw_steps",
        {"id": int, "at": str, "actor": str, "action": str, "reason": str, "reverts": int},
        pk="id",
    )
    entries = db.create_table(
        "reclaw_entries",
        {
            "id": int,
            "step": int,
            "action": str,
            "title": str,
            "state": str,
            "last_step": int,
            "reverts": int,
            "changes": str,
        },
        pk="id",
    )
    for column in ("step", "last_step", "state"):
        entries.create_index([column], f"reclaw_entries_{column}")
    subjects = db.create_table("reclaw_subjects", {"entry": int, "item": str}, pk=("entry", "item"))
    subjects.create_index(["item"], "reclaw_subjects_item")
    archive = db.create_table(
        ARCHIVE,
        {"id": str, "source": str, "source_id": str, "at": str, "cause": str, "replaced_by": str, "row": str},
        pk="id",
    )
    archive.create_index(["source_id"], "reclaw_archive_source_id")
    db.create_table(DEFERRALS, {"item": str, "until": str}, pk="item")
    db.create_table(PAIRS, {"item": str, "outcome": str, "at": str, "title": str, "contents": str}, pk="item")
    db.create_table(FORMER_IDS, {"former": str, "id": str}, pk="former")


def _version_2(db: "Database") -> None:
    place = {"folder": str, "path": str}
    documents = db.create_table(DOCUMENTS, {"id": int, **place, "entries": str, "revision": int}, pk="id")
    documents.create_index(["folder", "path"], "reclaw_documents_place", unique=True)
    seen = {"lines": str, "role": str, "parent": str, "merged_into": str, "first_look": int, "baseline": int}
    versions = db.create_table(
        VERSIONS, {"id": int, "document": int, "entry": str, "at": float, **seen}, pk="id"
    )
    versions.create_index(["document"], "reclaw_versions_document")
    decided = {"lines": str, "parent": str, "gone": int, "checksum": int}
    reviewed = db.create_table(REVIEWED, {"entry": str, **place, **decided}, pk="entry")
    reviewed.create_index(["folder", "path", "checksum"], "reclaw_reviewed_place")


# Append only: a store at version N has had the first N of these.
MIGRATIONS: tuple[Callable[["Database"], None], ...] = (_version_1, _version_2)
VERSION = len(MIGRATIONS)
