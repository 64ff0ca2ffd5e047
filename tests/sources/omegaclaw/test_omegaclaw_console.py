from tests.support.console import in_event_loop, operating


@in_event_loop
async def test_the_memory_pane_shows_it_and_refuses_to_forget(omega, open_backend):
    async with operating(open_backend()) as operator:
        await operator.press("5")
        await operator.until(lambda: "release notes" in operator.screen)
        assert "OmegaClaw is read-only here" in operator.screen
        await operator.press("r")
        await operator.until(lambda: "Cannot forget this memory" in operator.screen)
