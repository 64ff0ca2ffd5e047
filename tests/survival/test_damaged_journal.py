"""A damaged entry of the journal is named and kept, and stands in the way of nothing else."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reclaw_tui.journal.damage import find_damage
from reclaw_tui.model.errors import Refused
from reclaw_tui.review.finding.query import Query
from reclaw_tui.review.kinds.base import Options
from tests.fuzz.strategies import (
    spoiled_json,
)
from tests.support import host as sample
from tests.support.examples import examples
from tests.survival.scenes import RECORD, SCENES, SYNCED, furnish, undo
from tests.survival.stage import Stage

_FILE = {"folder": "drafts", "path": "a.json", "before": None, "after": "{}"}
_ROW = {"table": "memory_records", "key": "a", "before": None, "after": {"summary": "a"}}
_TEXT = {"of": 1, "file": ["one", 2], "reviewed": [], "optional": False}
_WRONG = (
    {**_FILE, "path": 5},
    {**_FILE, "path": "../a.json"},
    {**_FILE, "path": "\ud83d.json"},
    {**_ROW, "key": "\udc80"},
    {**_FILE, "mode": "rw"},
    {**_ROW, "key": []},
    {**_ROW, "table": "other"},
    {**_ROW, "table": "backboard"},
    _TEXT,
)
DAMAGE = ["{", "{}", "", None, b"\xff\x00", "[" * 5000, *(json.dumps([change]) for change in _WRONG)]


def damage(host, step, changes="{", state="done"):
    host.log_sql("UPDATE reclaw_entries SET changes = ?, state = ? WHERE step = ?", changes, state, step)


def statuses(reclaw, *options):
    return {step["id"]: step["status"] for step in reclaw("log", "--json", *options).json}


@pytest.mark.sampled
@pytest.mark.parametrize("state", ["pending", "done"])
@pytest.mark.parametrize("changes", DAMAGE, ids=range(len(DAMAGE)))
def test_other_decisions_go_on_and_the_entry_is_named_and_kept(host, reclaw, changes, state):
    furnish(host)
    reclaw("reject", sample.DRAIN)
    damage(host, 1, changes, state)
    first, second = reclaw("reject", sample.VENDOR), reclaw("undo")
    assert (first.code, second.code, second.err) == (0, 0, "")
    assert ("may be half done" in first.err) == (state == "pending")
    assert statuses(reclaw) == {1: "damaged", 2: "undone", 3: "done"}
    assert statuses(reclaw, "--filter", "status:damaged") == {1: "damaged"}
    (said,) = (said for said in reclaw("doctor", "--json").json["warnings"] if "damaged" in said)
    assert said.startswith("Entry 1 of the log") and "row 1 " in said
    assert "damaged" in reclaw("undo", 1).err
    assert host.log_sql("SELECT changes FROM reclaw_entries WHERE id = 1") == [{"changes": changes}]


def test_read_only_names_it_and_changes_nothing(host, reclaw):
    reclaw("reject", sample.DRAIN)
    damage(host, 1, state="pending")
    said = reclaw("--read-only", "doctor").out
    assert "Entry 1 of the log" in said and "will be finished" not in said
    assert "damaged" in reclaw("--read-only", "log").out
    assert host.log_sql("SELECT state FROM reclaw_entries") == [{"state": "pending"}]


def test_a_plain_undo_gets_past_it_and_a_mended_entry_can_be_undone(host, reclaw):
    reclaw("reject", sample.VENDOR)
    reclaw("reject", sample.DRAIN)
    (row,) = host.log_sql("SELECT changes FROM reclaw_entries WHERE step = 2")
    damage(host, 2)
    assert "The next undo goes on" in reclaw("undo").err
    assert reclaw("undo").code == 0 and host.draft(sample.VENDOR)["status"] == "pending"
    damage(host, 2, row["changes"], "damaged")
    assert reclaw("undo", 2).code == 0 and host.draft(sample.DRAIN)["status"] == "pending"
    assert "damaged" not in reclaw("doctor").out


def test_the_record_that_it_archived_can_be_restored(host, reclaw):
    record = host.record(RECORD)
    reclaw("forget", RECORD)
    damage(host, 1, state="pending")
    assert reclaw("restore", RECORD).code == 0
    assert host.record(RECORD)["details"] == record["details"]


def test_its_record_can_be_forgotten_and_the_line_that_stays_is_told_of(host, reclaw):
    furnish(host)
    reclaw("accept", SYNCED)
    (record,) = host.records_titled("I prefer tabs.")
    damage(host, 1)
    result = reclaw("forget", record["record_id"])
    assert result.code == 0 and "ask the agent to take the line out" in result.out + result.err
    assert host.record(record["record_id"]) is None


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM reclaw_steps",
        "UPDATE reclaw_steps SET at = NULL, actor = NULL, action = x'ff', reason = NULL",
        "UPDATE reclaw_entries SET title = NULL, action = NULL",
    ],
)
def test_an_interrupted_decision_is_finished_as_long_as_its_changes_are_whole(host, reclaw, statement):
    reclaw("reject", sample.DRAIN)
    host.log_sql("UPDATE reclaw_entries SET state = 'pending'")
    host.log_sql(statement)
    result = reclaw("log")
    assert result.code == 0 and "Finished an interrupted decision" in result.err
    assert ("the log cannot list" in result.err) == statement.startswith("DELETE")
    assert reclaw("reject", sample.VENDOR).code == 0


def test_the_log_pane_shows_it(host, reclaw, open_backend):
    reclaw("reject", sample.DRAIN)
    damage(host, 1, state="pending")
    backend = open_backend()
    (item,) = backend.items("log", Query())
    assert item.status == "damaged" and "cannot be read" in str(backend.detail(item, Options()))


@pytest.fixture(params=["accept", "promote", "forget", "add to the notes"])
def decided(host, request):
    """A stage after one decision, and the changes that its entry holds."""
    with Stage(furnish(host), SCENES[request.param].action) as stage:
        (row,) = host.log_sql("SELECT changes FROM reclaw_entries")
        assert list(find_damage(stage.backend.stores.history)) == []
        yield stage, json.loads(row["changes"])


@pytest.mark.sampled
@examples(15)
@given(state=st.sampled_from(("pending", "done")), data=st.data())
def test_no_mutation_of_an_entry_blocks_the_next_decision(host, decided, state, data):
    stage, changes = decided
    stage.rewind()
    damage(host, 1, data.draw(spoiled_json(changes)).decode(errors="replace"), state)
    with suppress(Refused):
        undo(stage.backend)
    assert SCENES["archive a procedure"].action(stage.backend).done
