import asyncio

import pytest

from tests.backboard.stand_in import Fault
from tests.support.console import in_event_loop, operating


@pytest.mark.parametrize(("method", "keys"), [("DELETE", ["r"]), ("PUT", ["e", "x", "ctrl+s"])])
@in_event_loop
async def test_a_slow_write_is_shown_and_the_keys_behind_it_are_kept(
    service, desk, monkeypatch, method, keys
):
    monkeypatch.setattr("reclaw_tui.stores.backboard.account.BRIEF", 60)
    service.add("billing runs in eu-west-1")
    async with operating(desk) as operator:
        await operator.press("5", *"/source:backboard", "enter")
        await operator.sees("eu-west-1")
        await operator.until(lambda: not operator.bench.pane.surprise())
        await operator.press(*keys[:-1])
        service.faults = [Fault(method, None, lands=True)]
        operator.post(keys[-1], "6")
        try:
            # The pilot's own pause would wait for the key to be dealt with.
            async with asyncio.timeout(30):
                while "Saving…" not in operator.screen:
                    await asyncio.sleep(0.02)
            assert operator.bench.pane.name == "memory"
        finally:
            service.released.set()
        await operator.sees("[6 Log]")
        assert len(operator.bench.pane.rows) == 1
