"""Finding an action by its name."""

from collections.abc import Awaitable, Callable, Sequence

from textual.app import ComposeResult

from reclaw_tui.ui.dialogs.base import Dialog
from reclaw_tui.ui.input.actions import Action
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render.styled import joined, spread, styled
from reclaw_tui.ui.terminal import fields
from reclaw_tui.ui.terminal.lines import Lines

_SHOWN, _SPARE_LINES = 10, 5
_MOVES = {"down": 1, "tab": 1, "ctrl+n": 1, "up": -1, "shift+tab": -1, "ctrl+p": -1}


class Palette(Dialog):
    def __init__(
        self, actions: Sequence[Action], keymap: Keymap, then: Callable[[Action], Awaitable[None]]
    ) -> None:
        super().__init__("Actions")
        self._actions = actions
        self._keymap = keymap
        self._then = then
        self._input = fields.line_field(placeholder="Type to narrow")
        self._list = Lines(self.draw, classes="spaced")
        self._cursor = 0

    def content(self) -> ComposeResult:
        yield self._input
        yield self._list

    @property
    def field(self) -> fields.TextField:
        return self._input

    def _matches(self) -> list[Action]:
        typed = self._input.value.casefold().split()
        found = [a for a in self._actions if all(word in f"{a.name} {a.help}".casefold() for word in typed)]
        return sorted(found, key=lambda action: not action.name.startswith("_".join(typed)))

    def draw(self) -> None:
        matches = self._matches()
        self._cursor = max(0, min(self._cursor, len(matches) - 1))
        height = max(min(_SHOWN, self.app.size.height - _SPARE_LINES), 1)
        top = max(0, self._cursor - height + 1)
        lines = []
        for index, action in enumerate(matches[top : top + height], top):
            chosen = index == self._cursor
            key = styled(f" {''.join(self._keymap.keys(action.name)[:1])} ", "" if chosen else "accent")
            lines.append(spread(joined("> " if chosen else "  ", action.help), key, self.width))
            lines[-1].stylize("selected" if chosen else "")
        lines = lines or [styled("No action matches.", "muted")]
        self._list.fit(lines + [joined()] * (height - len(lines)))
        self.hints.show([self.key_line(("enter", "run"), ("up down", "choose"), ("esc", "cancel"))])

    async def press(self, key: str) -> None:
        if key in _MOVES:
            self._cursor += _MOVES[key]
        elif key == "enter":
            chosen = self._matches()[self._cursor : self._cursor + 1]
            await self.close()
            for action in chosen:
                await self._then(action)
        else:
            self._cursor = 0
            await super().press(key)
