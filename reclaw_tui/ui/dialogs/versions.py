"""A file's versions, newest first."""

from collections.abc import Awaitable, Callable, Sequence

from reclaw_tui.model.clock import local
from reclaw_tui.model.detail import Block
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui.dialogs.base import CANCEL_KEYS
from reclaw_tui.ui.dialogs.choosing import Choosing
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render.styled import cell, joined, styled
from reclaw_tui.workflows.past.versions import FileVersion


class VersionsDialog(Choosing):
    most_rows, most_detail = 6, 40

    def __init__(
        self,
        versions: Sequence[FileVersion],
        keymap: Keymap,
        describe: Callable[[int], list[Block]],
        rewind: Callable[[FileVersion], Awaitable[None]],
    ) -> None:
        super().__init__(f"The versions of {versions[0].diff.tracked.document.path} that reclaw saw")
        self._versions, self._keymap, self._describe, self._rewind = versions, keymap, describe, rewind
        self.rows = [
            joined(
                styled(f"{local(one.at):<18}", "muted"),
                cell(f"+{one.added:,}" * bool(one.added), 7, "good"),
                cell(f"-{one.removed:,}" * bool(one.removed), 7, "danger"),
                one_line(one.writer),
            )
            for one in versions
        ]

    def detail(self) -> list[Block]:
        return self._describe(self.cursor)

    def keys(self) -> list[tuple[str, str]]:
        return [
            *[(self._keymap.key("rewind"), "rewind to this")] * bool(self.cursor),
            ("j k", "move"),
            ("q", "close"),
        ]

    async def press(self, key: str) -> None:
        name = self.action_of(key, self._keymap)
        if key in ("q", *CANCEL_KEYS) or name == "versions":
            await self.close()
        elif name == "rewind" and self.cursor:
            await self._rewind(self._versions[self.cursor])
        else:
            self.navigate(key, name)
