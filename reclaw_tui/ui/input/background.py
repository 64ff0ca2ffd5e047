"""A long job on a thread. Until its result has been shown, one can look but not decide."""

import asyncio
import threading
from collections.abc import Callable, Generator, Iterable

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.model.items import Progress
from reclaw_tui.ui.dialogs.base import Then
from reclaw_tui.ui.state.console_state import ConsoleState

# A decision that waits for a remote service. It cannot be stopped.
SAVING = Progress("saving", 0)


class BackgroundJob:
    def __init__(self, state: ConsoleState, steps: Iterable[Progress], then: Then) -> None:
        self._state = state
        self._steps = steps
        self._then = then
        self._stop = threading.Event()
        self._stopped_early = False
        self._failure: ReclawError | None = None
        self.ended = asyncio.Event()
        # Whether the operator has pressed keys meanwhile, and so may be about to decide what they see.
        self.looked_around = False

    def stop(self) -> None:
        self._stop.set()

    async def run(self, stepped: Callable[[], None]) -> None:
        """`stepped` is called on the job's thread."""
        await asyncio.to_thread(self._work, stepped)
        self.ended.set()

    def _work(self, stepped: Callable[[], None]) -> None:
        try:
            for progress in self._steps:
                self._state.progress = progress
                stepped()
                if self._stop.is_set():
                    self._stopped_early = True
                    return
        except ReclawError as error:
            self._failure = error
        finally:
            # A job that is stopped may have a program to end.
            if isinstance(self._steps, Generator):
                self._steps.close()

    async def conclude(self) -> None:
        state = self._state
        state.progress, state.result_waits, state.is_deciding = None, False, False
        if self._failure:
            raise self._failure
        before = state.pane.current
        state.say("")
        await self._then()
        if self._stopped_early:
            state.say(f"Stopped early. {state.message[0]}".strip(), "warning", undoable=state.undoable)
        after = state.pane.current
        if self.looked_around and after and (before is None or before.key != after.key):
            state.pane.note_change()
