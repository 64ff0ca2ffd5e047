"""A host has one store. When discovery leads to another, nothing drops out of sight."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from reclaw_tui.storage.discovery.places import data_folder
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.merging import folders
from reclaw_tui.storage.merging.gathering import gather
from reclaw_tui.storage.sqlite.database import Database
from reclaw_tui.storage.stores import Stores
from tests.support import host as sample
from tests.support.console import in_event_loop, operating
from tests.support.host import DATA, Host

LEDGER, BACKUPS = "The ledger exporter needs its lock removed.", "Backups go to the host otter with restic."


@pytest.fixture
def state(home):
    """An OpenClaw with no plugin."""
    (state := home / ".openclaw").mkdir()
    (state / "openclaw.json").write_text("{}")
    return state


@pytest.fixture
def remember(reclaw, monkeypatch):
    def run(text, *flags, day=1):
        monkeypatch.setenv("RECLAW_NOW", f"2026-12-{day:02}T12:00:00Z")
        assert reclaw(*flags, "remember", text, "--accept").code == 0

    return run


@pytest.fixture
def split(state, remember):
    """A host on which a run with --state-dir has made a second store."""
    own, second = data_folder() / "totalreclaw", state / "totalreclaw"
    remember(LEDGER, "--store", own, day=1)
    remember(BACKUPS, "--store", second, day=2)
    remember("The proxy listens on port 8443.", "--store", own, day=3)
    return own


def configure(state, **config):
    (state / "openclaw.json").write_text(
        json.dumps({"plugins": {"entries": {"totalreclaw": {"config": config}}}})
    )


def listed(reclaw, *flags):
    return {item["title"] for item in reclaw(*flags, "list", "--json").json}


@pytest.mark.parametrize("remnic", [False, True])
@pytest.mark.parametrize("named_first", [False, True])
def test_naming_the_usual_state_folder_gives_the_same_store(
    state, home, reclaw, remember, remnic, named_first
):
    if remnic:
        (state / "workspace/memory/local").mkdir(parents=True)
    named = ("--state-dir", state)
    remember(LEDGER, *(named if named_first else ()))
    remember(BACKUPS, *(() if named_first else named))
    assert listed(reclaw) == listed(reclaw, *named) == {LEDGER, BACKUPS}
    assert len(list(home.rglob("totalreclaw.db"))) == 1
    assert discover().cache == discover(state).cache


@pytest.mark.parametrize("command", ["queue", "doctor", "recall ledger", "--state-dir .openclaw sync"])
def test_a_host_that_has_two_stores_is_mended_once(split, reclaw, command):
    first = reclaw(*command.split())
    assert first.code == 0 and f"second store in {split}" in first.out + first.err
    assert reclaw("list").err == ""
    assert len(listed(reclaw)) == len(reclaw("log", "--json").json) == 3
    assert reclaw("doctor", "--json").json["warnings"] == []


def test_undo_and_redo_go_through_both_logs_in_the_order_of_time(split, state, reclaw):
    assert reclaw("--store", split, "undo").code == 0
    assert reclaw("redo").code == 0
    for left in ({LEDGER, BACKUPS}, {LEDGER}, set()):
        assert reclaw("undo").code == 0
        assert listed(reclaw) == left


@pytest.mark.parametrize("older", ["ours", "the plugin's"])
def test_a_change_to_the_notes_still_waits_after_a_merge(state, reclaw, remember, monkeypatch, older):
    stores = [data_folder() / "totalreclaw", state / "totalreclaw"]
    first, second = (
        ("--state-dir", state, "--store", store) for store in (stores if older == "ours" else stores[::-1])
    )
    (notes := state / "workspace/memory").mkdir(parents=True)
    (notes / "kim.md").write_text("- Kim prefers tabs.\n")
    remember(LEDGER, *first, day=1)
    reclaw(*first, "queue")
    (notes / "kim.md").write_text("- Kim prefers tabs.\n- Kim lives in Oslo.\n")
    (notes / "bastion.md").write_text("- The bastion is gate-1.\n")
    monkeypatch.setenv("RECLAW_NOW", "2026-12-02T12:00:00Z")
    waiting = {item["title"] for item in reclaw(*first, "queue", "changes", "--json").json}
    assert any("Oslo" in title for title in waiting)
    remember(BACKUPS, *second, day=20)
    reclaw(*second, "queue")
    assert {item["title"] for item in reclaw("queue", "changes", "--json").json} == waiting


def test_read_only_merges_nothing_and_doctor_calls_that_a_problem(split, reclaw):
    assert str(split) in reclaw("--read-only", "list").err
    report = reclaw("--read-only", "doctor", "--json").json
    assert not report["ok"] and str(split) in report["problems"][0]
    assert LEDGER in listed(reclaw, "--store", split)


@in_event_loop
async def test_the_console_merges_and_says_so(split, open_backend, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr("reclaw_tui.review.backend.gather", lambda stores: [])
        backend = open_backend()
    async with operating(backend) as operator:
        assert "now merged" in operator.message
        await operator.press("5")
        await operator.sees("ledger exporter")


@pytest.mark.parametrize("remnic", [False, True])
def test_a_plugin_that_comes_later_gets_what_was_accepted(state, reclaw, remember, remnic):
    if remnic:
        (state / "workspace/memory/local").mkdir(parents=True)
    remember(LEDGER)
    shutil.copytree(DATA / "ops-host/totalreclaw", state / "totalreclaw")
    assert LEDGER in listed(reclaw)
    assert len(Host(state).records_titled(LEDGER)) == 1
    assert reclaw("undo").code == 0
    assert LEDGER not in listed(reclaw)


@pytest.mark.parametrize("named", [False, True])
def test_a_database_with_only_our_tables_follows_the_plugin(state, home, named):
    def table_in(places):
        with closing(Database(places.database.path)) as database, database.transaction() as db:
            db.execute("CREATE TABLE IF NOT EXISTS reclaw_later (key TEXT PRIMARY KEY)")
        return closing(sqlite3.connect(places.database.path, isolation_level=None))

    with table_in(before := discover(state if named else None)) as old:
        old.execute("INSERT INTO reclaw_later VALUES ('kept')")
    assert discover().database.path == discover(state).database.path == before.database.path
    configure(state, dbPath="~/plugin/memory.db")
    with table_in(places := discover()) as new, closing(Stores(places)) as stores:
        assert "now merged" in gather(stores)[0]
        assert new.execute("SELECT * FROM reclaw_later").fetchall() == [("kept",)]
    assert discover().former == ()


def test_our_procedures_stay_in_sight_until_remnic_takes_them(state, reclaw):
    shutil.copytree(DATA / "ops-host/workspace/memory/local", discover().memory.path)
    assert reclaw("promote", sample.EXPIRING).code == 0
    configure(state)
    assert reclaw("show", sample.EXPIRING).code == 0
    (state / "workspace/memory/local").mkdir(parents=True)
    assert reclaw("undo").code == 0
    assert sample.EXPIRING in reclaw("queue", "procedures").out
    assert discover().former == () and Host(state).memory_path(sample.EXPIRING)


def test_a_memory_dirs_log_joins_that_of_its_host(host, reclaw):
    assert reclaw("--memory-dir", host.memory, "promote", sample.EXPIRING).code == 0
    assert len(reclaw("log", "--json").json) == 1
    assert (reclaw("undo").code, reclaw("log").err) == (0, "")


@pytest.mark.parametrize("in_ours", [True, False])
def test_a_decision_on_a_draft_that_both_stores_made_stands(state, reclaw, in_ours):
    own = Host(data_folder())
    for store in (own, Host(state)):
        store.add_draft("draft_both", LEDGER)
    decided = own if in_ours else Host(state)
    assert reclaw("--store", decided.review.parent, "reject", "draft_both").code == 0
    assert reclaw("queue", "--json").json == []
    assert reclaw("undo").code == 0
    assert "draft_both" in reclaw("queue").out


def test_a_store_that_was_copied_by_hand_revives_nothing(state, reclaw, remember):
    remember(LEDGER)
    shutil.copytree(data_folder() / "totalreclaw", state / "totalreclaw")
    (name,) = (row["id"] for row in reclaw("--store", state / "totalreclaw", "list", "--json").json)
    assert reclaw("--store", state / "totalreclaw", "forget", name).code == 0
    assert "began as a copy" in reclaw("list").err
    assert listed(reclaw) == set()


@pytest.mark.parametrize(
    "broken", [(files, "write_atomically"), (folders, "merge_tables"), (folders, "_remove")]
)
def test_a_merge_that_fails_says_why_and_is_finished_later(split, reclaw, monkeypatch, broken):
    def fail(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(*broken, fail)
        assert "no space left" in reclaw("list").err
        assert reclaw("doctor").code == 1
    assert len(listed(reclaw)) == len(reclaw("log", "--json").json) == 3
    assert reclaw("doctor").code == 0


@pytest.mark.parametrize("way", ["config", "link"])
def test_a_plugin_that_was_pointed_at_our_database_keeps_it(state, reclaw, remember, way):
    remember(LEDGER)
    ours = discover().database.path
    if way == "config":
        configure(state, dbPath=str(ours), draftPath="~/drafts")
    else:
        (state / "totalreclaw").mkdir()
        Host(state).database.symlink_to(ours)
    assert listed(reclaw) == {LEDGER} and ours.exists()
    assert (reclaw("undo").code, listed(reclaw)) == (0, set())


def test_a_path_with_an_unset_variable_is_never_merged_into(state, reclaw, remember):
    remember(LEDGER)
    ours = discover().database.path
    configure(state, dbPath="~/${UNSET}/memory.db")
    assert f"--store {ours.parent}" in reclaw("list").err and ours.exists()


def test_another_state_folder_never_takes_our_memory(home, reclaw, remember, monkeypatch):
    remember(LEDGER)
    copy = Host.sample(home / "copy")
    assert LEDGER not in listed(reclaw, "--state-dir", copy.root)
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(copy.root))
    assert f"--store {data_folder()}/totalreclaw" in reclaw("list").err
    assert not copy.records_titled(LEDGER)
    monkeypatch.delenv("OPENCLAW_STATE_DIR")
    assert listed(reclaw) == {LEDGER}


def test_a_change_of_the_plugins_own_store_is_told(host, reclaw, remember):
    assert reclaw("list").err == ""
    configure(host.root, dbPath="~/elsewhere/totalreclaw.db")
    hint = f"--store {host.database.parent}"
    assert hint in reclaw("list").err
    remember(LEDGER)
    reclaw("list")
    assert hint not in reclaw("list").err
    assert hint in reclaw("doctor").out
