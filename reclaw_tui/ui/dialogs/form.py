"""Editing a form."""

from collections.abc import Awaitable, Callable

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input

from reclaw_tui.model.forms import Form, Values
from reclaw_tui.ui.dialogs.base import CANCEL_KEYS, Dialog
from reclaw_tui.ui.render.chrome import key_hints
from reclaw_tui.ui.render.styled import joined, spread, styled, wrapped
from reclaw_tui.ui.terminal import fields
from reclaw_tui.ui.terminal.lines import Lines

# Gets the button that was chosen (save, editor or cancel) and the fields that differ from the form's.
Finish = Callable[[str, Values], Awaitable[None]]
_BUTTONS = ("save", "editor", "cancel")


class FormDialog(Dialog):
    def __init__(self, form: Form, values: Values, note: str, finish: Finish) -> None:
        """`values` are edits from an earlier try, and `note` says what became of it."""
        super().__init__(form.title, "form")
        self._form = form
        self._earlier = values
        self._note_text = note
        self._finish = finish
        texts = [values.get(field.label, field.value) for field in form.fields]
        self._inputs = [
            fields.text_field(text) if field.lines else fields.line_field(text)
            for field, text in zip(form.fields, texts, strict=True)
        ]
        # What the widgets made of the texts: a field that still reads so was not touched.
        self._opened_with = [fields.text_of(widget) for widget in self._inputs]
        self._labels = [Lines(self.draw, classes="label") for _ in form.fields]
        self._note = Lines(self.draw)
        self._position = 0

    def content(self) -> ComposeResult:
        for field, label, widget in zip(self._form.fields, self._labels, self._inputs, strict=True):
            row = Horizontal(label, widget, classes="tall" if field.lines else "")
            row.styles.height = f"{field.lines}fr" if field.lines else 1
            yield row
        yield self._note

    @property
    def field(self) -> "fields.TextField | None":
        return self._inputs[self._position] if self._position < len(self._inputs) else None

    @property
    def typed(self) -> Values:
        texts = zip(self._form.fields, map(fields.text_of, self._inputs), self._opened_with, strict=True)
        return {**self._earlier, **{field.label: text for field, text, opened in texts if text != opened}}

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.screen.focused and event.widget in self._inputs:
            self._position = self._inputs.index(event.widget)
            self.draw()

    def draw(self) -> None:
        for index, (field, label) in enumerate(zip(self._form.fields, self._labels, strict=True)):
            chosen = index == self._position
            label.show([styled(f"{'>' if chosen else ' '}{field.label}", "accent" if chosen else "muted")])
        hint = self._form.fields[self._position].hint if self.field else ""
        note = styled(self._note_text, "danger") if self._note_text else styled(hint, "muted")
        self._note.fit([joined(), *wrapped(note, self.width)])
        names = (self._form.verb.capitalize(), "$EDITOR", "Cancel")
        buttons = (
            styled(f"[>{name}]", "selected") if index == self._position else styled(f"[ {name}]")
            for index, name in enumerate((f"{name} " for name in names), len(self._inputs))
        )
        keys = key_hints(("tab", "next"), ("ctrl+s", self._form.verb.split()[0]))
        self.hints.show([spread(joined(*(joined(button, " ") for button in buttons)), keys, self.width)])

    async def press(self, key: str) -> None:
        field = self.field
        beyond_text = field is None or isinstance(field, Input)
        if key in CANCEL_KEYS or key == "ctrl+s" or (key == "enter" and field is None):
            button = _BUTTONS[self._position - len(self._inputs)] if key == "enter" else "cancel"
            values = self.typed
            await self.close()
            await self._finish("save" if key == "ctrl+s" else button, values)
        elif key == "tab" or (beyond_text and key in ("enter", "down")) or (field is None and key == "right"):
            self._move(1)
        elif key == "shift+tab" or (beyond_text and key == "up") or (field is None and key == "left"):
            self._move(-1)
        else:
            await super().press(key)

    def _move(self, step: int) -> None:
        self._position = (self._position + step) % (len(self._inputs) + len(_BUTTONS))
        self._note_text = ""
