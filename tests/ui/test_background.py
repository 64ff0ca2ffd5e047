import threading
from contextlib import asynccontextmanager

import pytest
from textual import events

from reclaw_tui.review.deciding.running import Runner
from reclaw_tui.ui.input.background import BackgroundJob
from reclaw_tui.ui.state import pane as pane_module
from tests.support.console import in_event_loop, operating


@pytest.fixture
def gate(monkeypatch):
    """Every decision waits until it is set."""
    gate, run = threading.Event(), Runner._run

    def held(*arguments):
        gate.wait()
        yield from run(*arguments)

    monkeypatch.setattr(Runner, "_run", held)
    return gate


@pytest.fixture
def rejecting(host, open_backend, gate):
    """A console in which the rejection of 30 drafts has begun."""
    for number in range(30):
        host.add_draft(f"draft_{number:03}", f"Chatter about ticket {number}")

    @asynccontextmanager
    async def begin():
        async with operating(open_backend()) as operator:
            try:
                await operator.send(*"/chatter", "enter", "*", "r", "y")
                yield operator
            finally:
                gate.set()

    return begin


@pytest.mark.parametrize(
    ("opening", "shown"),
    [(("/", "ctrl+u"), "radio"), ((":",), "radio"), (("?",), "o does nothing until this is closed.")],
)
@in_event_loop
async def test_a_job_that_ends_leaves_the_keys_where_they_were_going(rejecting, gate, opening, shown):
    async with rejecting() as operator:
        await operator.send(*opening)
        gate.set()
        await operator.until(lambda: operator.state.result_waits)
        await operator.send(*"radio")
        assert shown in operator.screen
        assert operator.state.pane.filter_text == ("radio" if "/" in opening else "chatter")
        await operator.sees("The job has ended.")
        await operator.press("escape")
        await operator.sees("Rejected 30 items.")
        assert len(operator.state.backend.journal.history.steps()) == 1


@in_event_loop
async def test_a_job_that_was_stopped_says_so_and_resumes(rejecting, gate, monkeypatch):
    monkeypatch.setattr("reclaw_tui.journal.group.MOST_STAGED", 10)
    monkeypatch.setattr("reclaw_tui.review.deciding.running._LONGEST_PLANNING", 60)
    async with rejecting() as operator:
        await operator.send("escape")
        gate.set()
        await operator.sees("Stopped early. Rejected")
        await operator.press("r", "y")
        assert operator.message == "Rejected 20 items."


@in_event_loop
async def test_a_key_never_lands_where_the_end_of_a_job_moved_the_cursor(rejecting, gate, monkeypatch):
    monkeypatch.setattr(pane_module, "_REACTION_SECONDS", 1000)
    async with rejecting() as operator:
        gate.set()
        await operator.sees("Rejected 30 items.")
        gate.clear()
        await operator.send("u", "2", "j")
        gate.set()
        await operator.sees("Undid 30 decisions.")
        await operator.press("r")
        assert operator.state.pane.name == "drafts"
        assert "Nothing was done" in operator.message


@in_event_loop
async def test_a_row_that_ones_own_job_has_decided_is_never_called_gone(rejecting, gate, monkeypatch):
    async with rejecting() as operator:
        state, seen = operator.state, set()
        conclude = BackgroundJob.conclude

        async def look_first(job):
            state.follow()
            seen.update(row.status for row in state.pane.rows)
            await conclude(job)

        monkeypatch.setattr(BackgroundJob, "conclude", look_first)
        gate.set()
        await operator.sees("Rejected 30 items.")
        assert pane_module.GONE not in seen


@in_event_loop
async def test_a_word_typed_ahead_of_the_rows_decides_nothing(backend):
    async with operating(backend) as operator:
        await operator.press("4")
        state, waiting = operator.state, backend.counts()
        rows, state.pane.rows, state.loading = state.pane.rows, [], True
        first, *rest = (events.Key(key, key) for key in "earea")
        await operator.controller.take(first)
        state.pane.rows, state.loading = rows, False
        for key in rest:
            key.time = first.time
            await operator.controller.take(key)
        assert operator.message == "e came before the rows were shown, so nothing was done."
        assert (backend.counts(), operator.controller.dialog) == (waiting, None)
