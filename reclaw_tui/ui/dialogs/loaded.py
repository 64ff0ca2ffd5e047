"""What each agent loads in a folder, and each file's text as the agent gets it."""

import os
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path

from reclaw_tui.model.detail import Alert, Block, Heading, Line, Section, section
from reclaw_tui.model.loading import ALWAYS, NEVER
from reclaw_tui.text.phrases import abbreviated
from reclaw_tui.text.safe import one_line, shorten
from reclaw_tui.ui.dialogs.base import CANCEL_KEYS
from reclaw_tui.ui.dialogs.choosing import Choosing
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render.prompt_rows import name_of, share_of, summary_of
from reclaw_tui.ui.render.styled import joined, styled
from reclaw_tui.workflows.prompts import AgentPrompt, PromptFile

_PREVIEWED, _LONGEST_NAME = 400, 42
_WHEN = {ALWAYS: "In every prompt", NEVER: "Never loaded"}


def _text_of(file: PromptFile) -> list[Block]:
    if not file.parts:
        return section("", Line("reclaw does not read this file.", tone="muted"))
    blocks: list[Block] = []
    for number, part in enumerate(file.parts):
        blocks += [Alert(f"Not given: {file.loss}.", tone="danger")] * bool(number)
        blocks += [Section("", tuple(map(Line, part.strip("\r\n").splitlines())))] * bool(part.strip())
    return blocks


class LoadedDialog(Choosing):
    most_rows, most_detail = 24, 8

    def __init__(
        self,
        prompts: Sequence[AgentPrompt],
        folder: Path,
        keymap: Keymap,
        read: Callable[[str, list[Block], int], Awaitable[None]],
    ) -> None:
        """`read` gets a title, the text, and the row to come back to."""
        super().__init__(f"What each agent loads in {abbreviated(folder)}")
        self._folder, self._keymap, self._read = folder, keymap, read
        # An agent's own row has no files.
        self._subjects = [(one, files) for one in prompts for files in ([], *one.rows())]
        self.rows = [
            joined(
                share_of(files, one),
                styled(" cut " if files[0].loss else "     ", "danger"),
                one_line(name_of(files, folder, _LONGEST_NAME)),
            )
            if files
            else joined(styled(one_line(one.owner), "label"), styled(f"  {summary_of(one)}", "muted"))
            for one, files in self._subjects
        ]

    def start_at(self, agent: str, path: Path | None) -> None:
        """On that file, or else on that agent."""
        fits = [
            (any(file.load.path == path for file in files), one.agent == agent)
            for one, files in self._subjects
        ]
        self.cursor = fits.index(max(fits))

    def detail(self) -> list[Block]:
        prompt, files = self._subjects[self.cursor]
        if not files:
            cut = (f"{file.load.path.name}: {file.loss}" for file in prompt.files if file.loss)
            return section(
                "",
                "Its files follow in the order of loading, with their sizes and shares of the prompt. "
                "Enter shows all that is in every prompt.",
                *(Line(one, tone="danger") for one in cut),
            )
        first, load = files[0], files[0].load
        said = Line(f"{_WHEN.get(load.when, 'On demand')}: {load.why}.")
        if files[1:]:
            common = os.path.commonpath([file.load.path for file in files])
            return section(
                "", said, ", ".join(str(file.load.path.relative_to(common)) for file in files[:40])
            )
        start = Line(shorten("".join(first.parts)[: _PREVIEWED * 2], _PREVIEWED), tone="muted")
        loss = Line(f"{first.loss[:1].upper()}{first.loss[1:]}.", tone="danger") if first.loss else ""
        return section("", abbreviated(load.path), said, loss, start)

    def _reading(self) -> tuple[str, list[Block]]:
        prompt, files = self._subjects[self.cursor]
        if len(files) == 1:
            how = "never loaded" if files[0].load.when == NEVER else f"as {prompt.owner} gets it"
            return f"{name_of(files, self._folder)}, {how}", _text_of(files[0])
        shown = files or [file for file in prompt.files if file.load.when == ALWAYS]
        title = name_of(files, self._folder) if files else f"All that {prompt.owner} is given"
        named = ((Heading(name_of([file], self._folder)), *_text_of(file)) for file in shown)
        return title, [block for blocks in named for block in blocks]

    def keys(self) -> list[tuple[str, str]]:
        return [("enter", "read"), ("j k", "move"), ("q", "close")]

    async def press(self, key: str) -> None:
        name = self.action_of(key, self._keymap)
        if key in ("q", *CANCEL_KEYS) or name == "prompt":
            await self.close()
        elif key == "enter":
            await self._read(*self._reading(), self.cursor)
        else:
            self.navigate(key, name)
