"""Finding the damaged entries of the journal, and keeping them out of the way. None is ever removed."""

from collections.abc import Iterator
from typing import NamedTuple

from reclaw_tui.journal.history import History
from reclaw_tui.journal.soundness import Damaged, sound_changes
from reclaw_tui.model.log import LogEntry
from reclaw_tui.storage.sqlite.database import Database
from reclaw_tui.text.phrases import quoted

_AT_ONCE = 100
_STATES = ("pending", "done", "undone", "stuck", "final")
_ROWS = """
    SELECT e.id, s.id, coalesce(CAST(e.title AS TEXT), ''), e.state, e.changes
    FROM reclaw_entries e LEFT JOIN reclaw_steps s ON s.id = e.step
    WHERE e.id > ? AND (s.id IS NULL OR s.id >= ?) ORDER BY e.id LIMIT ?
"""


class Damage(NamedTuple):
    row: int
    # Its number in the log, unless that is what it has lost.
    step: int | None
    title: str
    interrupted: bool

    def __str__(self) -> str:
        name = f"Entry {self.step} of the log" if self.step else "An entry that the log cannot list"
        effect = (
            "It was interrupted and may be half done, so check that item."
            if self.interrupted
            else "It may not be possible to undo it."
        )
        return (
            f"{name}, about {quoted(self.title)}, is damaged. {effect} Other decisions go on, and what is "
            f"left of it stays in row {self.row} of the history's table reclaw_entries."
        )


def find_damage(database: Database, first_step: int = 0) -> Iterator[Damage]:
    """This reads every change from that step on."""
    last = 0
    while rows := database.select("reclaw_entries", _ROWS, [last, first_step, _AT_ONCE]):
        last = rows[-1][0]
        for row, step, title, state, changes in rows:
            try:
                sound_changes(changes)
            except Damaged:
                yield Damage(row, step, title, interrupted=state in ("pending", "damaged"))
                continue
            if step is None or state not in _STATES:
                yield Damage(row, step, title, interrupted=state == "damaged")


def set_aside(database: Database, history: History, entry: LogEntry) -> str:
    """End the wait of an interrupted decision that can be neither finished nor taken back, and say so."""
    with database.transaction() as db:
        db.execute("UPDATE reclaw_entries SET state = 'damaged' WHERE id = ?", [entry.id])
    step = history.step(entry.step)
    return str(Damage(entry.id, step.id if step else None, entry.title, interrupted=True))
