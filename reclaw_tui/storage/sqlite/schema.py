"""The tables of a store's database: the plugin's, and ours beside them.

Ours are named `reclaw_*`. We add no trigger, column or index to the plugin's.
"""

import sqlite3

RECORDS = "memory_records"
SUMMARIES = "session_summaries"
META = "schema_meta"
ARCHIVE = "reclaw_archive"
DEFERRALS = "reclaw_deferrals"
PAIRS = "reclaw_pairs"
# The ids that a remote memory has had.
FORMER_IDS = "reclaw_backboard_ids"
OUR_META = "reclaw_meta"
# Of all that we store, here and in the history.
VERSION = 3

# The tables that a decision may change, with their keys.
KEYS = {
    RECORDS: "record_id",
    SUMMARIES: "session_id",
    ARCHIVE: "id",
    DEFERRALS: "item",
    PAIRS: "item",
    META: "key",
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


def create_plugin_table(db: sqlite3.Connection, table: str) -> None:
    """Exactly as the plugin would, so that it can be installed on this store later."""
    key, *others = PLUGIN_TABLES[table]
    columns = ", ".join(f"{name} {_PLUGIN_TYPES.get(name, 'TEXT NOT NULL')}" for name in others)
    db.execute(f"CREATE TABLE {table} ({key} TEXT PRIMARY KEY, {columns})")
    for column in _PLUGIN_INDEXES.get(table, ()):
        db.execute(f"CREATE INDEX idx_{table}_{column} ON {table}({column})")


def create_review_tables(db: sqlite3.Connection) -> None:
    """A store has these for its own items, and the history for the agents' files."""
    db.execute(f"CREATE TABLE IF NOT EXISTS {OUR_META} (key TEXT PRIMARY KEY, value TEXT)")
    db.execute(f"CREATE TABLE IF NOT EXISTS {DEFERRALS} (item TEXT PRIMARY KEY, until TEXT)")
    settled = "item TEXT PRIMARY KEY, outcome TEXT, at TEXT, title TEXT, contents TEXT"
    db.execute(f"CREATE TABLE IF NOT EXISTS {PAIRS} ({settled})")
    # By this a store and a history know each other, wherever either is.
    db.execute(f"INSERT OR IGNORE INTO {OUR_META} VALUES ('token', lower(hex(randomblob(8))))")


def create_store_tables(connection: sqlite3.Connection) -> None:
    """Those that are missing."""
    import sqlite_utils

    db = sqlite_utils.Database(connection, execute_plugins=False, recursive_triggers=False)
    for table in sorted(PLUGIN_TABLES.keys() - db.table_names()):
        create_plugin_table(connection, table)
    create_review_tables(connection)
    kept = {
        "id": str,
        "source": str,
        "source_id": str,
        "at": str,
        "cause": str,
        "replaced_by": str,
        "row": str,
    }
    archive = db.create_table(ARCHIVE, kept, pk="id", ignore=True)
    archive.create_index(["source_id"], "reclaw_archive_source_id", if_not_exists=True)
    db.create_table(FORMER_IDS, {"former": str, "id": str}, pk="former", ignore=True)
