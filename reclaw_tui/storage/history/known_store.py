"""A store of drafts and records, as the history knows it. Its log follows it to a new place, but no copy."""

import json
import os
from collections.abc import Iterable
from functools import cached_property

from reclaw_tui.storage.history.database import BASELINES, ENTRIES, STORES
from reclaw_tui.storage.history.folders import real
from reclaw_tui.storage.sqlite.database import Database


class KnownStore:
    def __init__(self, database: Database, history: Database) -> None:
        self._database, self._history = database, history
        self._number = 0

    @cached_property
    def _path(self) -> bytes:
        return real(self._database.path)

    @property
    def number(self) -> int:
        """0 until something about it is recorded."""
        if not self._number and (
            known := self._history.select(STORES, f"SELECT id, path, token FROM {STORES}")
        ):
            here = (number for number, path, _ in known if path == self._path)
            linked = (number for number, path, _ in known if os.path.realpath(path) == self._path)
            moved = (
                number
                for number, path, token in known
                if not os.path.lexists(path) and token and token == self._database.meta("token")
            )
            self._number = next(here, 0) or next(linked, 0) or next(moved, 0)
        return self._number

    @property
    def scope(self) -> str:
        return f"store:{self.number}"

    def enter(self, *, marked: bool = True) -> None:
        """Before anything about it is recorded. Unless it is `marked`, its own database is not written."""
        if marked and not self._database.meta("token"):
            with self._database.transaction():
                pass
        row = self._path, self._database.meta("token")
        sql = f"SELECT 1 FROM {STORES} WHERE path = ? AND token IS ?"
        if not self._history.select(STORES, sql, row):
            with self._history.transaction(durable=False) as db:
                db.execute(f"INSERT OR REPLACE INTO {STORES} VALUES (?, ?, ?)", [self.number or None, *row])

    def take_over(self, other: "KnownStore") -> None:
        """Its log, once its memory has been merged into this one."""
        if other.number:
            self.enter()
            with self._history.transaction() as db:
                db.execute(f"UPDATE {ENTRIES} SET scope = ? WHERE scope = ?", [self.scope, other.scope])
                db.execute(
                    f"UPDATE OR IGNORE {BASELINES} SET store = ? WHERE store = ?", [self.number, other.number]
                )

    def baseline(self, source: str) -> set[str] | None:
        """The ids that a source of whole items had at the first look, if that is over."""
        sql = f"SELECT ids FROM {BASELINES} WHERE store = ? AND source = ?"
        rows = self._history.select(BASELINES, sql, [self.number, source])
        return set(json.loads(rows[0][0])) if rows else None

    def set_baseline(self, source: str, ids: Iterable[str]) -> None:
        self.enter(marked=False)
        with self._history.transaction(durable=False) as db:
            sql = f"INSERT OR IGNORE INTO {BASELINES} VALUES (?, ?, ?)"
            db.execute(sql, [self.number, source, json.dumps(list(ids))])
