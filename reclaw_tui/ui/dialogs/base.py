"""What every dialog is: a frame above the panes that gets all keys until it closes."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from reclaw_tui.model.forms import Values
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui.render.chrome import key_hints
from reclaw_tui.ui.terminal import fields
from reclaw_tui.ui.terminal.lines import Lines

CANCEL_KEYS = ("escape", "ctrl+c")


class Host(Protocol):
    async def close_dialog(self) -> None: ...


Then = Callable[[], Awaitable[None]]


class Dialog(Vertical):
    """Subclasses put their widgets in `content`, and their lines in `draw`."""

    def __init__(self, title: str, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.border_title = Text(one_line(title), "bold")
        self.hints = Lines(self.draw, classes="hints")
        self.host: Host

    def compose(self) -> ComposeResult:
        yield from self.content()
        yield self.hints

    def content(self) -> ComposeResult:
        yield from ()

    @property
    def width(self) -> int:
        return self.hints.size.width or 60

    @property
    def field(self) -> "fields.TextField | None":
        """Where typed and pasted text goes."""
        return None

    @property
    def typed(self) -> Values | None:
        """In a form, the edits so far, which must outlast a dropped connection."""
        return None

    def draw(self) -> None:
        raise NotImplementedError

    async def press(self, key: str) -> None:
        if key in CANCEL_KEYS:
            await self.close()
        elif field := self.field:
            await fields.press(field, key)

    async def close(self) -> None:
        await self.host.close_dialog()

    def key_line(self, *pairs: tuple[str, str]) -> Text:
        """As many of these hints as fit whole."""
        lines = (key_hints(*pairs[:count])[1:] for count in range(len(pairs), 0, -1))
        return next((line for line in lines if line.cell_len <= self.width + 1), key_hints(*pairs[:1])[1:])

    def scrolled(self, lines: Sequence[Text], top: int, spare: int) -> tuple[Sequence[Text], int]:
        """As many lines as fit, from as near to `top` as they can start."""
        height = max(self.app.size.height - spare, 3)
        top = max(0, min(top, len(lines) - height))
        return lines[top : top + height], top
