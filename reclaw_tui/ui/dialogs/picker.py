"""Narrowing where something goes."""

from collections.abc import Awaitable, Callable, Iterable, Sequence

from rich.text import Text

from reclaw_tui.model.detail import Block, section
from reclaw_tui.review.backend import Backend
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui.dialogs.choosing import Narrowing
from reclaw_tui.ui.render.styled import joined, styled
from reclaw_tui.workflows.arranging.targets import Choice, headings_in, name_of, reach_of

_SHOWN = 200


class Picker(Narrowing):
    most_detail = 4

    def __init__(
        self,
        title: str,
        backend: Backend,
        choices: Sequence[Choice],
        then: Callable[[Choice], Awaitable[None]],
        named: Callable[[str], Iterable[Choice]] | None = None,
    ) -> None:
        """`named` gives what could be made of the words that are typed."""
        super().__init__(title, "Type to narrow" + ", or to name a new heading or file" * bool(named))
        self._backend, self._choices, self._then, self._named = backend, choices, then, named
        self.follow()

    def rows_for(self, typed: str) -> list[Text]:
        words = typed.casefold().split()
        found = [one for one in self._choices if all(word in one.label.casefold() for word in words)]
        self._shown = [*found[:_SHOWN], *(self._named(typed) if typed and self._named else ())]
        return [
            joined(one_line(one.label), styled(f"  {one_line(one.remark)}", "muted")) for one in self._shown
        ]

    def detail(self) -> list[Block]:
        if not self._shown:
            return section("", "Nothing matches.")
        with self._backend.lock:
            files = [target.file for target in self._shown[self.cursor].targets]
            return section(
                "", *(f"{name_of(self._backend, one)}: {reach_of(self._backend, one)}." for one in files)
            )

    def keys(self) -> list[tuple[str, str]]:
        return [("enter", "choose"), ("up down", "move"), ("tab", "its headings"), ("esc", "cancel")]

    async def press(self, key: str) -> None:
        self.follow()
        chosen = self._shown[self.cursor] if self._shown else None
        if key == "enter" and chosen:
            await self.close()
            await self._then(chosen)
        elif key == "tab" and chosen and len(chosen.targets) == 1:
            with self._backend.lock:
                self._choices = [chosen, *headings_in(self._backend, chosen.targets[0].file)]
            self.input.value, self.words = "", None
            self.follow()
        else:
            await super().press(key)
