"""Where a wrong answer is pasted, or a recall is picked."""

from collections.abc import Awaitable, Callable, Sequence

from textual.app import ComposeResult

from reclaw_tui.model.detail import Block, Line, section
from reclaw_tui.model.logs.traces import Recall
from reclaw_tui.review.kinds.blocks import muted
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui.dialogs.choosing import Choosing
from reclaw_tui.ui.render.styled import cell, joined, styled
from reclaw_tui.ui.terminal import fields
from reclaw_tui.workflows.tracing import wording

_MOVES = {"down": 1, "up": -1, "tab": 1, "shift+tab": -1, "pagedown": 10, "pageup": -10}
_LISTED = 500


class RecallsDialog(Choosing):
    def __init__(
        self,
        matching: Callable[[str], Sequence[Recall]],
        titles: Callable[[Recall], Sequence[str]],
        then: Callable[[str, Recall | None], Awaitable[None]],
    ) -> None:
        super().__init__("Why did it say that?")
        self._matching, self._titles, self._then = matching, titles, then
        self._input = fields.line_field(placeholder="paste or type the answer, or pick a recall")
        self._typed: str | None = None
        self._choices: list[Recall | None] = []
        self._follow()

    def content(self) -> ComposeResult:
        yield self._input
        yield from super().content()

    @property
    def field(self) -> fields.TextField:
        return self._input

    def _follow(self) -> None:
        if (typed := self._input.value.strip()) != self._typed:
            self._typed, self.cursor = typed, 0
            self._choices = [*[None] * bool(typed), *self._matching(typed)[:_LISTED]]
            self.rows = [
                joined(
                    styled(f"{wording.when(one.at):<18}", "muted"),
                    cell(wording.giver(one), 13, "muted"),
                    one_line(wording.recall_title(one)),
                )
                if one
                else styled("The entries that match this answer", "strong")
                for one in self._choices
            ]

    def draw(self) -> None:
        self._follow()
        super().draw()

    def detail(self) -> list[Block]:
        if not self._choices:
            return section("", "No recall is on record. An answer can still be matched against memory.")
        if (recall := self._choices[self.cursor]) is None:
            return section("", "Those that an agent is known to have been given come first.")
        return section(
            "", muted(wording.recall_facts(recall)), *(Line(title, "-") for title in self._titles(recall))
        )

    def keys(self) -> list[tuple[str, str]]:
        return [("enter", "show the entries"), ("up down", "move"), ("esc", "close")]

    async def press(self, key: str) -> None:
        self._follow()
        if key in _MOVES:
            self.move(_MOVES[key])
        elif key != "enter":
            await super().press(key)
        elif self._choices:
            await self.close()
            await self._then(self._typed or "", self._choices[self.cursor])
