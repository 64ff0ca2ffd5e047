"""Editing a procedure step by step: add, edit, reorder and delete."""

from dataclasses import replace

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from reclaw_tui.capture.procedures.step_text import STEPS, TITLE, steps_as_text, steps_from_text
from reclaw_tui.model.errors import UsageError
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.memories import Step
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui.dialogs.base import CANCEL_KEYS, Dialog
from reclaw_tui.ui.dialogs.form import Finish
from reclaw_tui.ui.render.styled import cell, joined, styled, wrapped
from reclaw_tui.ui.terminal import fields
from reclaw_tui.ui.terminal.lines import Lines

_PARTS = {"intent": "Do", "tool_call": "Command", "expected": "Expect"}
_BUTTONS = {"s": "save", "ctrl+s": "save", "E": "editor", **dict.fromkeys(CANCEL_KEYS, "cancel")}
_MOVES = {"j": 1, "down": 1, "k": -1, "up": -1, "g": -10_000, "G": 10_000}
_SHIFTS = {"J": 1, "shift+down": 1, "K": -1, "shift+up": -1}
# The cursor's place when it is on the title.
_ON_TITLE = -1
_WARNINGS_SHOWN = 5


def has_steps(form: Form, values: Values) -> bool:
    """Whether this dialog can show a form. Steps from $EDITOR that cannot be read must be mended as text."""
    texts = {**{field.label: field.value for field in form.fields}, **values}
    try:
        steps_from_text(texts.get(STEPS, ""))
    except UsageError:
        return False
    return texts.keys() == {TITLE, STEPS}


class StepsDialog(Dialog):
    def __init__(self, form: Form, values: Values, note: str, finish: Finish) -> None:
        """As FormDialog, for a form that `has_steps`."""
        super().__init__(form.title, "form")
        self._verb, self._warnings = form.verb, form.warnings[:_WARNINGS_SHOWN]
        self._note_text = note
        self._finish = finish
        self._original = {field.label: field.value for field in form.fields}
        self._title = values.get(TITLE, self._original[TITLE])
        self._steps = list(steps_from_text(values.get(STEPS, self._original[STEPS])))
        self._earlier: list[tuple[str, list[Step], int]] = []
        self._cursor = 0 if self._steps else _ON_TITLE
        self._top = 0
        # Which of the inputs has the keys, while the title or a step is being typed.
        self._typing: int | None = None
        self._adding = False
        self._inputs = [fields.line_field() for _ in _PARTS]
        self._labels = [Lines(self.draw, classes="label") for _ in _PARTS]
        self._rows = [Horizontal(*pair) for pair in zip(self._labels, self._inputs, strict=True)]
        self._list, self._note = Lines(self.draw), Lines(self.draw)

    def content(self) -> ComposeResult:
        self._list.styles.height = "1fr"
        yield self._list
        for row in self._rows:
            row.styles.height, row.display = 1, False
            yield row
        yield self._note

    @property
    def field(self) -> "fields.TextField | None":
        return None if self._typing is None else self._inputs[self._typing]

    @property
    def typed(self) -> Values:
        title, steps = (self._title, self._steps) if self._typing is None else self._with_inputs()
        changed = {} if title == self._original[TITLE] else {TITLE: title}
        if tuple(steps) != steps_from_text(self._original[STEPS]):
            changed[STEPS] = steps_as_text(steps)
        return changed

    def _with_inputs(self) -> tuple[str, list[Step]]:
        """The title and the steps, with what is being typed in its place."""
        # An input shows its text on one line. One that still reads so was not touched.
        pairs = zip(self._texts().values(), self._inputs, strict=False)
        texts = [old if widget.value == one_line(old) else widget.value.strip() for old, widget in pairs]
        steps = list(self._steps)
        if self._cursor == _ON_TITLE:
            return texts[0], steps
        if texts != list(self._texts().values()):
            step, (intent, command, expected) = steps[self._cursor], texts
            kind = (step.tool_kind or "shell") if command else ""
            steps[self._cursor] = Step(intent, kind, command, expected, step.optional)
        return self._title, steps

    def _texts(self) -> dict[str, str]:
        """What is under the cursor, by label."""
        if self._cursor == _ON_TITLE:
            return {TITLE: self._title}
        return {label: getattr(self._steps[self._cursor], part) for part, label in _PARTS.items()}

    def _entry(self, index: int) -> list[Text]:
        chosen = index == self._cursor
        step = Step(self._title) if index == _ON_TITLE else self._steps[index]
        text = f"{index + 1}. " * (index != _ON_TITLE) + step.intent + " (optional)" * step.optional
        tone = "selected" if chosen else "strong" if index == _ON_TITLE else ""
        below = (("$", step.tool_call, "command"), ("expect", step.expected, "muted"))
        # A title's further lines are mostly warnings.
        first, *rest = filter(str.strip, text.split("\n")) if text.strip() else [""]
        return [
            joined("> " if chosen else "  ", cell(first, self.width - 2, tone)),
            *(
                joined("  ", line)
                for one in rest
                for line in wrapped(styled(one_line(one), "warning"), self.width - 2)
            ),
            *(
                joined(" " * 5, cell(f"{lead} {part}", self.width - 5, how))
                for lead, part, how in below
                if part
            ),
        ]

    def draw(self) -> None:
        entries = [self._entry(index) for index in range(_ON_TITLE, len(self._steps))]
        start = sum(map(len, entries[: self._cursor + 1]))
        end, height = start + len(entries[self._cursor + 1]), max(self._list.size.height, 3)
        lines = [line for entry in entries for line in entry]
        self._top = max(0, min(self._top, start, len(lines) - height), end - height)
        self._list.show(lines[self._top : self._top + height])
        for index, (label, name) in enumerate(zip(self._labels, self._texts(), strict=False)):
            chosen = index == self._typing
            label.show([styled(f"{'>' if chosen else ' '}{name}", "accent" if chosen else "muted")])
        warnings = [cell(f"! {warning}", self.width, "warning") for warning in self._warnings]
        note = [*warnings, *wrapped(styled(self._note_text, "danger"), self.width)]
        if self._typing is None:
            moves = self.key_line(
                ("enter", "edit"), ("a", "add"), ("d", "delete"), ("J K", "move"), ("o", "optional")
            )
            self._note.fit([*note, moves])
            keys = self.key_line(("s", self._verb), ("u", "undo"), ("E", "$EDITOR"), ("esc", "cancel"))
        else:
            self._note.fit(note)
            keys = self.key_line(("tab", "next"), ("enter", "done"), ("esc", "leave it as it was"))
        self.hints.show([keys])

    async def press(self, key: str) -> None:
        self._note_text = ""
        if self._typing is not None:
            await self._type(key, self._typing)
            if key != "ctrl+s":
                return
        if key in _BUTTONS:
            values = self.typed
            await self.close()
            await self._finish(_BUTTONS[key], values)
        elif key in _MOVES:
            self._cursor = max(_ON_TITLE, min(self._cursor + _MOVES[key], len(self._steps) - 1))
        elif key in ("enter", "e"):
            self._begin(adding=False)
        elif key == "a":
            self._remember()
            self._cursor += 1
            self._steps.insert(self._cursor, Step(""))
            self._begin(adding=True)
        elif key == "u" and self._earlier:
            self._title, self._steps, self._cursor = self._earlier.pop()
        elif self._cursor != _ON_TITLE:
            self._change_step(key)

    def _change_step(self, key: str) -> None:
        steps, here = self._steps, self._cursor
        if key in _SHIFTS and 0 <= here + _SHIFTS[key] < len(steps):
            self._remember()
            self._cursor += _SHIFTS[key]
            steps.insert(self._cursor, steps.pop(here))
        elif key in ("d", "delete"):
            self._remember()
            del steps[here]
            self._cursor = min(here, len(steps) - 1)
        elif key == "o":
            self._remember()
            steps[here] = replace(steps[here], optional=not steps[here].optional)

    def _remember(self) -> None:
        self._earlier.append((self._title, list(self._steps), self._cursor))

    def _begin(self, adding: bool) -> None:
        self._typing, self._adding = 0, adding
        for row, widget, text in zip(self._rows, self._inputs, self._texts().values(), strict=False):
            row.display, widget.value = True, one_line(text)
            widget.cursor_position = len(widget.value)

    async def _type(self, key: str, position: int) -> None:
        if key in ("tab", "down", "shift+tab", "up"):
            self._typing = (position + (1 if key in ("tab", "down") else -1)) % len(self._texts())
        elif key in ("enter", "ctrl+s", *CANCEL_KEYS):
            self._end(keep=key not in CANCEL_KEYS)
        else:
            await super().press(key)

    def _end(self, keep: bool) -> None:
        edited = self._with_inputs()
        changed = keep and edited != (self._title, self._steps)
        self._typing = None
        for row in self._rows:
            row.display = False
        if changed:
            if not self._adding:
                self._remember()
            self._title, self._steps = edited
        elif self._adding:
            self._title, self._steps, self._cursor = self._earlier.pop()
