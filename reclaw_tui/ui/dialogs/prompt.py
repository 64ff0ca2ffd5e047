"""Asking for one line."""

from collections.abc import Awaitable, Callable

from textual.app import ComposeResult

from reclaw_tui.model.errors import UsageError
from reclaw_tui.ui.dialogs.base import Dialog
from reclaw_tui.ui.render.styled import styled, wrapped
from reclaw_tui.ui.terminal import fields
from reclaw_tui.ui.terminal.lines import Lines


class Prompt(Dialog):
    def __init__(
        self, title: str, verb: str, preview: Callable[[str], str], then: Callable[[str], Awaitable[None]]
    ) -> None:
        """`preview` says what the text so far would mean, or raises UsageError."""
        super().__init__(title)
        self._verb = verb
        self._preview = preview
        self._then = then
        self._input = fields.line_field()
        self._note = Lines(self.draw, classes="spaced")

    def content(self) -> ComposeResult:
        yield self._input
        yield self._note

    @property
    def field(self) -> fields.TextField:
        return self._input

    def _meaning(self) -> tuple[str, bool]:
        try:
            return self._preview(self._input.value.strip()), True
        except UsageError as error:
            return str(error), False

    def draw(self) -> None:
        meaning, valid = self._meaning()
        self._note.fit(
            wrapped(styled(meaning, "muted" if valid or not self._input.value else "warning"), self.width)
        )
        self.hints.show([self.key_line(("enter", self._verb), ("esc", "cancel"))])

    async def press(self, key: str) -> None:
        if key != "enter":
            await super().press(key)
        elif self._meaning()[1]:
            await self.close()
            await self._then(self._input.value.strip())
        elif not self._input.value.strip():
            await self.close()
