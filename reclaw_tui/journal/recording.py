"""Writing the journal's own rows, in the transaction that changes the agent's."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from reclaw_tui.journal.encoding import encode
from reclaw_tui.journal.file_writes import Write
from reclaw_tui.model.changes import Change, Decision, RowChange
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.errors import Stale
from reclaw_tui.storage import row_changes
from reclaw_tui.storage.database import Database
from reclaw_tui.text.safe import shorten, well_formed

# Sees the changed rows while the agent cannot write, and may still refuse them.
Verify = Callable[[], None] | None
_STEP = "INSERT INTO reclaw_steps (at, actor, action, reason, reverts) VALUES (?, ?, ?, ?, ?)"
_ENTRY = """INSERT INTO reclaw_entries (step, action, title, state, last_step, reverts, changes)
    VALUES (?, ?, ?, ?, ?, ?, ?)"""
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


def _rows_of(changes: Sequence[Change]) -> list[RowChange]:
    return [change for change in changes if isinstance(change, RowChange)]


class Recorder:
    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, group: Sequence[Prepared], step: Step, state: str = "pending") -> tuple[list[int], int]:
        """Returns the entries and the step."""
        texts = [(shorten(one.decision.title, 200), encode(one.decision.changes)) for one in group]
        entries: list[int] = []
        with self._database.transaction(durable=state != "pending") as db:
            said = [iso(now()), step.actor, step.action, well_formed(step.reason), step.reverts]
            step_id = step.id or db.execute(_STEP, said).lastrowid or 0
            for (decision, _, reverts, verify), (title, encoded) in zip(group, texts, strict=True):
                for change in _rows_of(decision.changes):
                    row_changes.apply(self._database, db, change)
                if verify:
                    verify()
                row = [step_id, decision.action, title, state, None if reverts else step_id, reverts, encoded]
                entries.append(entry := db.execute(_ENTRY, row).lastrowid or 0)
                for item in dict.fromkeys(decision.subjects):
                    db.execute("INSERT INTO reclaw_subjects (entry, item) VALUES (?, ?)", [entry, item])
        return entries, step_id

    def finish(self, entries: Sequence[int]) -> None:
        with self._database.transaction(durable=False) as db:
            db.conn.executemany("UPDATE reclaw_entries SET state = 'done' WHERE id = ?", zip(entries))
            db.conn.executemany(_FLIP, zip(entries))

    def take_back(self, entries: Sequence[int], changes: Sequence[Change], writes: Sequence[Write]) -> None:
        """If this raises, the entries stay pending: they are all that says what is half done."""
        for write in reversed(writes):
            write.take_back()
        with self._database.transaction() as db:
            for change in reversed(_rows_of(changes)):
                with suppress(Stale):
                    row_changes.apply(self._database, db, change.reversed())
            (step,) = db.execute("SELECT step FROM reclaw_entries WHERE id = ?", entries[:1]).fetchone()
            db.conn.executemany("DELETE FROM reclaw_subjects WHERE entry = ?", zip(entries))
            db.conn.executemany("DELETE FROM reclaw_entries WHERE id = ?", zip(entries))
            if not db.execute("SELECT 1 FROM reclaw_entries WHERE step = ?", [step]).fetchone():
                db.execute("DELETE FROM reclaw_steps WHERE id = ?", [step])

    def pass_over(self, entry: int) -> None:
        with self._database.transaction(durable=False) as db:
            db.execute("UPDATE reclaw_entries SET state = 'stuck' WHERE id = ? AND state = 'done'", [entry])
