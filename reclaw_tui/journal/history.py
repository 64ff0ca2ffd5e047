"""Reading the journal.

A step is one action of an operator; it has an entry for each decision. An entry's `state` is
`pending` until its files are written, then `done` or `undone`, or `stuck` once an undo has been
refused. A scrub's is `final`, and one that was found pending and unreadable is `damaged`. Its `last_step`
is the step that last did, undid or redid it. Its `scope` is the store, the file or the folder that it is
about, and only a run that has that open lists it.
"""

import json
import os
import sqlite3
from collections.abc import Iterable, Sequence
from functools import cache

from reclaw_tui.journal.encoding import Stored, StoredText
from reclaw_tui.journal.soundness import Damaged, sound_changes
from reclaw_tui.model.changes import Change, Rewrite, TextChange, Value
from reclaw_tui.model.clock import now, parse_time
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.log import LogEntry, LogStep
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.safe import well_formed


def _text(column: str) -> str:
    """Whatever damage has left in it."""
    return f"coalesce(CAST({column} AS TEXT), '')"


# One decision can cover many entries of a file, and counts as that many. A key with @ is a deferral's.
_ITEMS = """
    SELECT coalesce(sum(CASE WHEN e.action IN ('merge', 'move', 'copy', 'add', 'fit') THEN 1 ELSE max(1, (
        SELECT count(*) FROM reclaw_subjects WHERE entry = e.id AND item GLOB 'note:*' AND item NOT GLOB '*@*'
    )) END), 0)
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
_AMONG = "IN (SELECT value FROM json_each(?))"


class History:
    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._database = stores.history

    def _here(self, entry: str = "e") -> str:
        """A condition that leaves out the other stores, whose items may have the same keys."""
        return f"({entry}.scope NOT GLOB 'store:*' OR {entry}.scope = '{self._stores.known.scope}')"

    def _open_scopes(self, condition: str = "1") -> str:
        """In JSON."""
        stores = self._stores
        used = (
            f"id IN (SELECT substr(scope, 6) FROM reclaw_entries WHERE scope GLOB 'file:*' AND {condition})"
        )
        files = (f"file:{number}" for number in stores.places_of(stores.files.where(used)))
        return json.dumps(["", stores.known.scope, *files, *(f"folder:{name}" for name in stores.folders)])

    def _select(self, sql: str, parameters: Sequence[Value] = ()) -> list[sqlite3.Row]:
        return self._database.select("reclaw_entries", sql, parameters)

    def _entries(self, condition: str, *parameters: Value) -> list[LogEntry]:
        return [
            LogEntry(number, step, action, title, bool(undone), tuple(items.split("\x1f")) if items else ())
            for number, step, action, title, undone, items in self._select(
                f"{_ENTRIES} {condition}", parameters
            )
        ]

    def steps(self, limit: int = -1, condition: str = "1", *parameters: Value) -> list[LogStep]:
        """Newest first, unless the condition on `s` ends with an order."""
        is_open = f"EXISTS (SELECT 1 FROM reclaw_entries WHERE step = s.id AND +scope {_AMONG})"
        order = "" if "ORDER BY" in condition else "ORDER BY s.id DESC"
        sql = f"{_STEPS} WHERE {is_open} AND {condition} {order} LIMIT ?"
        return [LogStep(*row) for row in self._select(sql, [self._open_scopes(), *parameters, limit])]

    def step(self, number: int) -> LogStep | None:
        return next((LogStep(*row) for row in self._select(f"{_STEPS} WHERE s.id = ?", [number])), None)

    def step_of(self, entry: int) -> LogStep | None:
        rows = self._select("SELECT step FROM reclaw_entries WHERE id = ?", [entry])
        return self.step(rows[0][0]) if rows else None

    def time_of(self, entry: int) -> float:
        step = self.step_of(entry)
        return (step and parse_time(step.at)) or now()

    def entries(self, step: int, limit: int = -1) -> list[LogEntry]:
        return self._entries("WHERE e.step = ? ORDER BY e.id LIMIT ?", step, limit)

    def stored(self, entry: int) -> list[Stored]:
        """Raises Damaged."""
        return sound_changes(self._select("SELECT changes FROM reclaw_entries WHERE id = ?", [entry])[0][0])

    def with_texts(self, entries: Sequence[int]) -> list[int]:
        """Those of them that may change an agent's file."""
        sql = f"SELECT id FROM reclaw_entries WHERE id {_AMONG} AND instr(changes, ?)"
        return [entry for (entry,) in self._select(sql, [json.dumps(entries), '{"of": '])]

    def texts(self, entry: int) -> list[StoredText]:
        return [change for change in self.stored(entry) if isinstance(change, StoredText)]

    def changes(self, entry: int) -> list[Change]:
        """Raises Damaged."""
        stored, files = self.stored(entry), self._stores.files
        numbers = [change.of for change in stored if isinstance(change, StoredText)]
        known = (
            {file.id: file for file in files.where(f"id {_AMONG}", json.dumps(numbers))} if numbers else {}
        )
        places, load = self._stores.places_of(known.values()) if known else {}, cache(files.texts.load)

        def loaded(change: StoredText) -> TextChange:
            place = places.get(change.of) or ("", well_formed(os.fsdecode(known[change.of].location)))
            file, reviewed = (Rewrite(*map(load, side)) if side else None for side in change[1:3])
            return TextChange(*place, file, reviewed, change.optional)

        try:
            return [loaded(change) if isinstance(change, StoredText) else change for change in stored]
        except (Unreadable, KeyError):
            raise Damaged from None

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
            f"WHERE t.item = ? AND e.reverts IS NULL AND e.state NOT IN ('undone', 'final') "
            f"AND {self._here()} ORDER BY e.last_step DESC",
            item,
        )

    def standing(self, action: str, kind: str) -> list[LogEntry]:
        """The decisions of one action about items of one kind that still stand, oldest first."""
        return self._entries(
            "WHERE e.id IN (SELECT entry FROM reclaw_subjects WHERE item > ? AND item < ?) "
            f"AND {self._here()} AND e.action = ? AND e.reverts IS NULL AND e.state IN ('done', 'stuck') "
            "ORDER BY e.last_step",
            f"{kind}:",
            f"{kind};",
            action,
        )

    def decided_by_people(self, keys: Iterable[str]) -> set[str]:
        """Those of these items that a standing decision is about, other than an agent's own."""
        sql = f"""SELECT t.item FROM reclaw_subjects t JOIN reclaw_entries e ON e.id = t.entry
            JOIN reclaw_steps s ON s.id = e.step WHERE t.item IN (SELECT value FROM json_each(?))
            AND e.reverts IS NULL AND e.state NOT IN ('undone', 'final') AND {self._here()}
            AND s.actor || ':' NOT GLOB 'agent:*'"""
        return {item for (item,) in self._select(sql, [json.dumps(list(keys))])}

    def imports(self, after: int) -> list[LogEntry]:
        return self._entries(
            f"WHERE e.id > ? AND e.action = 'import' AND {self._here()} ORDER BY e.id", after
        )

    def last_words(self, prefix: str) -> list[tuple[str, int]]:
        """Each subject `PREFIX NAME:KEY` of the last decision that stands about its KEY, with the step."""
        stands = "{0}.reverts IS NULL AND {0}.state NOT IN ('undone', 'final') AND " + self._here("{0}")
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
        sql = f"SELECT id FROM reclaw_entries e WHERE instr(changes, ?) AND {self._here()} ORDER BY id"
        return [entry for (entry,) in self._select(sql, [json.dumps(name)])]

    def unfinished(self) -> list[LogEntry]:
        pending = "state = 'pending'"
        if not self._select(f"SELECT 1 FROM reclaw_entries WHERE {pending} LIMIT 1"):
            return []
        return self._entries(f"WHERE {pending} AND +scope {_AMONG} ORDER BY e.id", self._open_scopes(pending))

    def last_done_by(self, actor: str) -> list[LogEntry]:
        """What a plain undo takes back."""
        return self._latest(actor, "done", 0)

    def last_undone_by(self, actor: str) -> list[LogEntry]:
        """What a plain redo brings back. A new decision ends the chance, as in an editor."""
        latest = self.steps(1, "s.actor = ? AND s.reverts IS NULL AND s.action != 'scrub'", actor)
        return self._latest(actor, "undone", sum(step.id for step in latest))

    def _latest(self, actor: str, state: str, after: int) -> list[LogEntry]:
        wanted = "+state = ?1 AND +scope IN (SELECT value FROM json_each(?2))"
        latest = f"""
            SELECT s.id FROM reclaw_steps s WHERE s.actor = ?3 AND s.id > ?4
            AND EXISTS (SELECT 1 FROM reclaw_entries WHERE last_step = s.id AND {wanted})
            ORDER BY s.id DESC LIMIT 1
        """
        condition = f"WHERE e.last_step = ({latest}) AND {wanted} ORDER BY e.id"
        return self._entries(condition, state, self._open_scopes(), actor, after)
