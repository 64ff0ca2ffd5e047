"""Driving the console in this process, headless."""

import asyncio
import functools
import time
from contextlib import asynccontextmanager

from textual import events

from reclaw_tui.cli.console import keymap_of
from reclaw_tui.review.first_frame import first_frame_of
from reclaw_tui.ui.terminal.app import Console

_PATIENCE = 30


def in_event_loop(test):
    @functools.wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run


def console_on(backend, started_in=None):
    return Console(
        lambda: backend,
        keymap_of(backend.settings),
        first_frame_of(backend.places)._replace(host="ops-1"),
        started_in=started_in,
    )


class Operator:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def controller(self):
        return self.app.controller

    @property
    def state(self):
        return self.controller.state

    async def press(self, *keys):
        await self.send(*keys)
        await self.until(lambda: not self.state.progress)

    async def send(self, *keys):
        """Without waiting for a job in the background to end."""
        await self.until(lambda: self.controller)
        self.post(*keys)
        # A dialog's first frame takes several turns of the loop: mount, layout, draw.
        for _ in range(3):
            done = asyncio.Event()
            self.app.call_later(done.set)
            await asyncio.wait_for(done.wait(), _PATIENCE)
            await self.pilot.pause(0)

    def post(self, *keys):
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))

    async def type(self, text):
        await self.press(*text)

    async def until(self, condition):
        deadline = time.monotonic() + _PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.screen
            await self.pilot.pause(0.02)

    async def sees(self, text):
        await self.until(lambda: text in self.screen)

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def current(self):
        return self.state.pane.current.id

    @property
    def message(self):
        return self.state.message[0]


@asynccontextmanager
async def operating(backend, size=(120, 40), started_in=None):
    async with console_on(backend, started_in).run_test(size=size) as pilot:
        await pilot.pause()
        operator = Operator(pilot)
        await operator.press()
        yield operator
