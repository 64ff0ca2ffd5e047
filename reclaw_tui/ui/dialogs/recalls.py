"""Where a wrong answer is pasted, or a recall is picked."""

from collections.abc import Awaitable, Callable, Sequence

from rich.text import Text

from reclaw_tui.model.detail import Block, Line, section
from reclaw_tui.model.logs.traces import Recall
from reclaw_tui.review.kinds.blocks import muted
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui.dialogs.choosing import Narrowing
from reclaw_tui.ui.render.styled import cell, joined, styled
from reclaw_tui.workflows.tracing import wording

_LISTED = 500


class RecallsDialog(Narrowing):
    def __init__(
        self,
        matching: Callable[[str], Sequence[Recall]],
        titles: Callable[[Recall], Sequence[str]],
        then: Callable[[str, Recall | None], Awaitable[None]],
    ) -> None:
        super().__init__("Why did it say that?", "paste or type the answer, or pick a recall")
        self._matching, self._titles, self._then = matching, titles, then
        self.follow()

    def rows_for(self, typed: str) -> list[Text]:
        self._choices: list[Recall | None] = [*[None] * bool(typed), *self._matching(typed)[:_LISTED]]
        return [
            joined(
                styled(f"{wording.when(one.at):<18}", "muted"),
                cell(wording.giver(one), 13, "muted"),
                one_line(wording.recall_title(one)),
            )
            if one
            else styled("The entries that match this answer", "strong")
            for one in self._choices
        ]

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
        self.follow()
        if key != "enter":
            await super().press({"tab": "down", "shift+tab": "up"}.get(key, key))
        elif self._choices:
            await self.close()
            await self._then(self.words or "", self._choices[self.cursor])
