"""Choosing which of a session's linked records to keep."""

from collections.abc import Sequence

from textual.app import ComposeResult

from reclaw_tui.model.detail import Heading, section
from reclaw_tui.model.records import Record
from reclaw_tui.ui.dialogs.base import CANCEL_KEYS, Dialog, Then
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render.layout import lay_out
from reclaw_tui.ui.render.styled import cell, joined
from reclaw_tui.ui.terminal.lines import Lines

_SHOWN = 6
_PREVIEW_LINES = 8
_SPARE_LINES = 5


class LinkedRecords(Dialog):
    def __init__(self, records: Sequence[Record], unticked: set[str], keymap: Keymap, accept: Then) -> None:
        """Changes `unticked` in place, so that the choice outlasts the dialog."""
        super().__init__("Linked records")
        self._records = records
        self._unticked = unticked
        self._keymap = keymap
        self._accept = accept
        self._list = Lines(self.draw, classes="spaced")
        self._preview = Lines(self.draw, classes="spaced")
        self._cursor = 0

    def content(self) -> ComposeResult:
        yield self._list
        yield self._preview

    def draw(self) -> None:
        room = self.app.size.height - _SPARE_LINES
        height = max(min(_SHOWN, len(self._records), room // 2), 1)
        top, room = max(0, self._cursor - height + 1), max(min(room - height, _PREVIEW_LINES), 1)
        lines = []
        for index, record in enumerate(self._records[top : top + height], top):
            chosen, tick = index == self._cursor, " " if record.id in self._unticked else "x"
            start = joined(f"{'>' if chosen else ' '} [{tick}] ", cell(record.category, 18))
            lines.append(joined(start, cell(record.details[:400], self.width - start.cell_len)))
            lines[-1].stylize("selected" if chosen else "")
        self._list.fit(lines)
        record = self._records[self._cursor]
        preview = lay_out([Heading(record.summary), *section("", record.details)], self.width, longest=2000)
        self._preview.fit([*preview, *[joined()] * room][:room])
        key = self._keymap.key
        self.hints.show([self.key_line((key("mark"), "tick"), (key("accept"), "accept"), ("enter", "close"))])

    async def press(self, key: str) -> None:
        action = self._keymap.action("sessions", key)
        name = action.name if action else ""
        if key in ("enter", "q", *CANCEL_KEYS):
            await self.close()
        elif name in ("down", "up"):
            self._cursor = max(0, min(self._cursor + (1 if name == "down" else -1), len(self._records) - 1))
        elif name == "mark":
            self._unticked ^= {self._records[self._cursor].id}
        elif name == "accept":
            await self.close()
            await self._accept()
