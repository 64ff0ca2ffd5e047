"""The parts of a file that could move elsewhere, and its share of the limit before and after."""

from collections.abc import Awaitable, Callable

from reclaw_tui.model.clock import now
from reclaw_tui.model.detail import Block, Line, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.review.arranging.fitting import Fitting, Part
from reclaw_tui.review.backend import Backend
from reclaw_tui.text.phrases import brief_span
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui.dialogs.base import CANCEL_KEYS
from reclaw_tui.ui.dialogs.choosing import Choosing
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render.gauges import gauge
from reclaw_tui.ui.render.styled import cell, joined, styled
from reclaw_tui.workflows.arranging.targets import name_of


class FitDialog(Choosing):
    most_rows, most_detail = 20, 8

    def __init__(
        self,
        backend: Backend,
        fitting: Fitting,
        chosen: set[Part],
        keymap: Keymap,
        then: Callable[[set[Part]], Awaitable[None]],
    ) -> None:
        super().__init__(f"Fit {fitting.file[1]} into the prompt")
        self._backend, self._fitting, self._chosen, self._keymap, self._then = (
            backend,
            fitting,
            chosen,
            keymap,
            then,
        )
        self._weigh()
        self.cursor = next((n for n, part in enumerate(fitting.parts) if part in chosen), 0)

    def _weigh(self) -> None:
        with self._backend.lock:
            arrangement, self._files = self._fitting.arrangement(self._chosen)
            self._after = self._fitting.use_after(arrangement)
        self.rows = [
            joined(
                styled("[x] ", "accent") if part in self._chosen else "[ ] ",
                styled(f"{part.size / self._fitting.before.limit:>4.0%} ", ""),
                styled(f"{'?' if part.is_undated else brief_span(now() - part.written):>4} ", "muted"),
                cell(f"used {part.uses:,}", 9, "muted") if part.uses else "",
                one_line(part.title),
            )
            for part in self._fitting.parts
        ]

    def detail(self) -> list[Block]:
        before, after, file = (
            self._fitting.before,
            self._after,
            self._files.get(self._fitting.parts[self.cursor]),
        )
        return section(
            "",
            Line(f"Before {gauge(before, 20).plain}  {before.gauge}", tone="danger", one_line=True),
            Line(
                f"After  {gauge(after, 20).plain}  {after.gauge}",
                tone="danger" if after.is_over else "good",
                one_line=True,
            ),
            f"This goes to {name_of(self._backend, file)}." if file else "This stays in the prompt.",
            Line(self._fitting.caution, tone="warning") if self._fitting.caution else "",
            Line("Nothing is deleted. Each ticked part leaves a line that points to its file.", tone="muted"),
        )

    def keys(self) -> list[tuple[str, str]]:
        return [("y", f"move {len(self._chosen):,}"), ("space", "tick"), ("j k", "choose"), ("q", "cancel")]

    async def press(self, key: str) -> None:
        name = self.action_of(key, self._keymap)
        if key in ("q", "n", *CANCEL_KEYS):
            await self.close()
        elif key == "y" and self._chosen:
            await self.close()
            await self._then(self._chosen)
        elif key == "space":
            self._chosen ^= {self._fitting.parts[self.cursor]}
            try:
                self._weigh()
            except Refused as error:
                self._chosen ^= {self._fitting.parts[self.cursor]}
                self.refusal = one_line(str(error))
        elif key == "y":
            self.refusal = "Nothing is ticked."
        else:
            self.navigate(key, name)
