"""Editing a form."""

from collections.abc import Awaitable, Callable

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input

from reclaw_tui.model.forms import Form, Values
from reclaw_tui.ui.dialogs.base import CANCEL_KEYS, Dialog
from reclaw_tui.ui.render.chrome import key_hints, rule
from reclaw_tui.ui.render.styled import fitted, joined, spread, styled, wrapped
from reclaw_tui.ui.terminal import fields
from reclaw_tui.ui.terminal.lines import Lines

# Gets the button that was chosen (save, editor or cancel) and the fields that differ from the form's.
Finish = Callable[[str, Values], Awaitable[None]]
_BUTTONS = ("save", "editor", "cancel")
_NARROW, _SPARE_LINES, _LEAST_HEIGHT = 60, 5, 12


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
        self._rows = [Horizontal(*pair) for pair in zip(self._labels, self._inputs, strict=True)]
        self._note = Lines(self.draw)
        self._position = 0

    def content(self) -> ComposeResult:
        for field, row in zip(self._form.fields, self._rows, strict=True):
            row.set_class(bool(field.lines), "tall")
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

    def _fit(self) -> bool:
        """As tall as its texts need. Returns whether there is room for only one field at a time."""
        (width, height), own = self.app.size, self._form.fields
        is_small = width < _NARROW or height < sum(2 if field.lines else 1 for field in own) + _SPARE_LINES
        for index, (row, label) in enumerate(zip(self._rows, self._labels, strict=True)):
            row.display, label.display = (
                not is_small or index == min(self._position, len(own) - 1),
                not is_small,
            )
        texts = (text.count("\n") + len(text) // 80 for text in self._opened_with)
        needed = sum(
            max(field.lines * 2, lines + 3) if field.lines else 1
            for field, lines in zip(own, texts, strict=True)
        )
        self.styles.height = max(needed + _SPARE_LINES, _LEAST_HEIGHT)
        return is_small

    def draw(self) -> None:
        is_small = self._fit()
        for index, (field, label) in enumerate(zip(self._form.fields, self._labels, strict=True)):
            chosen = index == self._position
            label.show([styled(f"{'>' if chosen else ' '}{field.label}", "accent" if chosen else "muted")])
        hint = self._form.fields[self._position].hint if self.field else ""
        note = styled(self._note_text, "danger") if self._note_text else styled(hint, "muted")
        shown = min(self._position, len(self._inputs) - 1)
        named = f"{self._form.fields[shown].label}, {shown + 1} of {len(self._inputs)}"
        above = rule(self.width, named) if is_small else joined()
        self._note.fit([above, *wrapped(note, self.width)[: 2 if is_small else None]])
        names = (self._form.verb.capitalize(), "$EDITOR", "Cancel")
        buttons = (
            styled(f"[>{name}]", "selected") if index == self._position else styled(f"[ {name}]")
            for index, name in enumerate((f"{name} " for name in names), len(self._inputs))
        )
        keys = key_hints(("tab", "next"), ("ctrl+s", self._form.verb.split()[0]))
        row = joined(*(joined(button, " ") for button in buttons))
        if row.cell_len + keys.cell_len <= self.width:
            self.hints.show([spread(row, keys, self.width)])
        else:
            self.hints.show(
                [keys[1:] if self.field else fitted(row[max(row.plain.find("[>"), 0) :], self.width)]
            )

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
        # A field must be shown before it can be given the keys.
        self._fit()
