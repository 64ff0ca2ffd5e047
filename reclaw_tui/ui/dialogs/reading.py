"""Dialogs that are read: help, reports and confirmations."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult

from reclaw_tui.model.detail import Block
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui.dialogs.base import CANCEL_KEYS, Dialog, Then
from reclaw_tui.ui.render.layout import lay_out
from reclaw_tui.ui.render.styled import styled
from reclaw_tui.ui.terminal.lines import Lines

_SCROLL = {
    "j": 1,
    "down": 1,
    "k": -1,
    "up": -1,
    "space": 10,
    "pagedown": 10,
    "pageup": -10,
    "G": 9999,
    "end": 9999,
    "g": -9999,
    "home": -9999,
}
_SPARE_LINES = 6


class Reading(Dialog):
    choices: tuple[tuple[str, str], ...] = (("q", "close"),)

    def __init__(
        self,
        title: str,
        blocks: Sequence[Block],
        centre_on: str = "",
        back: Then | None = None,
        wide: bool = False,
        longest: int = 2000,
    ) -> None:
        """It opens on the first line that starts with `centre_on`. `back` follows its closing."""
        super().__init__(title, "wide" * wide)
        self._back = back
        self._centre_on = centre_on
        self._blocks, self._longest = blocks, longest
        self._laid_out: tuple[Sequence[Block], int, Sequence[Text]] | None = None
        self._body = Lines(self.draw, classes="spaced")
        self._top = 0
        # What to say of the last key, if it did nothing.
        self._ignored = ""

    def content(self) -> ComposeResult:
        yield self._body

    def draw(self) -> None:
        known = self._laid_out
        if not (known and known[0] is self._blocks and known[1] == self.width):
            lines = lay_out(self._blocks, self.width, longest=self._longest)
            known = self._laid_out = self._blocks, self.width, lines
        lines = list(known[2])
        if self._centre_on and self.hints.size.width:
            found = (y for y, line in enumerate(lines) if line.plain.startswith(self._centre_on))
            self._top, self._centre_on = next(found, 0) - (self.app.size.height - _SPARE_LINES) // 2, ""
        shown, self._top = self.scrolled(lines, self._top, _SPARE_LINES)
        below = len(lines) - self._top - len(shown)
        scrolling = (
            [("j k", f"scroll, {below} more" if below else "scroll")] if len(shown) < len(lines) else []
        )
        self._body.fit(shown)
        hints = self.key_line(*self.choices, *scrolling)
        ignored = styled(one_line(self._ignored), "warning")
        self.hints.fit([ignored, hints] if self._ignored else [hints])

    async def press(self, key: str) -> None:
        self._ignored = ""
        if key in _SCROLL:
            self._top += _SCROLL[key]
        else:
            await self.choose(key)

    async def choose(self, key: str) -> None:
        if key in ("q", "?", "enter", *CANCEL_KEYS):
            await (self._back or self.close)()
        else:
            self._ignored = f"{key} does nothing until this is closed."


class Confirmation(Reading):
    """No key that asked for it confirms it, so that a repeated or stray key never does."""

    def __init__(self, title: str, blocks: Sequence[Block], **answers: tuple[str, Then]) -> None:
        """Each answer is named by its key, and has its words and what it does."""
        super().__init__(title, blocks)
        self.choices = (*((key, words) for key, (words, _) in answers.items()), ("n", "cancel"))
        self._answers = answers

    async def choose(self, key: str) -> None:
        if key in (*self._answers, "n", "q", *CANCEL_KEYS):
            await self.close()
        else:
            self._ignored = f"{key} is not an answer here."
        if key in self._answers:
            await self._answers[key][1]()
