"""Editing and merging. Whatever goes wrong, the operator's text comes back to them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from reclaw_tui.model.errors import NeedsForce, ReclawError, Refused, Stale, UsageError
from reclaw_tui.model.forms import Field, Form, UnsavedText, Values
from reclaw_tui.model.items import Item
from reclaw_tui.review.arranging.places import Target
from reclaw_tui.review.deciding.outcome import Outcome
from reclaw_tui.review.kinds.base import Options, is_undecided
from reclaw_tui.text.phrases import quoted
from reclaw_tui.text.safe import shorten
from reclaw_tui.ui.dialogs.confirmations import flag_confirmation
from reclaw_tui.ui.dialogs.consent import consent_dialog
from reclaw_tui.ui.dialogs.form import FormDialog
from reclaw_tui.ui.dialogs.steps import StepsDialog, has_steps
from reclaw_tui.ui.input.decision_actions import Stage
from reclaw_tui.ui.state.console_state import ConsoleState

_EDITABLE = ("accepted", "active")
_CAPTURE = Form(
    "Capture a note",
    "capture",
    (Field("Note", "", lines=1, hint="Plain words, or lines such as Summary:, Symptom: and Fix:"),),
)


@dataclass
class _Edit:
    items: list[Item]
    form: Form
    # Also the name of the action that opens its form.
    action: str
    values: Values = field(default_factory=dict)
    # What came back with the form. Cancelling with just this discards it.
    restored: Values = field(default_factory=dict)
    # Of a new entry: where it goes.
    targets: tuple[Target, ...] = ()

    @property
    def merging(self) -> bool:
        return self.action == "merge"

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(item.key for item in self.items)


class Editing:
    def __init__(self, state: ConsoleState, stage: Stage) -> None:
        self._state = state
        self._stage = stage
        self._decisions = state.backend.decisions
        self._unsaved = state.backend.unsaved
        self._open: _Edit | None = None

    def interrupted(self) -> Iterator[str]:
        """Say what was being typed when a console ended, and put the cursor on its item."""
        for text in self._unsaved.take_interrupted() if not self._state.backend.read_only else ():
            items = [self._state.backend.current(key) for key in text.items]
            about = f"Your unsaved text for {quoted(text.title)}"
            if all(item and (is_undecided(item) or item.status in _EDITABLE) for item in items):
                self._state.reveal(list(text.items))
                self._state.touched = True
                yield f"{about} was kept: {self._state.keymap.key(text.action)} brings it back."
            else:
                yield f"{about}, decided since, is in {self._unsaved.path(text.action, text.items)}."

    def keep_typed(self, values: Values) -> None:
        """Of the form that is open."""
        if self._open and values != self._open.values:
            self._keep(self._open, values, interrupted=True)

    def _keep(self, edit: _Edit, values: Values, interrupted: bool) -> bool:
        """Whether it is on disk."""
        edit.values = values
        if not values:
            self._unsaved.drop(edit.action, edit.keys)
            return True
        title = edit.items[0].title if edit.items else edit.form.title
        return self._unsaved.put(UnsavedText(edit.action, edit.keys, title, values, interrupted))

    async def edit(self, items: list[Item], outside: bool = False) -> None:
        if len(items) > 1:
            raise Refused(
                f"Edit one item at a time, or merge the marks with {self._state.keymap.key('merge')}."
            )
        if items[0].change and items[0].copies:
            raise Refused(
                f"This row is a fold. Open it with {self._state.keymap.key('open')}, and edit one entry."
            )
        if items[0].pane == "conflicts":
            await self.merge(items, outside)
        else:
            await self._begin(_Edit(items, self._decisions.form(items[0]), "edit"), outside)

    async def merge(self, items: list[Item], outside: bool = False) -> None:
        items = self._decisions.partners(items)
        await self._begin(_Edit(items, self._decisions.merge_form(items), "merge"), outside)

    async def capture(self) -> None:
        await self._begin(_Edit([], _CAPTURE, "capture"), outside=False)

    async def add(self, target: Target) -> None:
        form = Form(f"Add to {target.file[1]}", "add", (Field("Note", "", lines=1),))
        await self._begin(_Edit([], form, "add", targets=(target,)), outside=False)

    async def _begin(self, edit: _Edit, outside: bool) -> None:
        edit.values = edit.restored = self._unsaved.get(edit.action, edit.keys)
        if outside:
            await self._finish(edit, "editor", edit.values)
        else:
            await self._show(
                edit, "Your unsaved text is back. Cancel again to discard it." if edit.values else ""
            )

    async def _show(self, edit: _Edit, note: str) -> None:
        self._open = edit
        dialog = StepsDialog if has_steps(edit.form, edit.values) else FormDialog
        await self._stage.open_dialog(dialog(edit.form, edit.values, note, partial(self._finish, edit)))

    async def _finish(self, edit: _Edit, button: str, values: Values) -> None:
        on_disk = self._keep(
            edit, {} if button == "cancel" and values == edit.restored else values, button != "cancel"
        )
        if button == "save":
            await self._save(edit, Options())
        elif button == "editor":
            await self._in_editor(edit)
        elif edit.values:
            until = "" if on_disk else " until you quit"
            self._state.say(f"Not saved. Your text is kept{until}, and returns with the form.")

    async def _in_editor(self, edit: _Edit) -> None:
        before = edit.values
        values, finished = self._stage.edit_outside(edit.form, before)
        if values is not None and finished:
            await self._finish(edit, "save", values)
        else:
            written = bool(values) and values != before
            self._keep(edit, values or before, interrupted=written)
            self._state.say("The edit was cancelled." + " What you wrote returns with the form." * written)

    async def _save(self, edit: _Edit, options: Options) -> None:
        if not edit.values and not edit.merging:
            self._state.say("Nothing was changed.")
            return
        if edit.form is _CAPTURE and not edit.targets:
            await self._offer_files(edit)
            return
        await self._stage.write(partial(self._apply, edit, options), partial(self._saved, edit, options))

    async def _saved(self, edit: _Edit, options: Options, outcome: Outcome | UsageError) -> None:
        if isinstance(outcome, UsageError):
            await self._retry(edit, outcome)
        elif not outcome.failed:
            self._unsaved.drop(edit.action, edit.keys)
            self._state.conclude(outcome)
        elif outcome.question:
            self._state.say("Not saved. Your text is kept, and returns with the form.")
            again = partial(self._save, edit, options)
            await self._stage.open_dialog(consent_dialog(self._state, outcome.question, again))
        elif isinstance(cause := outcome.failed[0].error, NeedsForce):
            await self._stage.open_dialog(
                flag_confirmation(
                    cause,
                    "merge",
                    options,
                    partial(self._save, edit),
                    self._state.backend.kinds[edit.items[0].kind].redacts,
                )
            )
        else:
            await self._retry(edit, cause)

    async def _offer_files(self, edit: _Edit) -> None:
        """Only if no agent would be given a draft, and one would be given a file."""
        from reclaw_tui.ui.dialogs.picker import Picker
        from reclaw_tui.workflows.arranging.targets import Choice, common_choices, who_gets_records

        async def chosen(choice: Choice) -> None:
            edit.targets = choice.targets
            await (self._save(edit, Options()) if choice.targets else self._save_note(edit))

        with (backend := self._state.backend).lock:
            choices = [] if who_gets_records(backend) else list(common_choices(backend))
        if not choices:
            await self._save_note(edit)
            return
        self._state.say("Not saved. Your text is kept, and returns with the form.")
        choices.append(Choice("Only make a draft", "which no agent is given", ()))
        await self._stage.open_dialog(
            Picker("No agent here recalls drafts. Write it to", backend, choices, chosen)
        )

    async def _save_note(self, edit: _Edit) -> None:
        from reclaw_tui.workflows.arranging.targets import reach_of_records
        from reclaw_tui.workflows.capturing import capture_note

        try:
            item = capture_note(self._state.backend, edit.values["Note"], "console")
        except ReclawError as error:
            await self._retry(edit, error)
            return
        self._unsaved.drop(edit.action, edit.keys)
        self._state.catch_up()
        self._state.reveal([item.key])
        self._state.say(
            f"Captured {quoted(item.title)} as a draft. {reach_of_records(self._state.backend)}", "good"
        )

    def _apply(self, edit: _Edit, options: Options) -> Outcome | UsageError:
        try:
            if edit.targets:
                from reclaw_tui.workflows.arranging.decisions import adding

                return adding(self._state.backend, edit.values["Note"], edit.targets).run()
            if edit.merging:
                return self._decisions.merge(
                    edit.items, edit.values, self._state.options(edit.items, options)
                )
            return self._decisions.edit(edit.items[0], edit.values)
        except UsageError as error:
            return error

    async def _retry(self, edit: _Edit, error: ReclawError) -> None:
        note = str(error)
        if edit.form is _CAPTURE:
            edit.targets = ()
        if isinstance(error, Stale) and edit.items:
            fresh = [self._state.backend.current(item.key) or item for item in edit.items]
            try:
                form = self._decisions.merge_form(fresh) if edit.merging else self._decisions.form(fresh[0])
                shown = {field.label: field.value for field in edit.form.fields}
                both = (f for f in form.fields if f.label in edit.values and f.value != shown.get(f.label))
                replaced = [
                    f' Saving replaces what {f.label} now says: "{shorten(f.value, 300)}"' for f in both
                ]
                edit.items, edit.form = fresh, form
                note += "".join(replaced) or " This is the new version, with your edits on top."
            except ReclawError as lasting:
                note = str(lasting)
        # From here, leaving the form keeps the text instead of discarding it.
        edit.restored = {}
        await self._show(edit, note)
