"""An item's versions, newest first, and the times that it was given."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from rich.text import Text

from reclaw_tui.model.detail import Block, section
from reclaw_tui.model.logs.traces import LogPosition, Recall
from reclaw_tui.review.kinds.blocks import muted
from reclaw_tui.review.tracing.blame import Blame
from reclaw_tui.review.tracing.summary import use_in_words
from reclaw_tui.text.phrases import listed
from reclaw_tui.text.safe import one_line, shorten
from reclaw_tui.ui.dialogs.base import CANCEL_KEYS
from reclaw_tui.ui.dialogs.choosing import Choosing
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render.styled import cell, joined, styled
from reclaw_tui.workflows.tracing import wording

_GIVEN_LISTED = 200


class Choice(NamedTuple):
    blame: Blame
    # A version's, from 1; or else 0, and a recall.
    number: int
    recall: Recall | None = None

    @property
    def place(self) -> LogPosition | None:
        return self.recall.place if self.recall else self.blame.versions[self.number - 1].place


Chosen = Callable[[Choice], Awaitable[None]]


class BlameDialog(Choosing):
    def __init__(self, blames: Sequence[Blame], keymap: Keymap, read: Chosen, restore: Chosen) -> None:
        """A conflict has two."""
        super().__init__(f"Blame of {listed(one.item.id for one in blames)}")
        self._keymap, self._read, self._restore, self._blames = keymap, read, restore, blames
        self._choices = [
            choice
            for one in blames
            for choice in (
                *(Choice(one, number) for number in range(len(one.versions), 0, -1)),
                *(Choice(one, 0, recall) for recall in one.given[:_GIVEN_LISTED]),
            )
        ]
        self.rows = [_row(choice, is_alone=len(blames) == 1) for choice in self._choices]

    def again(self) -> "BlameDialog":
        """To come back to, since a dialog that was closed cannot be shown again."""
        dialog = BlameDialog(self._blames, self._keymap, self._read, self._restore)
        dialog.cursor = self.cursor
        return dialog

    def detail(self) -> list[Block]:
        found, number, recall = self._choices[self.cursor]
        if recall:
            return section(
                "", wording.recall_title(recall), muted(f"It was given {wording.recall_facts(recall)}.")
            )
        former = found.versions[number - 2].text if number > 1 else None
        lines = wording.version_lines(found.versions[number - 1], former)
        return [*section("", *lines), *section("", muted(use_in_words(found.use)) if found.use else "")]

    def keys(self) -> list[tuple[str, str]]:
        choice = self._choices[self.cursor]
        restoring = [(self._keymap.key("reopen"), "restore")] * (
            0 < choice.number < len(choice.blame.versions)
        )
        return [*[("enter", "transcript")] * bool(choice.place), *restoring, ("j k", "move"), ("q", "close")]

    async def press(self, key: str) -> None:
        name = self.action_of(key, self._keymap)
        choice = self._choices[self.cursor]
        if key in ("q", *CANCEL_KEYS) or name == "blame":
            await self.close()
        elif key == "enter":
            await self._read(choice)
        elif name == "reopen" and choice.number:
            await self._restore(choice)
        else:
            self.navigate(key, name)


def _row(choice: Choice, is_alone: bool) -> Text:
    if recall := choice.recall:
        start = f"{'given':<6}{wording.when(recall.at):<18}"
        return joined(
            styled(start, "muted"),
            cell(wording.giver(recall), 23, "muted"),
            one_line(wording.recall_title(recall)),
        )
    version = choice.blame.versions[choice.number - 1]
    said = one_line(shorten(version.text, 200)) if version.text else styled("left memory", "danger")
    start = f"{choice.number:<6}{wording.when(version.at):<18}"
    who = cell(wording.who(version), 23, "accent" if version.by else "muted")
    # The only version of the only item is shown whole just below.
    return joined(styled(start, "muted"), who, "" if is_alone and not choice.blame.versions[1:] else said)
