"""From a wrong answer to the fix, by keyboard, in the demo."""

from contextlib import closing

import pytest
from textual import events

from reclaw_tui.demo.build import demo_backend
from reclaw_tui.storage.settings import Settings
from tests.support.console import in_event_loop, operating

ANSWER = 'Sure! "PgBouncer" on db-2 listens on port 6433, so point the reports job there.'


@pytest.fixture
def demo(tmp_path):
    with closing(demo_backend(tmp_path / "demo", Settings())) as backend:
        yield backend


@in_event_loop
async def test_the_whole_job_takes_under_fifteen_keys(demo):
    keys = []

    async def press(*pressed):
        keys.extend(pressed)
        await operator.press(*pressed)

    async with operating(demo) as operator:
        operator.app.post_message(events.Paste(ANSWER))
        await operator.sees("the likeliest first")
        assert "6433" in operator.state.pane.current.text and "Given 1 time" in operator.screen
        await press("B", "j", "enter")
        assert (
            "Which port does PgBouncer on db-2 use?" in operator.screen
            and "point the reports job" in operator.screen
        )
        await press("q", "q", "e", "tab", "end", "left", "backspace", "4", "ctrl+s", "A")
        before, after = (
            line
            for line in operator.screen.splitlines()
            if "db-2 listens on port" in line and "trc_" in line and "│ " in line[:12]
        )
    assert ("- " in before and "6433" in before, "+ " in after and "6434" in after, len(keys) < 15) == (
        True,
    ) * 3


@in_event_loop
async def test_a_recall_is_picked_and_asked_again_after_a_forget(demo):
    async with operating(demo) as operator:
        await operator.press("W", *"standup", "down", "enter")
        assert operator.state.pane.current.title == "Morning standup"
        await operator.press("r", "A")
        assert "Now it would be given nothing" in operator.screen and "09:30" in operator.screen


@in_event_loop
async def test_a_change_shows_its_writer_and_an_earlier_version_is_restored(demo):
    async with operating(demo) as operator:
        await operator.press("0", "/", *"rm -rf", "enter", "G")
        await operator.sees("Written by main")
        await operator.press("B")
        assert "followed the output of web_fetch" in operator.screen
        await operator.press("q", "escape", "/", *"UPS", "enter", "G", "B", "j", "x")
        assert operator.message.startswith("Edited")
    assert "at 50% battery" in (demo.places.home / "workspace/MEMORY.md").read_text()


@in_event_loop
async def test_a_sessions_draft_shows_its_transcript(demo):
    async with operating(demo) as operator:
        await operator.press("2", "/", *"snapshots", "enter", "T")
        assert "Transcript" in operator.screen and "Good. Is it back?" in operator.screen
        assert "│ 2026-11-25" in operator.screen and "│ 2026-12-01" in operator.screen


@in_event_loop
async def test_the_blame_of_a_conflict_says_which_row_is_which(host, open_backend):
    async with operating(open_backend()) as operator:
        await operator.press("3", *"/postgres", "enter", "B")
        await operator.sees("Blame of")
        rows = [row.plain for row in operator.controller.dialog.rows]
        assert ["5432" in row for row in rows] == [True, False]
        assert ["6432" in row for row in rows] == [False, True]
