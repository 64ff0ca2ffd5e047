"""Reading the journal.

A step is one action of an operator; it has an entry for each decision. An entry's `state` is
`pending` until its files are written, then `done` or `undone`, or `stuck` once an undo has been
refused. A scrub's is `final`, and one that was found pending and unreadable is `damaged`. Its `last_step`
is the step that last did, undid or redid it.
"""

import json
import sqlite3
from collections.abc import Iterable, Sequence

from reclaw_tui.journal.soundness import Damaged, sound_changes
from reclaw_tui.model.changes import Change, Value
from reclaw_tui.model.log import LogEntry, LogStep
from reclaw_tui.storage.database import Database


def _text(column: str) -> str:
    """Whatever damage has left in it."""
    return f"coalesce(CAST({column} AS TEXT), '')"


# One decision can cover many entries of a file, and counts as that many.
_ITEMS = """
    SELECT coalesce(sum(CASE e.action WHEN 'merge' THEN 1 ELSE
        max(1, (SELECT count(*) FROM reclaw_subjects WHERE entry = e.id AND item GLOB 'note:*')) END), 0)
    FROM reclaw_entries e WHERE e.step = s.id
"""
_STEPS = f"""
    SELECT s.id, {_text("s.at")}, {_text("s.actor")}, {_text("s.action")}, {_text("s.reason")}, s.reverts,
        {_text("(SELECT title FROM reclaw_entries WHERE step = s.id ORDER BY id LIMIT 1)")},
        ({_ITEMS}),
        ({_ITEMS} AND +e.state = 'undone'),
        coalesce((SELECT item FROM reclaw_subjects
            WHERE entry = (SELECT min(id) FROM reclaw_entries WHERE step = s.id) ORDER BY rowid LIMIT 1), ''),
        s.id IN (SELECT step FROM reclaw_entries WHERE state = 'damaged')
    FROM reclaw_steps s
"""
_ENTRIES = f"""
    SELECT e.id, e.step, {_text("e.action")}, {_text("e.title")}, e.state = 'undone',
        (SELECT group_concat(item, char(0x1f)) FROM
            (SELECT item FROM reclaw_subjects WHERE entry = e.id ORDER BY rowid))
    FROM reclaw_entries e
"""


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def _select(self, sql: str, parameters: Sequence[Value] = ()) -> list[sqlite3.Row]:
        return self._database.select("reclaw_entries", sql, parameters)

    def _entries(self, condition: str, *parameters: Value) -> list[LogEntry]:
        return [
            LogEntry(number, step, action, title, bool(undone), tuple(items.split("\x1f")) if items else ())
            for number, step, action, title, undone, items in self._select(
                f"{_ENTRIES} {condition}", parameters
            )
        ]

    def steps(self, limit: int = -1) -> list[LogStep]:
        """Newest first."""
        return [LogStep(*row) for row in self._select(f"{_STEPS} ORDER BY s.id DESC LIMIT ?", [limit])]

    def step(self, number: int) -> LogStep | None:
        return next((LogStep(*row) for row in self._select(f"{_STEPS} WHERE s.id = ?", [number])), None)

    def step_of(self, entry: int) -> LogStep | None:
        return self.step(self._select("SELECT step FROM reclaw_entries WHERE id = ?", [entry])[0][0])

    def entries(self, step: int, limit: int = -1) -> list[LogEntry]:
        return self._entries("WHERE e.step = ? ORDER BY e.id LIMIT ?", step, limit)

    def changes(self, entry: int) -> list[Change]:
        """Raises Damaged."""
        return sound_changes(self._select("SELECT changes FROM reclaw_entries WHERE id = ?", [entry])[0][0])

    def is_undone(self, entry: int) -> bool:
        return bool(self._select("SELECT state = 'undone' FROM reclaw_entries WHERE id = ?", [entry])[0][0])

    def readable_changes(self, entry: int) -> list[Change] | None:
        """For those who can do without a damaged entry's."""
        try:
            return self.changes(entry)
        except Damaged:
            return None

    def about(self, item: str) -> list[LogEntry]:
        """The decisions about an item that still stand, newest first."""
        return self._entries(
            "JOIN reclaw_subjects t ON t.entry = e.id "
            "WHERE t.item = ? AND e.reverts IS NULL AND e.state NOT IN ('undone', 'final') "
            "ORDER BY e.last_step DESC",
            item,
        )

    def standing(self, action: str, kind: str) -> list[LogEntry]:
        """The decisions of one action about items of one kind that still stand, oldest first."""
        return self._entries(
            "WHERE e.id IN (SELECT entry FROM reclaw_subjects WHERE item > ? AND item < ?) "
            "AND e.action = ? AND e.reverts IS NULL AND e.state IN ('done', 'stuck') ORDER BY e.last_step",
            f"{kind}:",
            f"{kind};",
            action,
        )

    def decided_by_people(self, keys: Iterable[str]) -> set[str]:
        """Those of these items that a standing decision is about, other than an agent's own."""
        sql = """SELECT t.item FROM reclaw_subjects t JOIN reclaw_entries e ON e.id = t.entry
            JOIN reclaw_steps s ON s.id = e.step WHERE t.item IN (SELECT value FROM json_each(?))
            AND e.reverts IS NULL AND e.state NOT IN ('undone', 'final')
            AND s.actor || ':' NOT GLOB 'agent:*'"""
        return {item for (item,) in self._select(sql, [json.dumps(list(keys))])}

    def imports(self, after: int) -> list[LogEntry]:
        return self._entries("WHERE e.id > ? AND e.action = 'import' ORDER BY e.id", after)

    def last_words(self, prefix: str) -> list[tuple[str, int]]:
        """Each subject `PREFIX NAME:KEY` of the last decision that stands about its KEY, with the step."""
        stands = "{0}.reverts IS NULL AND {0}.state NOT IN ('undone', 'final')"
        sql = f"""SELECT t.item, e.step FROM reclaw_subjects t JOIN reclaw_entries e ON e.id = t.entry
            WHERE t.item > ?1 AND t.item < ?1 || char(0x10ffff) AND {stands.format("e")}
            AND e.action NOT IN ('restore', 'reopen') AND NOT EXISTS (
                SELECT 1 FROM reclaw_subjects u JOIN reclaw_entries later ON later.id = u.entry
                WHERE u.item = substr(t.item, length(?1) + instr(substr(t.item, length(?1) + 1), ':') + 1)
                AND {stands.format("later")} AND later.last_step > e.last_step)
            ORDER BY e.last_step"""
        return [(item, step) for item, step in self._select(sql, [prefix])]

    def mentioning(self, name: str) -> list[int]:
        """The entries whose changes hold an id or a path, whether or not they still stand."""
        sql = "SELECT id FROM reclaw_entries WHERE instr(changes, ?) ORDER BY id"
        return [entry for (entry,) in self._select(sql, [json.dumps(name)])]

    def unfinished(self) -> list[LogEntry]:
        return self._entries("WHERE e.state = 'pending' ORDER BY e.id")

    def last_done_by(self, actor: str, folders: Sequence[str] = ()) -> list[LogEntry]:
        """What a plain undo takes back. It passes over the `folder:` subjects that are not named."""
        return self._latest(actor, "done", 0, folders)

    def last_undone_by(self, actor: str, folders: Sequence[str] = ()) -> list[LogEntry]:
        """What a plain redo brings back. A new decision ends the chance, as in an editor."""
        sql = (
            "SELECT id FROM reclaw_steps WHERE actor = ? AND reverts IS NULL AND action != 'scrub' "
            "ORDER BY id DESC LIMIT 1"
        )
        return self._latest(actor, "undone", sum(row[0] for row in self._select(sql, [actor])), folders)

    def _latest(self, actor: str, state: str, after: int, folders: Sequence[str]) -> list[LogEntry]:
        latest = f"""
            SELECT s.id FROM reclaw_steps s WHERE s.actor = ? AND s.id > ?
            AND EXISTS (SELECT 1 FROM reclaw_entries d WHERE last_step = s.id AND +state = ? AND NOT EXISTS (
                SELECT 1 FROM reclaw_subjects WHERE entry = d.id AND item GLOB 'folder:*'
                AND item NOT IN ({", ".join("?" * len(folders))})))
            ORDER BY s.id DESC LIMIT 1
        """
        condition = f"WHERE e.last_step = ({latest}) AND +e.state = ? ORDER BY e.id"
        return self._entries(condition, actor, after, state, *folders, state)
