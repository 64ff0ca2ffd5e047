"""The running console. Every key is dealt with in full before the next is read, so a burst is safe."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from textual import events
from textual.app import SuspendNotSupported

from reclaw_tui.model.errors import ReclawError, Refused, Stale, StoreError
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.items import Progress
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.store_watcher import StoreWatcher
from reclaw_tui.text.phrases import first_few
from reclaw_tui.ui.dialogs.base import CANCEL_KEYS, Dialog, Then
from reclaw_tui.ui.input import mouse
from reclaw_tui.ui.input.actions import EVERYWHERE
from reclaw_tui.ui.input.background import SAVING, BackgroundJob
from reclaw_tui.ui.input.decision_actions import Result
from reclaw_tui.ui.input.editing import Editing
from reclaw_tui.ui.input.filtering import Filtering
from reclaw_tui.ui.input.handlers import Handlers
from reclaw_tui.ui.input.keymap import Keymap, key_name
from reclaw_tui.ui.render.painter import Painter
from reclaw_tui.ui.state.console_state import ConsoleState
from reclaw_tui.ui.terminal import fields
from reclaw_tui.ui.terminal.shell import Shell
from reclaw_tui.workflows.editor import Edited, run_editor
from reclaw_tui.workflows.opening import start

_REDRAW_SECONDS = 0.1
_KEEP_TEXT_SECONDS = 0.5
# Keys closer together than this came in one packet.
_BURST_SECONDS = 0.05
_UNNOTICED_SECONDS, _BRIEF_SECONDS = 0.15, 1.0
_AFTER_SAVING = ("open", "episode", "quit")


class Controller:
    def __init__(self, app: Shell, backend: Backend, keymap: Keymap, started_in: Path | None) -> None:
        """Raises ReclawError if the stores cannot be opened."""
        self.app = app
        self.state = ConsoleState(backend, keymap, started_in)
        self.watcher = StoreWatcher(backend, self._stores_changed)
        self.painter = Painter(app.view, self.state, self.watcher)
        self.filtering = Filtering(app.view, self.state)
        self.editing = Editing(self.state, self)
        self.dialog: Dialog | None = None
        self._handlers = Handlers(app, self, self.state, self.editing, self.filtering)
        self._job: BackgroundJob | None = None
        self._redraw_due = self._follow_due = self._keep_due = False
        self._deaf_until = 0.0
        backend.unlock_during_requests()
        backend.arrivals.may_record = True
        notices = start(backend, top_first=True)
        self.watcher.head_start()
        self.state.loading = self.watcher.loading
        self.state.follow()
        unread = first_few(backend.queues.entries.scanner.problems())
        self.state.say(" ".join(filter(None, (*notices, unread, *self.editing.interrupted()))), "warning")
        self.painter.draw()
        self._shown_at = app.view.first_rows_at or time.monotonic()
        app.call_after_refresh(self.watcher.start)

    def stop(self) -> None:
        if self._job:
            self._job.stop()
        self.keep_text()
        self.state.overview.hosts.stop()
        self.watcher.stop()

    def _stores_changed(self) -> None:
        """Called on other threads."""
        if not self._follow_due:
            self._follow_due = True
            self.app.call_later(self.app.set_timer, _REDRAW_SECONDS, self._follow)

    def _follow(self) -> None:
        self._follow_due = False
        if self.watcher.crash:
            raise self.watcher.crash
        if self.state.loading != self.watcher.loading:
            self.state.loading, self.state.pane.revision = self.watcher.loading, 0
        self.state.follow()
        self.painter.draw()

    def _redraw(self) -> None:
        """Draw once the keys that are already waiting have been dealt with."""
        if not self._redraw_due:
            self._redraw_due = True
            self.app.call_later(self._draw)

    def _draw(self) -> None:
        self._redraw_due = False
        self.state.fill()
        self.watcher.watched_sources = self.state.sources
        self.painter.draw()
        if self.dialog:
            self.dialog.draw()
            if not self._keep_due and self.dialog.typed is not None:
                self._keep_due = True
                self.app.set_timer(_KEEP_TEXT_SECONDS, self.keep_text)

    def keep_text(self) -> None:
        self._keep_due = False
        if self.dialog and (values := self.dialog.typed) is not None:
            self.editing.keep_typed(values)

    async def take(self, event: events.Key | events.Paste) -> None:
        self.watcher.give_way()
        if isinstance(event, events.Paste):
            await self._guarded(self._paste(event.text))
        elif event.time > self._deaf_until:
            key = key_name(event.key, event.character)
            typed = event.character or (key[4:] if key[4:].isdecimal() else "")
            if key.startswith("alt+") and typed and not self.state.keymap.elsewhere(key):
                await self._guarded(self._press("escape"))
                await self._guarded(self._press_after_escape(key_name("", typed), event.time))
            elif self._is_ahead_of_rows(key, event.time):
                # The rest of a typed word would be decisions on rows that arrive meanwhile.
                self._deaf_until = max(event.time + _BURST_SECONDS, self._shown_at)
                self.state.say(f"{key} came before the rows were shown, so nothing was done.", "warning")
                self._redraw()
            else:
                await self._guarded(self._press(key))
        if self.state.result_waits:
            await self._job_ended()

    def _is_ahead_of_rows(self, key: str, at: float) -> bool:
        """Whether it would decide what the operator cannot have seen."""
        state = self.state
        action = None if self.dialog or state.filtering else state.keymap.action(state.pane.name, key)
        if not (action and action.writes):
            return False
        is_unread = state.loading and not state.pane.rows and action.panes != EVERYWHERE
        return is_unread or at < self._shown_at

    def point(self, event: events.MouseEvent) -> None:
        if self.dialog:
            return
        if isinstance(event, events.Click):
            mouse.click(event, self.app.view, self.state)
        else:
            mouse.scroll(
                event, 1 if isinstance(event, events.MouseScrollDown) else -1, self.app.view, self.state
            )
        self._redraw()

    async def _guarded(self, work: Awaitable[None]) -> None:
        try:
            await work
        except ReclawError as error:
            self.state.say(str(error), "danger" if isinstance(error, StoreError) else "warning")
            if isinstance(error, Stale):
                self.state.follow()
        self.app.screen.set_focus(self._field)
        self._redraw()

    @property
    def _field(self) -> "fields.TextField | None":
        return self.dialog.field if self.dialog else self.filtering.field

    async def _press(self, key: str) -> None:
        state = self.state
        state.touched = True
        while self._waits_for_saving(key):
            await self._finish_saving()
        if key == "ctrl+z" and self._field is None and not state.keymap.elsewhere(key):
            # In a text field it is undo.
            self.app.action_suspend_process()
        elif self.dialog:
            await self.dialog.press(key)
        elif (
            self._job and state.progress is not SAVING and not state.filtering and key in ("q", *CANCEL_KEYS)
        ):
            self._job.stop()
        else:
            if self._job:
                self._job.looked_around = True
            offer = state.leaked
            state.say("")
            try:
                await (self.filtering.press(key) if state.filtering else self._handlers.press(key))
            finally:
                if state.leaked == offer:
                    state.leaked = ""

    async def _press_after_escape(self, key: str, at: float) -> None:
        """A slow link joins Esc and the next key, which is also how Alt is sent. So it decides nothing."""
        action = self.state.keymap.action(self.state.pane.name, key)
        if action and action.writes:
            # The keys behind it would act on the wrong rows.
            self._deaf_until = at + _BURST_SECONDS
            raise Refused(f"Esc and {key} came as one, so only Esc was taken. Press {key} again.")
        await self._press(key)

    async def _paste(self, text: str) -> None:
        if self.dialog and self.dialog.field:
            fields.insert(self.dialog.field, text)
        elif not self.dialog and self.state.filtering:
            self.filtering.paste(text)
        elif not self.dialog and text.strip():
            self.state.touched = True
            await self._handlers.paste(text)

    async def open_dialog(self, dialog: Dialog) -> None:
        await self.close_dialog()
        self.dialog, dialog.host = dialog, self
        self.app.view.add_class("behind")
        await self.app.screen.mount(dialog)

    async def close_dialog(self) -> None:
        if dialog := self.dialog:
            self.dialog = None
            self.app.view.remove_class("behind")
            await dialog.remove()

    async def write(self, work: Callable[[], Result], then: Callable[[Result], Awaitable[None]]) -> None:
        """A remote service may take seconds, and the write then goes on as a background job."""
        if not self.state.backend.waits_for_network:
            await then(work())
            return
        results: list[Result] = []

        def steps() -> Iterator[Progress]:
            results.append(work())
            yield from ()

        await self.run_briefly(SAVING, steps(), lambda: then(results[0]), _UNNOTICED_SECONDS)

    async def run_briefly(
        self, start: Progress, steps: Iterable[Progress], then: Then, seconds: float = _BRIEF_SECONDS
    ) -> None:
        """The keys behind it wait for it, unless it turns out to be long."""
        self.run_behind(start, steps, then)
        with suppress(TimeoutError):
            await self._finish_saving(seconds)

    async def _finish_saving(self, seconds: float | None = None) -> None:
        assert self._job
        await asyncio.wait_for(self._job.ended.wait(), seconds)
        await self._job_ended()

    def _waits_for_saving(self, key: str) -> bool:
        """Refusing these, as during a long job, would turn the rest of a typed word into decisions."""
        if self.state.progress is not SAVING or self.dialog or self.state.filtering:
            return False
        action = self.state.keymap.action(self.state.pane.name, key)
        return bool(action.writes or action.name in _AFTER_SAVING if action else key == "ctrl+c")

    def run_behind(self, start: Progress, steps: Iterable[Progress], then: Then) -> None:
        self.state.progress = start
        self._job = BackgroundJob(self.state, steps, then)
        self.app.run_worker(self._behind(self._job))

    async def _behind(self, job: BackgroundJob) -> None:
        def stepped() -> None:
            self.watcher.give_way()
            self._stores_changed()

        await job.run(stepped)
        self.app.call_later(self._job_ended)

    async def _job_ended(self) -> None:
        """Its result waits for a filter or a dialog to close, or the rest of a word would be decisions."""
        if not (job := self._job) or not job.ended.is_set():
            return
        if self.dialog or self.state.filtering:
            self.state.result_waits = True
            self._redraw()
        else:
            self._job = None
            await self._guarded(job.conclude())

    def outside(self, work: Callable[[], Result]) -> Result:
        """With the terminal given to another program."""
        results: list[Result] = []
        failure = None
        try:
            with self.app.suspend():
                # An error must not leave this block, or Textual never takes the terminal back.
                try:
                    results.append(work())
                except ReclawError as error:
                    failure = error
        except SuspendNotSupported:
            raise Refused("That needs a real terminal.") from None
        if failure:
            raise failure
        return results[0]

    def edit_outside(self, form: Form, values: Values) -> Edited:
        return self.outside(lambda: run_editor(form, values))
