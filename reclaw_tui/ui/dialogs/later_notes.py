"""An item beside each later section that may overtake it."""

from collections.abc import Awaitable, Callable

from reclaw_tui.model.detail import Line, Section, SideBySide
from reclaw_tui.model.items import CHANGES, MEMORY, Item
from reclaw_tui.review.entries.rows import EntryRow
from reclaw_tui.review.judging import evidence
from reclaw_tui.ui.dialogs.reading import Reading
from reclaw_tui.ui.input.actions import Action
from reclaw_tui.ui.input.keymap import Keymap

_AROUND = 12
_TURNS = {"l": 1, "tab": 1, "right": 1, "h": -1, "shift+tab": -1, "left": -1}


class LaterNotes(Reading):
    def __init__(
        self,
        item: Item,
        text: str,
        sections: list[list[EntryRow]],
        keymap: Keymap,
        pane: str,
        run: Callable[[Action], Awaitable[None]],
    ) -> None:
        super().__init__("Later notes on this", (), wide=True)
        self._item, self._sections, self._keymap, self._pane, self._run = item, sections, keymap, pane, run
        self._own = Section(evidence.where(item), (Line(text),))
        self._show(0)

    def _show(self, place: int) -> None:
        self._place, self._top = place % len(self._sections), 0
        rows = self._sections[self._place]
        nearest = rows.index(evidence.nearest_line(rows, self._item))
        shown = rows[max(nearest - _AROUND // 4, 0) : nearest + _AROUND]
        lines = tuple(Line(row.text, ">" if row is rows[nearest] else " ") for row in shown)
        self._blocks = [SideBySide(self._own, Section(evidence.place_of(rows), lines))]
        removal = {MEMORY: "forget", CHANGES: "revert"}.get(self._pane, "reject")
        self.choices = (
            ("h l", f"{self._place + 1} of {len(self._sections)}"),
            (self._keymap.key("edit"), "edit"),
            (self._keymap.key("reject"), removal),
            ("q", "close"),
        )

    async def choose(self, key: str) -> None:
        action = self._keymap.action(self._pane, key)
        if key in _TURNS:
            self._show(self._place + _TURNS[key])
        elif action and action.name in ("edit", "reject"):
            await self.close()
            await self._run(action)
        else:
            await super().choose(key)
