"""Everything that triage would do, by reason. The operator unticks what it should leave."""

from collections.abc import Awaitable, Callable

from rich.text import Text
from textual.app import ComposeResult

from reclaw_tui.model.items import Item
from reclaw_tui.review.deciding.triage import Triage
from reclaw_tui.text.phrases import counted
from reclaw_tui.ui.dialogs.base import CANCEL_KEYS, Dialog
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render.styled import cell, joined, styled, wrapped
from reclaw_tui.ui.terminal.lines import Lines

_SPARE_LINES = 9
_MOVES = {"down": 1, "up": -1, "page_down": 10, "page_up": -10, "top": -(10**9), "bottom": 10**9}


class Suggestions(Dialog):
    def __init__(
        self, plan: Triage, keymap: Keymap, loading: bool, apply: Callable[[Triage], Awaitable[None]]
    ) -> None:
        super().__init__(f"Apply {counted(plan.count, 'suggestion')}, as one undo step?")
        self._plan, self._keymap, self._loading, self._apply = plan, keymap, loading, apply
        # A row for each reason, and under it one for each text. A log's lines are one row.
        self._rows: list[tuple[str, bool, list[Item]]] = []
        for suggestion, items in plan.batches.items():
            label = f"{suggestion.decision.capitalize()} {len(items):,}: {suggestion.reason}"
            self._rows.append((f"{label} ({suggestion.meaning})", True, items))
            alike: dict[str, list[Item]] = {}
            for item in items:
                alike.setdefault(item.shape or item.title, []).append(item)
            self._rows += (
                (f"x{len(some):,} " * (len(some) > 1) + some[0].title, False, some) for some in alike.values()
            )
        self._unticked: set[str] = set()
        self._list = Lines(self.draw, classes="spaced")
        self._cursor = 0

    def content(self) -> ComposeResult:
        yield self._list

    def _ticked(self) -> Triage:
        return self._plan.without(self._unticked)

    def _lines_of(self, place: int) -> list[Text]:
        """A reason is wrapped, since it must be read whole. A text is cut."""
        text, is_reason, items = self._rows[place]
        left = sum(item.key in self._unticked for item in items)
        tick = " " if left == len(items) else "-" if left else "x"
        start = f"{'>' if place == self._cursor else ' '} {'' if is_reason else '  '}[{tick}] "
        width = self.width - len(start)
        parts = [part.plain.rstrip() for part in wrapped(styled(text), width)] if is_reason else [text]
        lines = [joined(" " * len(start) if n else start, cell(part, width)) for n, part in enumerate(parts)]
        for line in lines if place == self._cursor or is_reason else ():
            line.stylize("selected" if place == self._cursor else "strong")
        return lines

    def draw(self) -> None:
        height = max(self.app.size.height - _SPARE_LINES, 3)
        top = max(0, self._cursor - height + 1)
        rows = [self._lines_of(place) for place in range(top, min(top + height, len(self._rows)))]
        while len(rows) > 1 and sum(map(len, rows)) > height:
            if top + len(rows) - 1 > self._cursor:
                rows.pop()
            else:
                rows, top = rows[1:], top + 1
        self._list.fit([line for lines in rows for line in lines])
        below = len(self._rows) - top - len(rows)
        notes = ["The stores are still being read, so more may follow."] * self._loading + [
            self._ticked().outlook
        ]
        keys = [
            ("y", "apply"),
            (self._keymap.key("mark"), "tick"),
            ("n", "cancel"),
            ("j k", f"{below:,} more" if below else "move"),
        ]
        self.hints.fit([*(styled(note, "muted") for note in notes), self.key_line(*keys)])

    async def press(self, key: str) -> None:
        name = action.name if (action := self._keymap.action("drafts", key)) else ""
        if key in ("y", "n", "q", *CANCEL_KEYS):
            await self.close()
            if key == "y" and (ticked := self._ticked()).count:
                await self._apply(ticked)
        elif name in _MOVES:
            self._cursor = max(0, min(self._cursor + _MOVES[name], len(self._rows) - 1))
        elif name == "mark":
            keys = {item.key for item in self._rows[self._cursor][2]}
            self._unticked = self._unticked - keys if keys <= self._unticked else self._unticked | keys
