"""What must hold of a store, whatever has happened to reclaw."""

import hashlib
import json
import os
import re
from contextlib import contextmanager

from reclaw_tui.model.clock import iso, now
from reclaw_tui.review.backend import Backend
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.settings import load_settings
from reclaw_tui.workflows.opening import start

# No plugin reads these: they take *.json and *.md, and judge a lock by its age.
_IGNORED = re.compile(r"(.*/)?(\.reclaw-[^/]*\.tmp|[^/]*\.lock)")


@contextmanager
def started(host, told=None, apart=False, **options):
    """A backend, as any start of reclaw leaves it. Its notices are added to `told`."""
    backend = Backend(host.places() if apart else discover(host.root), load_settings(), **options)
    try:
        notices = start(backend)
        if told is not None:
            told += notices
        backend.catch_up()
        yield backend
    finally:
        backend.close()


def visible(host):
    """The rows and files that a plugin can see."""
    return {name: value for name, value in host.state().items() if not _IGNORED.fullmatch(name)}


def differences(state, other):
    """The names of the files, and the rows, that only one of two states has as they are."""
    found = []
    for name in state.keys() | other.keys():
        ours, theirs = state.get(name, []), other.get(name, [])
        if ours != theirs:
            is_table = isinstance(ours, list) and isinstance(theirs, list)
            found += (
                [row for row in ours + theirs if row not in ours or row not in theirs] if is_table else [name]
            )
    return found


def logged(host):
    if not (
        host.history.exists() and host.log_sql("SELECT 1 FROM sqlite_master WHERE name = 'reclaw_entries'")
    ):
        return []
    return host.log_sql(
        "SELECT s.actor, e.action, e.title, e.state FROM reclaw_steps s "
        "LEFT JOIN reclaw_entries e ON e.step = s.id ORDER BY e.id"
    )


def age_locks(host):
    """Remnic's locks outlive their holder, until they are a minute old."""
    for lock in host.memory.rglob("*.lock"):
        os.utime(lock, (0, 0))


def assert_sound(host, state):
    """`state` is what `visible` gave."""
    assert host.sql("PRAGMA integrity_check") == [{"integrity_check": "ok"}]
    assert host.sql("PRAGMA journal_mode") == [{"journal_mode": "wal"}]
    assert not host.history.exists() or host.log_sql("PRAGMA integrity_check") == [{"integrity_check": "ok"}]
    assert "pending" not in {entry["state"] for entry in logged(host)}
    for name, value in state.items():
        if name.endswith(".json"):
            assert isinstance(json.loads(value[0]), dict), name
        elif name.endswith(".md") and name.startswith(str(host.memory.relative_to(host.root))):
            assert re.match(rb"---\n(.+\n)+---\n", value[0]), name
    for log in host.memory.glob("state/*.jsonl"):
        assert all(isinstance(json.loads(line), dict) for line in log.read_bytes().splitlines()), log


def add_plain_drafts(host, count, first=0):
    """Drafts that raise no flag and all differ. Returns their ids."""
    names = [f"draft_plain{number:06}" for number in range(first, first + count)]
    for name in names:
        tag = hashlib.sha256(name.encode()).hexdigest()
        summary = f"Move queue q{tag[:5]} to rack r{tag[5:10]}"
        host.add_draft(
            name, summary, f"{summary}, because switch s{tag[10:15]} is being replaced.", iso(now())
        )
    return names


def assert_accepted_once(host):
    """Each plain draft that is accepted has one record, and no other has any."""
    stored = {
        (row["summary"], row["details"]): row["copies"]
        for row in host.sql("SELECT summary, details, count(*) AS copies FROM memory_records GROUP BY 1, 2")
    }
    for path in host.review.glob("draft_plain*.json"):
        draft = json.loads(path.read_bytes())
        record = draft["manual_record"]
        copies = stored.get((record["summary"], record["details"]), 0)
        assert copies == (draft["status"] == "accepted"), f"{path.name} is {draft['status']}: {copies} stored"


def undo_everything(backend, overruled=()):
    """Only the decisions about the `overruled` ids may refuse."""
    while backend.journal.history.last_done_by(backend.actor):
        for failed in backend.decisions.undo().run().failed:
            assert failed.id in overruled and "goes on" in str(failed.error), failed.error
