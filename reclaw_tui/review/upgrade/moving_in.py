"""Moving a store's log, and what it knew of the agents' files, into the history.

The store is marked first, so that no earlier release writes to it again. One transaction then copies all of
it, and only then is it removed from the store. After a kill, the next start goes on from where this was.

What is known of a file waits in the table `former` until a run has that file open, since a store's key
does not tell its folder.
"""

import json
import sqlite3
import time
from collections import defaultdict
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from reclaw_tui.model.errors import StoreError
from reclaw_tui.storage.discovery.places import key_of
from reclaw_tui.storage.history.database import BASELINES, ENTRIES, FORMER, STEPS, SUBJECTS
from reclaw_tui.storage.history.known_store import KnownStore
from reclaw_tui.storage.review_state import is_of_store
from reclaw_tui.storage.sqlite import schema
from reclaw_tui.storage.sqlite.database import Database, set_meta

_DOCUMENTS, _VERSIONS, _REVIEWED = "reclaw_documents", "reclaw_versions", "reclaw_reviewed"
# These keep each transaction short, since the plugin waits for no lock.
_ROWS_AT_ONCE, _PAGES_AT_ONCE, _PAUSE = 100, 200, 0.002

Json = dict[str, Any]


def _rows(database: Database, table: str) -> list[Json]:
    return list(map(dict, database.select(table, f"SELECT * FROM {table} ORDER BY rowid")))


def _insert(db: sqlite3.Connection, table: str, rows: list[Json]) -> None:
    for row in rows:
        sql = f"INSERT OR IGNORE INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        db.execute(sql, list(row.values()))


def first_decision(store: Database) -> list[tuple[object, ...]]:
    """Two stores that have the same began as one."""
    sql = f"SELECT at, actor, changes FROM {ENTRIES} e JOIN {STEPS} s ON s.id = e.step ORDER BY e.id LIMIT 1"
    return list(map(tuple, store.select(ENTRIES, sql))) if STEPS in store.tables() else []


def place_of(change: Json) -> tuple[str, str] | None:
    """The store's key and the path, if it is a change of an agent's file or of what was reviewed of it."""
    if change.get("table") == _REVIEWED:
        row = change["after"] or change["before"]
        return row["folder"], row["path"]
    is_note = "hunks" in change or change.get("folder", "").startswith("notes/")
    return (change["folder"], change["path"]) if is_note else None


def placeholder(folder: str, path: str) -> Json:
    """Until the file's history is converted, an undo says that its store is not open."""
    return {"folder": folder, "path": path, "before": None, "after": None, "mode": None}


class MovingIn:
    def __init__(self, store: Database, history: Database) -> None:
        self._store, self._history, self._known = store, history, KnownStore(store, history)
        self._files: dict[tuple[str, str], Json] = defaultdict(dict)

    def run(self) -> None:
        """A store that is open only for reading is copied, and stays as it is."""
        self._known.enter(marked=False)
        if not self._store.read_only:
            with self._store.transaction():
                pass
            self._known.enter()
        mark = f"took:{self._store.meta('token')}:{key_of(self._store.path)}"
        if self._history.meta(mark) is None:
            with self._history.transaction() as db:
                set_meta(db, mark, str(self._copy(db)))
        if not self._store.read_only:
            self._remove(self._history.meta(mark) or "0")

    def _copy(self, db: sqlite3.Connection) -> int:
        """Returns the last entry. In an empty history, each keeps its number."""
        steps, entries = (
            db.execute(f"SELECT coalesce(max(id), 0) FROM {table}").fetchone()[0]
            for table in (STEPS, ENTRIES)
        )

        def moved(row: Json, offset: int, *columns: str) -> Json:
            return row | {name: row[name] + offset for name in columns if isinstance(row[name], int)}

        _insert(db, STEPS, [moved(row, steps, "id", "reverts") for row in _rows(self._store, STEPS)])
        subjects = [moved(row, entries, "entry") for row in _rows(self._store, SUBJECTS)]
        _insert(db, SUBJECTS, [row for row in subjects if not str(row["item"]).startswith("folder:")])
        firsts = {row["entry"]: str(row["item"]) for row in reversed(subjects)}
        for row in _rows(self._store, ENTRIES):
            row = moved(moved(row, steps, "step", "last_step"), entries, "id", "reverts")
            _insert(db, ENTRIES, [self._entry(row, firsts.get(row["id"], ""))])
        for table in (schema.DEFERRALS, schema.PAIRS):
            _insert(
                db, table, [row for row in _rows(self._store, table) if not is_of_store(str(row["item"]))]
            )
        _insert(
            db,
            schema.OUR_META,
            [row for row in _rows(self._store, schema.OUR_META) if row["key"].startswith("scrub:")],
        )
        self._gather_files(db)
        sql = f"INSERT INTO {FORMER} VALUES (?, ?, ?, ?)"
        db.executemany(
            sql, ((self._known.number, *place, json.dumps(data)) for place, data in self._files.items())
        )
        return int(db.execute(f"SELECT coalesce(max(id), 0) FROM {ENTRIES}").fetchone()[0])

    def _entry(self, row: Json, subject: str) -> Json:
        """A damaged one stays as it is."""
        row["scope"] = self._known.scope
        with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
            changes = [(place_of(change), change) for change in json.loads(row["changes"])]
            places = dict.fromkeys(place for place, _ in changes if place)
            for place in places:
                own = [change for its, change in changes if its == place]
                self._files[place].setdefault("decisions", []).append([row["id"], row["action"], own])
            if places:
                others = (change for place, change in changes if not place)
                row["changes"] = json.dumps([*others, *(placeholder(*place) for place in places)])
            if not is_of_store(subject) and subject.partition(":")[0].endswith("/pending"):
                row["scope"] = f"folder:{subject.partition(':')[0]}"
            elif places and not any(
                map(self._is_of_store, (change for place, change in changes if not place))
            ):
                row["scope"] = FORMER
        return row

    @staticmethod
    def _is_of_store(change: Json) -> bool:
        is_review_state = change.get("table") in (schema.DEFERRALS, schema.PAIRS)
        return is_of_store(change["key"] if is_review_state else change.get("folder", ""))

    def _gather_files(self, db: sqlite3.Connection) -> None:
        places = {}
        for row in _rows(self._store, _DOCUMENTS):
            if "/" in row["folder"]:
                places[row["id"]] = place = row["folder"], row["path"]
                self._files[place]["order"] = row["entries"].split()
            else:
                ids = json.dumps(list(map(unquote, row["entries"].split())))
                _insert(db, BASELINES, [{"store": self._known.number, "source": row["folder"], "ids": ids}])
        for row in _rows(self._store, _VERSIONS):
            if row["document"] in places:
                self._files[places[row["document"]]].setdefault("versions", []).append(row)
        for row in _rows(self._store, _REVIEWED):
            self._files[row["folder"], row["path"]].setdefault("reviewed", {})[row["entry"]] = row

    def _run(self, sql: str) -> int:
        with self._store.transaction(durable=False) as db:
            db.execute("PRAGMA secure_delete = ON")
            count = db.execute(sql).rowcount
        time.sleep(_PAUSE)
        return count

    def _remove(self, last_entry: str) -> None:
        """Nothing of it stays, even in free pages. While the table of entries is there, this is not done."""
        with self._store.transaction() as db:
            set_meta(db, f"applied:{self._history.meta('token')}", last_entry)
            db.execute("PRAGMA secure_delete = ON")
            db.execute(f"DELETE FROM {schema.OUR_META} WHERE key GLOB 'scrub:*'")
            for table in (schema.DEFERRALS, schema.PAIRS):
                items = (
                    item
                    for (item,) in db.execute(f"SELECT item FROM {table}").fetchall()
                    if not is_of_store(str(item))
                )
                db.executemany(f"DELETE FROM {table} WHERE item = ?", zip(items))
        tables = [
            one
            for one in (_VERSIONS, _REVIEWED, _DOCUMENTS, SUBJECTS, STEPS, ENTRIES)
            if one in self._store.tables()
        ]
        for table in tables:
            self._empty(table)
        # What an earlier release deleted was not overwritten. Rows of zeros now take those pages.
        ((size,),) = self._store.select(ENTRIES, "PRAGMA page_size")
        while free := self._store.select(ENTRIES, "PRAGMA freelist_count")[0][0]:
            self._run(
                f"INSERT INTO {ENTRIES} (changes) VALUES (zeroblob({size * min(free, _PAGES_AT_ONCE)}))"
            )
        self._empty(ENTRIES, 1)
        for table in tables:
            self._run(f"DROP TABLE {table}")
        with suppress(StoreError):
            self._store.checkpoint()

    def _empty(self, table: str, at_once: int = _ROWS_AT_ONCE) -> None:
        while self._run(f"DELETE FROM {table} WHERE rowid IN (SELECT rowid FROM {table} LIMIT {at_once})"):
            pass
