"""The line in which a filter is typed."""

from textual.widgets import Input

from reclaw_tui.model.items import MEMORY
from reclaw_tui.ui.dialogs.base import CANCEL_KEYS
from reclaw_tui.ui.render.view import View
from reclaw_tui.ui.state.console_state import ConsoleState
from reclaw_tui.ui.terminal import fields

_FILTER_HINT = "words, status: category: flag: source: age:"
_PROMPT_HINT = "a prompt, or flag:any source:notes channel:NAME status:forgotten"


class Filtering:
    def __init__(self, view: View, state: ConsoleState) -> None:
        self._view = view
        self._state = state
        self._input = fields.line_field()

    @property
    def field(self) -> Input | None:
        return self._input if self._state.filtering else None

    async def start(self) -> None:
        field, pane = self._input, self._state.pane
        self._state.filtering = True
        self._view.add_class("filtering")
        if not field.is_mounted:
            await self._view.filter_line.mount(field)
        field.placeholder = _PROMPT_HINT if pane.name == MEMORY else _FILTER_HINT
        field.value = pane.filter_text
        field.action_end()

    async def press(self, key: str) -> None:
        state, field = self._state, self._input
        if key in CANCEL_KEYS or (key == "backspace" and not field.value):
            state.clear_filter()
            state.filtering = False
        elif key == "enter":
            state.filtering = not state.set_filter(field.value)
        elif key in ("down", "up"):
            state.pane.move_to(state.pane.cursor + (1 if key == "down" else -1))
        else:
            await fields.press(field, key)
            state.set_filter(field.value)

    def paste(self, text: str) -> None:
        fields.insert(self._input, text)
        self._state.set_filter(self._input.value)
