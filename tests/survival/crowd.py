"""Two consoles and the plugin on one store, all after the same few drafts at the top of the queue."""

import json
import random
import sqlite3
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress

from tests.support.host import NOW
from tests.support.terminal import Terminal
from tests.survival import checks

OPERATORS = ("day", "night")
_PATIENCE = 60
_STANDING = """
    SELECT s.actor, e.action, t.item FROM reclaw_entries e
    JOIN reclaw_steps s ON s.id = e.step JOIN reclaw_subjects t ON t.entry = e.id
    WHERE e.reverts IS NULL AND e.state != 'undone' AND t.item LIKE 'drafts:%'
"""
_UNDOINGS = """
    SELECT s.actor, theirs.actor AS whose FROM reclaw_entries e JOIN reclaw_steps s ON s.id = e.step
    JOIN reclaw_entries taken ON taken.id = e.reverts JOIN reclaw_steps theirs ON theirs.id = taken.step
"""


class Plugin(threading.Thread):
    """It takes no lock of ours, never waits for SQLite's, and writes drafts in place.

    It stores a record before it marks the draft. Unlike the real one, it looks for the same record in the
    statement that stores it: nothing that reclaw does could close a gap between the two.
    """

    def __init__(self, host, names):
        super().__init__()
        self._host, self._chance = host, random.Random(1)
        self.names, self.accepted = names, set()
        self.attempts = self.locked_out = 0
        self.stop = threading.Event()

    def run(self):
        with closing(sqlite3.connect(self._host.database, timeout=0, isolation_level=None)) as connection:
            while not self.stop.wait(self._chance.uniform(0.01, 0.06)):
                self.names += checks.add_plain_drafts(self._host, 1, first=len(self.names))
                newest = (name for name in reversed(self.names) if self._is_pending(name))
                self._accept(
                    connection, self._chance.choice([next(newest, self.names[0]) for _ in range(15)])
                )

    def _is_pending(self, name):
        return self._host.draft(name)["status"] == "pending"

    def _accept(self, connection, name):
        record = (draft := self._host.draft(name))["manual_record"]
        if draft["status"] != "pending":
            return
        self.attempts += 1
        try:
            stored = connection.execute(
                "INSERT INTO memory_records SELECT :id, :category, :summary, :details, '[]', '[]', '[]', '', "
                "'', '', 'manual', 0.5, :at, :at, '[]', '[]', NULL "
                "WHERE NOT EXISTS (SELECT 1 FROM memory_records WHERE summary = :summary)",
                {"id": f"trc_{name}", "at": NOW, **record},
            ).rowcount
        except sqlite3.OperationalError:
            self.locked_out += 1
            return
        if stored:
            self._host.draft_path(name).write_text(json.dumps({**draft, "status": "accepted"}))
            self.accepted.add(name)


def crowd(host, decisions):
    """Returns what happened, in figures. Raises AssertionError if anything was lost or done twice."""
    chance, plugin = random.Random(0), Plugin(host, checks.add_plain_drafts(host, decisions + 20))
    with ExitStack() as stack:
        consoles = [
            stack.enter_context(Terminal("--state-dir", host.root, env={"RECLAW_OPERATOR": name}))
            for name in OPERATORS
        ]
        for console in consoles:
            console.wait_for("? help")
        plugin.start()
        stack.callback(plugin.join)
        stack.callback(plugin.stop.set)
        made, deadline = Counter(), time.monotonic() + _PATIENCE
        while made.total() < decisions or not all(made[name] for name in OPERATORS):
            for console in consoles:
                console.send("".join(chance.choices("aaarrujg", k=3)))
            _drain(consoles)
            before, made = made, Counter(row["actor"] for row in _decisions(host))
            deadline = deadline if made == before else time.monotonic() + _PATIENCE
            assert time.monotonic() < deadline and plugin.is_alive()
        for console in consoles:
            console.send("q")
        assert [console.wait_for_exit() for console in consoles] == [0, 0]
    undoings = host.log_sql(_UNDOINGS)
    assert all(row["actor"] == row["whose"] for row in undoings)
    _take_turns_undoing(host, plugin)
    return {
        **{f"Decisions by {name}": made[name] for name in OPERATORS},
        "Undone in the consoles": len(undoings),
        "Drafts that the plugin captured": len(plugin.names) - decisions - 20,
        "Drafts that the plugin accepted": len(plugin.accepted),
        "Writes of the plugin that met the lock": f"{plugin.locked_out} of {plugin.attempts}",
    }


def _drain(consoles):
    """Until both have been quiet for a moment."""
    while b"".join(console.read(0.01, emulate=False) or b"" for console in consoles):
        pass


def _decisions(host):
    # Our tables come with the first one.
    with suppress(sqlite3.OperationalError):
        return host.log_sql("SELECT actor FROM reclaw_steps WHERE reverts IS NULL")
    return []


def _take_turns_undoing(host, plugin):
    """Each draft is as its one standing decision says, before and after each operator undoes all theirs."""
    standing = [(row["actor"], row["action"], row["item"][7:-5]) for row in host.log_sql(_STANDING)]
    assert len({name for _, _, name in standing}) == len(standing)
    for done, operator in enumerate((*OPERATORS, None)):
        expected = dict.fromkeys(plugin.names, "pending")
        expected |= {name: f"{action}ed" for actor, action, name in standing if actor in OPERATORS[done:]}
        # The plugin accepts what was rejected after it looked.
        expected |= dict.fromkeys(plugin.accepted, "accepted")
        assert {name: host.draft(name)["status"] for name in plugin.names} == expected
        checks.assert_accepted_once(host)
        if operator:
            with checks.started(host, actor=operator) as backend:
                checks.assert_sound(host, checks.visible(host))
                checks.undo_everything(backend, overruled=plugin.accepted)
