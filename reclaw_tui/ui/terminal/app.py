"""The console's shell: the terminal, the first frame, and the ways out."""

import asyncio
import gc
import os
import signal
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import RenderableType
from textual import events
from textual.app import ComposeResult, SuspendNotSupported
from textual.filter import LineFilter
from textual.reactive import Reactive

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.review.first_frame import FirstFrame
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render.themes import theme_named
from reclaw_tui.ui.render.view import View
from reclaw_tui.ui.terminal.ascii_only import AsciiOnly, locale_lacks_utf8
from reclaw_tui.ui.terminal.driver import TerminalDriver
from reclaw_tui.ui.terminal.shell import Shell

if TYPE_CHECKING:
    from reclaw_tui.review.backend import Backend
    from reclaw_tui.ui.controller import Controller


def _stylesheet() -> Path:
    """A wheel has the styles inside the package, and a checkout beside it."""
    package = Path(__file__).parents[2]
    return (package if (package / "styles").is_dir() else package.parent) / "styles" / "console.tcss"


class Console(Shell, inherit_bindings=False):
    """It draws the first frame at once, and only then imports the rules and opens the backend."""

    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    TITLE = "reclaw"

    # Setting the theme any later would parse the styles twice.
    theme = Reactive("ansi-dark", init=False)

    def __init__(
        self,
        open_backend: "Callable[[], Backend]",
        keymap: Keymap,
        first_frame: FirstFrame,
        ascii_only: bool = False,
        theme: str = "auto",
        started_in: Path | None = None,
    ) -> None:
        super().__init__(TerminalDriver, css_path=_stylesheet(), ansi_color=True)
        self.animation_level = "none"
        self.tones = theme_named(theme, self.console.color_system)
        self.view = View(self._draw, keymap, first_frame)
        self.controller: Controller | None = None
        # Why the stores could not be opened, or what went wrong with us.
        self.failure: BaseException | None = None
        self._open_backend = open_backend
        self._our_keymap, self._started_in = keymap, started_in
        self._ascii = [AsciiOnly()] if ascii_only or locale_lacks_utf8() else []
        self._event_loop: asyncio.AbstractEventLoop | None = None

    def compose(self) -> ComposeResult:
        self._event_loop = asyncio.get_running_loop()
        yield self.view

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii]

    def _draw(self) -> None:
        if self.controller:
            self.controller.painter.draw()
        else:
            self.view.show_first_frame()
            self.call_later(self._opened)

    def _opened(self) -> "Controller | None":
        if self.controller is None and not self._exit:
            from reclaw_tui.ui.controller import Controller

            try:
                self.controller = Controller(self, self._open_backend(), self._our_keymap, self._started_in)
            except ReclawError as error:
                self.failure = error
                self.exit(return_code=1)
            if not gc.isenabled():
                # What was made so far lasts as long as we do, so the collector need never look at it.
                gc.freeze()
                gc.enable()
        return self.controller

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste):
            await super().on_event(event)
        elif not self._exit and (controller := self._opened()):
            await controller.take(event)

    def on_click(self, event: events.Click) -> None:
        self._point(event)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._point(event)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._point(event)

    def _point(self, event: events.MouseEvent) -> None:
        if self.controller:
            self.controller.point(event)

    def leave(self, status: int) -> None:
        """For a signal handler: what is under way is finished first, and the terminal given back."""
        if self._event_loop is None:
            raise SystemExit(status)
        if not self._event_loop.is_closed():
            self._event_loop.call_soon_threadsafe(lambda: self.exit(return_code=status))

    def action_suspend_process(self) -> None:
        """Stop as on ctrl+z, holding no lock on a store. Where no shell could resume us, nothing stops."""
        between_writes = self.controller.state.backend.lock if self.controller else nullcontext()
        if self.controller:
            self.controller.keep_text()
        with suppress(SuspendNotSupported), between_writes, self.suspend():
            _stop_job()

    def on_unmount(self) -> None:
        if self.controller:
            self.controller.stop()

    def _fatal_error(self) -> None:
        self.panic()

    def panic(self, *renderables: RenderableType) -> None:
        # Textual would print every local variable, and with them stored text.
        self.failure = self._exception or RuntimeError()
        self._return_code = 1
        super().panic()


def _stop_job() -> None:
    """Stop until the shell resumes us. It waits for the whole job, which may begin with `uv run` or `sudo`.

    Our own stop is pending before theirs is sent, so a shell that resumes at once cancels it too.
    """
    handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTSTP])
    signal.raise_signal(signal.SIGTSTP)
    os.killpg(os.getpgrp(), signal.SIGTSTP)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTSTP])
    signal.signal(signal.SIGTSTP, handler)
