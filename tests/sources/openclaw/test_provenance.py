"""OpenClaw's record of the files that its agent wrote."""

import hashlib
import json
import sqlite3
from contextlib import closing

import pytest

from reclaw_tui.storage.disk.shared_files import Updates
from tests.journal.test_journal import Killed
from tests.support.host import write_settings
from tests.support.openclaw import track

TEXT = "- Stays\n- Goes\n"
CONSENT = "[openclaw]\nedit_tracked_files = {}"


def record(ws):
    with closing(sqlite3.connect(ws.root.parent / "state/openclaw.sqlite")) as database:
        ((value,),) = database.execute("SELECT value_json FROM plugin_state_entries")
    return json.loads(value)


def is_trusted(ws):
    found = record(ws)
    return (found["originClass"], found["fileHash"]) == (
        "agent",
        hashlib.sha256(ws.read().encode()).hexdigest(),
    )


@pytest.fixture
def goes(ws):
    ws.reviewed(TEXT)
    track(ws.root.parent, "MEMORY.md")
    return ws.id_of("Goes")


@pytest.mark.parametrize("settings", ["", CONSENT.format("false")])
def test_without_consent_the_file_is_left_alone(ws, goes, settings):
    write_settings(settings)
    result = ws("forget", goes)
    assert (result.code, ws.read()) == (1, TEXT) and "openclaw.edit_tracked_files" in result.err


def test_with_consent_the_hash_follows_a_decision_and_its_undo(ws, goes):
    write_settings(CONSENT.format("true"))
    before = record(ws)
    assert (ws("forget", goes).code, ws.read(), is_trusted(ws)) == (0, "- Stays\n", True)
    assert (ws("undo").code, ws.read(), record(ws)) == (0, TEXT, before)


def test_a_crash_between_the_file_and_the_record_is_mended(ws, goes, monkeypatch):
    write_settings(CONSENT.format("true"))
    update = Updates.update

    def dying(*arguments):
        update(*arguments)
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Updates, "update", dying)
        ws("forget", goes)
    assert not is_trusted(ws)
    assert (ws.changes(), ws.read(), is_trusted(ws)) == ([], "- Stays\n", True)


def test_a_file_that_someone_else_edited_does_not_become_trusted(ws, goes):
    write_settings(CONSENT.format("true"))
    before = record(ws)
    ws.write(TEXT + "- Planted\n")
    assert (ws("forget", goes).code, record(ws)) == (0, before)


def test_an_untrusted_file_stays_so_and_is_said_to_be_left_out(ws):
    write_settings(CONSENT.format("true"))
    ws.reviewed(TEXT)
    track(ws.root.parent, "MEMORY.md", "untrusted")
    before = record(ws)
    assert "left out of the agent's prompt" in ws("show", ws.id_of("Goes")).out
    assert (ws("forget", ws.id_of("Goes")).code, record(ws)) == (0, before)
