"""The console. Every key is dealt with in full before the next is read, so a burst is safe."""

import asyncio
import threading
from collections.abc import Awaitable, Iterable, Sequence
from pathlib import Path

from textual import events
from textual.app import App, ComposeResult, SuspendNotSupported
from textual.filter import LineFilter
from textual.message import Message

from reclaw_tui.model.errors import ReclawError, Refused, Stale, StoreError
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.items import Progress
from reclaw_tui.review.desk import Desk
from reclaw_tui.review.editor import run_editor
from reclaw_tui.review.follower import Follower
from reclaw_tui.ui import fields
from reclaw_tui.ui.ascii_only import AsciiOnly, locale_lacks_utf8
from reclaw_tui.ui.dialogs.base import CANCEL_KEYS, Dialog, Then
from reclaw_tui.ui.handlers import Handlers
from reclaw_tui.ui.keymap import Keymap, key_name
from reclaw_tui.ui.view import View
from reclaw_tui.ui.workbench import Workbench

_REDRAW_SECONDS = 0.1


def _stylesheet() -> Path:
    """A wheel has the styles inside the package, and a checkout beside it."""
    package = Path(__file__).parent.parent
    return (package if (package / "styles").is_dir() else package.parent) / "styles" / "console.tcss"


class Console(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    TITLE = "reclaw"

    class StoresChanged(Message):
        """Posted from the follower's thread."""

    def __init__(self, desk: Desk, keymap: Keymap, host: str = "") -> None:
        """Raises ReclawError if the stores cannot be opened, before the terminal is touched."""
        super().__init__(css_path=_stylesheet(), ansi_color=True)
        self.theme = "ansi-dark"
        self.animation_level = "none"
        self.bench = Workbench(desk, keymap)
        self.follower = Follower(desk, self._stores_changed)
        self.view = View(self.bench, self.follower, host)
        self.dialog: Dialog | None = None
        self.crash: BaseException | None = None
        self._handlers = Handlers(self)
        self._ascii = [AsciiOnly()] if desk.settings["console.ascii"] or locale_lacks_utf8() else []
        self._stop_job = threading.Event()
        self._redraw_due = False
        self._follow_due = False
        self.bench.say(" ".join(desk.open()), "warning")
        self.follower.head_start()
        self.bench.follow()

    def compose(self) -> ComposeResult:
        yield self.view

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii]

    def on_ready(self) -> None:
        self.follower.start()

    def on_unmount(self) -> None:
        self._stop_job.set()
        self.follower.stop()

    def _fatal_error(self) -> None:
        # Textual would print every local variable, and with them stored text.
        self.crash = self._exception
        self._close_messages_no_wait()

    def _stores_changed(self) -> None:
        if not self._follow_due:
            self._follow_due = True
            self.post_message(self.StoresChanged())

    def on_console_stores_changed(self) -> None:
        self.set_timer(_REDRAW_SECONDS, self._follow)

    def _follow(self) -> None:
        self._follow_due = False
        if self.follower.crash:
            raise self.follower.crash
        self.bench.follow()
        self.view.draw()

    def redraw(self) -> None:
        """Draw once the keys that are already waiting have been dealt with."""
        if not self._redraw_due:
            self._redraw_due = True
            self.call_later(self._draw)

    def _draw(self) -> None:
        self._redraw_due = False
        self.view.draw()
        if self.dialog:
            self.dialog.draw()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            await self._guarded(self._press(key_name(event.key, event.character)))
        elif isinstance(event, events.Paste):
            await self._guarded(self._paste(event.text))
        else:
            await super().on_event(event)

    async def _guarded(self, work: Awaitable[None]) -> None:
        try:
            await work
        except ReclawError as error:
            self.bench.say(str(error), "danger" if isinstance(error, StoreError) else "warning")
            if isinstance(error, Stale):
                self.bench.follow()
        typing_in = self.dialog.field if self.dialog else self.view.filter if self.bench.filtering else None
        self.screen.set_focus(typing_in)
        self.redraw()

    async def _press(self, key: str) -> None:
        bench = self.bench
        bench.touched = True
        if self._exit:
            return
        if self.dialog:
            await self.dialog.press(key)
        elif bench.progress and not bench.filtering and key in ("q", *CANCEL_KEYS):
            self._stop_job.set()
        else:
            offer = bench.leaked
            bench.say("")
            await (self._press_in_filter(key) if bench.filtering else self._handlers.press(key))
            if bench.leaked == offer:
                bench.leaked = ""

    async def _paste(self, text: str) -> None:
        if self.dialog and self.dialog.field:
            fields.insert(self.dialog.field, text)
        elif self.bench.filtering:
            fields.insert(self.view.filter, text)
            self.bench.set_filter(self.view.filter.value)

    def start_filter(self) -> None:
        self.bench.filtering = True
        self.view.add_class("filtering")
        self.view.filter.value = self.bench.pane.filter_text
        self.view.filter.action_end()

    async def _press_in_filter(self, key: str) -> None:
        bench, field = self.bench, self.view.filter
        if key in CANCEL_KEYS or (key == "backspace" and not field.value):
            bench.set_filter("")
            bench.filtering = False
        elif key == "enter":
            bench.filtering = not bench.set_filter(field.value)
        elif key in ("down", "up"):
            bench.pane.move_to(bench.pane.cursor + (1 if key == "down" else -1))
        else:
            await fields.press(field, key)
            bench.set_filter(field.value)

    async def open_dialog(self, dialog: Dialog) -> None:
        await self.close_dialog()
        self.dialog, dialog.host = dialog, self
        self.view.add_class("behind")
        await self.screen.mount(dialog)

    async def close_dialog(self) -> None:
        if dialog := self.dialog:
            self.dialog = None
            self.view.remove_class("behind")
            await dialog.remove()

    def run_behind(self, start: Progress, steps: Iterable[Progress], then: Then) -> None:
        """Run a long job on a thread, with progress. Until it ends, one can look but not decide."""
        self.bench.progress = start
        self._stop_job.clear()
        self.run_worker(self._behind(steps, then))

    async def _behind(self, steps: Iterable[Progress], then: Then) -> None:
        def work() -> ReclawError | None:
            try:
                for self.bench.progress in steps:
                    self._stores_changed()
                    if self._stop_job.is_set():
                        break
            except ReclawError as error:
                return error
            return None

        async def finish() -> None:
            self.bench.progress, self.bench.filtering = None, False
            if failure:
                raise failure
            await then()

        failure = await asyncio.to_thread(work)
        self.call_later(lambda: self._guarded(finish()))

    def edit_outside(self, form: Form, values: Values) -> Values | None:
        edited: Values | ReclawError | None
        try:
            with self.suspend():
                # An error must not leave this block, or Textual never takes the terminal back.
                try:
                    edited = run_editor(form, values)
                except ReclawError as error:
                    edited = error
        except SuspendNotSupported:
            raise Refused("An editor needs a real terminal.") from None
        if isinstance(edited, ReclawError):
            raise edited
        return edited
