"""The history's database. docs/stores.md says what each table holds."""

import sqlite3

from reclaw_tui.storage.sqlite import schema
from reclaw_tui.storage.sqlite.database import Database

STEPS, ENTRIES, SUBJECTS = "reclaw_steps", "reclaw_entries", "reclaw_subjects"
FILES, TEXTS, VERSIONS, DEPARTED = "files", "texts", "versions", "departed"
FOLDERS, STORES, BASELINES, BLAMES = "folders", "stores", "baselines", "blames"
ORIGINS, PROOFREAD, NOTICES = "origins", "proofread", "notices"
# What an earlier format knew of a file that no run has had open since.
FORMER = "former"

# Paths are bytes, since a folder's name need not be text.
_TABLES = f"""
    CREATE TABLE {STEPS} (
        id INTEGER PRIMARY KEY, at TEXT, actor TEXT, action TEXT, reason TEXT, reverts INTEGER);
    CREATE TABLE {ENTRIES} (
        id INTEGER PRIMARY KEY AUTOINCREMENT, step INTEGER, action TEXT, title TEXT, state TEXT,
        last_step INTEGER, reverts INTEGER, scope TEXT, changes TEXT);
    CREATE INDEX entries_by_step ON {ENTRIES} (step);
    CREATE INDEX entries_by_last_step ON {ENTRIES} (last_step);
    CREATE INDEX entries_by_state ON {ENTRIES} (state);
    CREATE INDEX entries_by_scope ON {ENTRIES} (scope);
    CREATE TABLE {SUBJECTS} (entry INTEGER, item TEXT, PRIMARY KEY (entry, item));
    CREATE INDEX subjects_by_item ON {SUBJECTS} (item);
    CREATE TABLE {STORES} (id INTEGER PRIMARY KEY, path BLOB UNIQUE, token TEXT);
    CREATE TABLE {BASELINES} (store INTEGER, source TEXT, ids TEXT, PRIMARY KEY (store, source));
    CREATE TABLE {FOLDERS} (
        path BLOB, source TEXT, kind TEXT, base BLOB, inode INTEGER, PRIMARY KEY (path, source, kind));
    CREATE TABLE {FILES} (
        id INTEGER PRIMARY KEY, location BLOB UNIQUE, reached BLOB, seed TEXT UNIQUE, stamp TEXT,
        access TEXT DEFAULT '', seen INTEGER DEFAULT 0, reviewed INTEGER DEFAULT 0,
        written INTEGER DEFAULT 0, writer INTEGER DEFAULT 0);
    CREATE INDEX files_by_reach ON {FILES} (reached);
    CREATE TABLE {TEXTS} (id INTEGER PRIMARY KEY, file INTEGER, base INTEGER, weight INTEGER, delta TEXT);
    CREATE INDEX texts_by_file ON {TEXTS} (file);
    CREATE TABLE {VERSIONS} (id INTEGER PRIMARY KEY, file INTEGER, text INTEGER, at REAL, writer INTEGER);
    CREATE INDEX versions_by_file ON {VERSIONS} (file);
    CREATE TABLE {DEPARTED} (
        file INTEGER, id TEXT, at REAL, text INTEGER, role TEXT, lines TEXT, words TEXT, heading TEXT,
        subject TEXT, about TEXT, PRIMARY KEY (file, id));
    CREATE TABLE {FORMER} (store INTEGER, folder TEXT, path TEXT, data TEXT);
    CREATE TABLE {BLAMES} (id TEXT PRIMARY KEY, versions TEXT);
    CREATE TABLE {ORIGINS} (
        id TEXT, words TEXT, session TEXT, at REAL, basis TEXT, tool TEXT, outside TEXT, passage TEXT,
        former TEXT, PRIMARY KEY (id, words, session));
    CREATE INDEX origins_outside ON {ORIGINS} (id) WHERE outside != '';
    CREATE TABLE {PROOFREAD} (digest TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE {NOTICES} (key TEXT PRIMARY KEY, holder TEXT, message TEXT, state TEXT)
"""


class HistoryDatabase(Database):
    _needed, _is_shared = frozenset({FILES}), False

    @staticmethod
    def _create_tables(db: sqlite3.Connection) -> None:
        schema.create_review_tables(db)
        for statement in _TABLES.split(";"):
            db.execute(statement)
