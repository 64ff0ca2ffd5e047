"""Text fields that take keys in the order in which they were typed.

Textual hands printable keys to a field through one queue and editing keys through another, so a
burst from a slow link can arrive out of order. Here each key is applied before the next is read.
"""

from functools import cache
from typing import TYPE_CHECKING, TypeAlias

from textual.binding import Binding
from textual.geometry import Region
from textual.widgets import Input

from reclaw_tui.text.safe import one_line, visible

if TYPE_CHECKING:
    from textual.widgets import TextArea

TextField: TypeAlias = "Input | TextArea"


class _Line(Input):
    """Textual scrolls to the cursor only when it moves, so at the end of a long text it starts unseen."""

    def on_resize(self) -> None:
        self._show_cursor()

    def on_focus(self) -> None:
        self._show_cursor()

    def _show_cursor(self) -> None:
        if self.screen.focused is self:
            self.scroll_to_region(Region(self._cursor_offset, 0, 1, 1), force=True, animate=False)


def line_field(value: str = "", placeholder: str = "") -> Input:
    field = _Line(one_line(value), placeholder=placeholder, select_on_focus=False, compact=True)
    field.cursor_blink = False
    return field


def text_field(value: str) -> "TextArea":
    # Slow to import, and only a form needs it.
    from textual.widgets import TextArea

    field = TextArea(visible(value), compact=True, highlight_cursor_line=False)
    field.cursor_blink = False
    return field


def text_of(field: TextField) -> str:
    return field.value if isinstance(field, Input) else field.text


def insert(field: TextField, text: str) -> None:
    text = visible(text.replace("\r\n", "\n").replace("\r", "\n"))
    if isinstance(field, Input):
        field.replace(text.replace("\n", " ").replace("\t", " "), *field.selection)
    else:
        field.replace(text, *field.selection, maintain_selection_offset=False)


@cache
def _editing_keys(kind: "type[TextField]") -> dict[str, str]:
    return {binding.key: binding.action for binding in Binding.make_bindings(kind.BINDINGS)}


async def press(field: TextField, key: str) -> None:
    if len(key) == 1 or key == "space":
        insert(field, " " if key == "space" else key)
    elif key == "enter":
        insert(field, "\n")
    elif action := _editing_keys(type(field)).get(key):
        await field.run_action(action)
