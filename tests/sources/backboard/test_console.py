import asyncio
from contextlib import asynccontextmanager

import pytest

from tests.sources.backboard.stand_in import Fault
from tests.support.console import in_event_loop, operating


@pytest.fixture
def saving(service, backend, monkeypatch):
    """A console whose last key has begun a write that the service does not answer."""
    monkeypatch.setattr("reclaw_tui.sources.backboard.account.BRIEF", 60)
    service.add("billing runs in eu-west-1")
    service.add("search runs in eu-west-2")

    @asynccontextmanager
    async def begin(method, *keys):
        async with operating(backend) as operator:
            await operator.press("5", *"/source:backboard", "enter")
            await operator.sees("eu-west-1")
            await operator.until(lambda: not operator.state.pane.surprise())
            await operator.press(*keys[:-1])
            service.faults = [Fault(method, None, lands=True)]
            try:
                await operator.send(keys[-1])
                await operator.sees("Saving…")
                yield operator
            finally:
                service.released.set()

    return begin


@pytest.mark.parametrize(("method", "keys"), [("DELETE", ["r"]), ("PUT", ["e", "x", "ctrl+s"])])
@in_event_loop
async def test_one_can_look_around_during_a_slow_write(service, saving, method, keys):
    async with saving(method, *keys) as operator:
        await operator.send("1", "j")
        await operator.sees("2 of ")
        assert "Saving…" in operator.screen
        service.released.set()
        await operator.press()
        assert "to undo" in operator.screen
        assert len(operator.state.backend.journal.history.steps()) == 1


@in_event_loop
async def test_a_decision_waits_for_a_slow_write_and_is_not_lost(service, saving):
    async with saving("DELETE", "r") as operator:
        operator.post("r", "6")
        # The pilot's own pause would wait for the key to be dealt with.
        await asyncio.sleep(0.1)
        assert operator.state.pane.name == "memory"
        service.released.set()
        await operator.sees("[6 Log]")
        await operator.press()
        assert [verb for verb, _ in service.writes] == ["DELETE", "DELETE"]
