"""Writing the journal's own rows, and the rows and reviewed texts that a decision changes."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from reclaw_tui.journal.encoding import Stored, StoredText, encode
from reclaw_tui.journal.file_writes import Write
from reclaw_tui.journal.history import History
from reclaw_tui.model.changes import (
    Change,
    Decision,
    FileChange,
    RemoteChange,
    Rewrite,
    RowChange,
    TextChange,
)
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import Stale
from reclaw_tui.model.texts import ABSENT, Text
from reclaw_tui.storage.history.files import NEW_STAMP
from reclaw_tui.storage.review_state import is_of_store
from reclaw_tui.storage.sqlite import row_changes
from reclaw_tui.storage.sqlite.database import Database, set_meta
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.safe import shorten, well_formed

# Sees the changed rows while the agent cannot write, and may still refuse them.
Verify = Callable[[], None] | None
_STEP = "INSERT INTO reclaw_steps (at, actor, action, reason, reverts) VALUES (?, ?, ?, ?, ?)"
_ENTRY = """INSERT INTO reclaw_entries (step, action, title, state, last_step, reverts, scope, changes)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?)"""
_FLIP = """UPDATE reclaw_entries SET last_step = (SELECT step FROM reclaw_entries WHERE id = ?1),
    state = CASE state WHEN 'undone' THEN 'done' ELSE 'undone' END
    WHERE id = (SELECT reverts FROM reclaw_entries WHERE id = ?1)"""


@dataclass
class Step:
    """One undo step. It is written with its first decision, so an empty one leaves no trace."""

    actor: str
    action: str
    reason: str = ""
    reverts: int | None = None
    id: int | None = None


class Prepared(NamedTuple):
    """A decision that has been fitted to the files as they are."""

    decision: Decision
    writes: Sequence[Write] = ()
    # The entry that it undoes or redoes.
    reverts: int | None = None
    verify: Verify = None


class Recorder:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._history, self._store = stores.history, stores.database

    def _rows(self, changes: Sequence[Change], database: Database) -> list[RowChange]:
        return [c for c in changes if isinstance(c, RowChange) and self._stores.database_for(c) is database]

    def _is_of_store(self, decision: Decision) -> bool:
        return (
            all(map(is_of_store, decision.subjects[:1]))
            and not any(isinstance(c, TextChange) for c in decision.changes)
        ) or any(
            isinstance(change, RemoteChange)
            or (isinstance(change, RowChange) and self._stores.database_for(change) is self._store)
            or (isinstance(change, FileChange) and is_of_store(change.folder))
            for change in decision.changes
        )

    def _scope(self, decision: Decision, stored: Sequence[Stored]) -> str:
        """What must be open for it to be listed and undone."""
        if self._is_of_store(decision):
            return self._stores.known.scope
        of_files = (f"file:{change.of}" for change in stored if isinstance(change, StoredText))
        folder = "".join(decision.subjects[:1]).partition(":")[0]
        return next(of_files, f"folder:{folder}" if folder in self._stores.folders else "")

    def record(self, group: Sequence[Prepared], step: Step, state: str = "pending") -> tuple[list[int], int]:
        """With all that they change in the history itself. Returns the entries and the step."""
        if any(self._is_of_store(one.decision) for one in group):
            self._stores.known.enter()
        entries: list[int] = []
        with self._history.transaction(durable=state != "pending") as db:
            said = [iso(now()), step.actor, step.action, well_formed(step.reason), step.reverts]
            step_id = step.id or db.execute(_STEP, said).lastrowid or 0
            for decision, _, reverts, _ in group:
                for row in self._rows(decision.changes, self._history):
                    row_changes.apply(self._history, db, row)
                stored = [self._stored(db, c) if isinstance(c, TextChange) else c for c in decision.changes]
                about = [step_id, decision.action, shorten(well_formed(decision.title), 200), state]
                links = [None if reverts else step_id, reverts, self._scope(decision, stored)]
                entries.append(entry := db.execute(_ENTRY, [*about, *links, encode(stored)]).lastrowid or 0)
                subjects = ((entry, item) for item in dict.fromkeys(decision.subjects))
                db.executemany("INSERT INTO reclaw_subjects (entry, item) VALUES (?, ?)", subjects)
        return entries, step_id

    def _stored(self, db: sqlite3.Connection, change: TextChange) -> StoredText:
        files = self._stores.files
        file = files.enter(db, self._stores.writers[change.folder].address(change.path))
        known: dict[int, Text] = {}

        def numbers(side: Rewrite | None) -> tuple[int, ...]:
            base, found = ABSENT, []
            for text in side or ():
                # Where nothing waits, the two sides are the same texts.
                base = known[id(text)] = files.texts.store(db, file.id, known.get(id(text), text), base)
                found.append(base.number)
            return tuple(found)

        stored = StoredText(file.id, numbers(change.file), numbers(change.reviewed), change.optional)
        if change.reviewed:
            if (
                file.reviewed != stored.reviewed[0]
                and files.texts.load(file.reviewed) != change.reviewed.before
            ):
                raise Stale(f"What was reviewed of {change.path} has changed since.")
            files.update(db, file.id, reviewed=stored.reviewed[1])
        return stored

    @property
    def _mark(self) -> str:
        """Under this key, a store names the last entry of this history whose rows it has."""
        return f"applied:{self._history.meta('token')}"

    def apply_rows(self, group: Sequence[Prepared], entry: int) -> None:
        """In one short transaction of the store's."""
        if not any(self._rows(one.decision.changes, self._store) for one in group):
            return
        mark = self._mark
        with self._store.transaction() as db:
            for decision, _, _, verify in group:
                for change in self._rows(decision.changes, self._store):
                    row_changes.apply(self._store, db, change)
                if verify:
                    verify()
            set_meta(db, mark, str(entry))

    def has_rows(self, entry: int, changes: Sequence[Change]) -> bool:
        """Whether the store has all that the entry changes in it."""
        return not self._rows(changes, self._store) or int(self._store.meta(self._mark) or 0) >= entry

    def finish(self, entries: Sequence[int]) -> None:
        with self._history.transaction(durable=False) as db:
            db.executemany("UPDATE reclaw_entries SET state = 'done' WHERE id = ?", zip(entries))
            db.executemany(_FLIP, zip(entries))
            for entry, change in self._texts(entries):
                if change.file:
                    self._stores.files.update(db, change.of, written=change.file[1], writer=entry)

    def _texts(self, entries: Sequence[int]) -> list[tuple[int, StoredText]]:
        history = History(self._stores)
        return [(entry, change) for entry in history.with_texts(entries) for change in history.texts(entry)]

    def take_back(self, entries: Sequence[int], changes: Sequence[Change], writes: Sequence[Write]) -> None:
        """If this raises, the entries stay pending: they are all that says what is half done."""
        for write in reversed(writes):
            write.take_back()
        if self._rows(changes, self._store) and self.has_rows(entries[0], changes):
            mark = self._mark
            with self._store.transaction() as db:
                self._reverse_rows(self._store, db, changes)
                set_meta(db, mark, str(entries[0] - 1))
        with self._history.transaction() as db:
            self._reverse_rows(self._history, db, changes)
            for _, text in self._texts(entries):
                sql = f"UPDATE files SET reviewed = ?, {NEW_STAMP} WHERE reviewed = ? AND id = ?"
                db.executemany(sql, [(*text.reviewed, text.of)] * bool(text.reviewed))
            (step,) = db.execute("SELECT step FROM reclaw_entries WHERE id = ?", entries[:1]).fetchone()
            db.executemany("DELETE FROM reclaw_subjects WHERE entry = ?", zip(entries))
            db.executemany("DELETE FROM reclaw_entries WHERE id = ?", zip(entries))
            if not db.execute("SELECT 1 FROM reclaw_entries WHERE step = ?", [step]).fetchone():
                db.execute("DELETE FROM reclaw_steps WHERE id = ?", [step])

    def _reverse_rows(self, database: Database, db: sqlite3.Connection, changes: Sequence[Change]) -> None:
        for change in reversed(self._rows(changes, database)):
            with suppress(Stale):
                row_changes.apply(database, db, change.reversed())

    def pass_over(self, entry: int) -> None:
        with self._history.transaction(durable=False) as db:
            db.execute("UPDATE reclaw_entries SET state = 'stuck' WHERE id = ? AND state = 'done'", [entry])
