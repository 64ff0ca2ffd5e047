"""Editing and merging. Whatever goes wrong, the operator's text comes back to them."""

from dataclasses import dataclass, field
from functools import partial

from reclaw_tui.model.errors import NeedsForce, ReclawError, Refused, Stale, UsageError
from reclaw_tui.model.forms import Field, Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.review.outcome import Outcome
from reclaw_tui.text.phrases import quoted
from reclaw_tui.ui.dialogs.form import FormDialog
from reclaw_tui.ui.dialogs.steps import StepsDialog, has_steps
from reclaw_tui.ui.flows import Stage, flag_confirmation, is_draft
from reclaw_tui.ui.workbench import Workbench

_CAPTURE = Form(
    "Capture a note",
    "capture",
    (Field("Note", "", lines=1, hint="Plain words, or lines such as Summary:, Symptom: and Fix:"),),
)


@dataclass
class _Edit:
    items: list[Item]
    form: Form
    merging: bool
    values: Values = field(default_factory=dict)

    @property
    def key(self) -> tuple[object, ...]:
        return self.merging, *(item.key for item in self.items)


class Editing:
    def __init__(self, bench: Workbench, stage: Stage) -> None:
        self._bench = bench
        self._stage = stage
        self._decisions = bench.desk.decisions
        # Text from forms that were left without saving, so that a stray Esc costs nothing.
        self._unsaved: dict[tuple[object, ...], Values] = {}

    async def edit(self, items: list[Item], outside: bool = False) -> None:
        if len(items) > 1:
            raise Refused(
                f"Edit one item at a time, or merge the marks with {self._bench.keymap.key('merge')}."
            )
        if items[0].pane == "conflicts":
            await self.merge(items, outside)
        else:
            await self._begin(_Edit(items, self._decisions.form(items[0]), merging=False), outside)

    async def merge(self, items: list[Item], outside: bool = False) -> None:
        items = self._decisions.partners(items)
        await self._begin(_Edit(items, self._decisions.merge_form(items), merging=True), outside)

    async def capture(self) -> None:
        await self._begin(_Edit([], _CAPTURE, merging=False), outside=False)

    async def _begin(self, edit: _Edit, outside: bool) -> None:
        edit.values = self._unsaved.get(edit.key, {})
        if outside:
            await self._finish(edit, "editor", edit.values)
        else:
            await self._show(
                edit, "Your unsaved text is back. Cancel again to discard it." if edit.values else ""
            )

    async def _show(self, edit: _Edit, note: str) -> None:
        dialog = StepsDialog if has_steps(edit.form, edit.values) else FormDialog
        await self._stage.open_dialog(dialog(edit.form, edit.values, note, partial(self._finish, edit)))

    async def _finish(self, edit: _Edit, button: str, values: Values) -> None:
        discarding = button == "cancel" and values == self._unsaved.get(edit.key, {})
        edit.values = self._unsaved[edit.key] = values
        if discarding:
            del self._unsaved[edit.key]
        elif button == "cancel":
            self._bench.say("Not saved. Your text is kept until you quit, and returns with the form.")
        elif button == "save":
            await self._save(edit, Options())
        elif (edited := self._stage.edit_outside(edit.form, values)) is None:
            self._bench.say("The edit was cancelled.")
        else:
            await self._finish(edit, "save", edited)

    async def _save(self, edit: _Edit, options: Options) -> None:
        if not edit.values and not edit.merging:
            self._bench.say("Nothing was changed.")
            return
        if edit.form is _CAPTURE:
            await self._save_note(edit)
            return
        try:
            outcome = self._apply(edit, options)
        except UsageError as error:
            await self._retry(edit, error)
            return
        if not outcome.failed:
            del self._unsaved[edit.key]
            self._bench.conclude(outcome)
        elif isinstance(cause := outcome.failed[0].error, NeedsForce):
            await self._stage.open_dialog(
                flag_confirmation(cause, "merge", options, partial(self._save, edit), is_draft(edit.items[0]))
            )
        else:
            await self._retry(edit, cause)

    async def _save_note(self, edit: _Edit) -> None:
        from reclaw_tui.review.capturing import capture_note

        try:
            item = capture_note(self._bench.desk, edit.values["Note"], "console")
        except ReclawError as error:
            await self._retry(edit, error)
            return
        del self._unsaved[edit.key]
        self._bench.catch_up()
        self._bench.reveal([item.key])
        self._bench.say(f"Captured {quoted(item.title)} as a draft.", "good")

    def _apply(self, edit: _Edit, options: Options) -> Outcome:
        if edit.merging:
            return self._decisions.merge(edit.items, edit.values, self._bench.options(edit.items, options))
        return self._decisions.edit(edit.items[0], edit.values)

    async def _retry(self, edit: _Edit, error: ReclawError) -> None:
        note = str(error)
        if isinstance(error, Stale):
            fresh = [self._bench.desk.current(item.key) or item for item in edit.items]
            try:
                form = self._decisions.merge_form(fresh) if edit.merging else self._decisions.form(fresh[0])
                edit.items, edit.form = fresh, form
                note += " This is the new version, with your edits on top."
            except ReclawError as lasting:
                note = str(lasting)
        # From here, leaving the form keeps the text instead of discarding it.
        self._unsaved.pop(edit.key, None)
        await self._show(edit, note)
