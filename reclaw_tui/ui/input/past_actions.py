"""A file's versions, and going back in time with a file, an agent or all."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from reclaw_tui.model.clock import local, now, parse_since
from reclaw_tui.model.detail import Alert, Block, section
from reclaw_tui.model.errors import Refused, UsageError
from reclaw_tui.model.items import File, Progress
from reclaw_tui.text.phrases import counted, relative
from reclaw_tui.ui.dialogs.base import Then
from reclaw_tui.ui.dialogs.prompt import Prompt
from reclaw_tui.ui.dialogs.reading import Confirmation
from reclaw_tui.ui.dialogs.versions import VersionsDialog
from reclaw_tui.ui.input.decision_actions import DecisionActions, Stage
from reclaw_tui.ui.state.console_state import ConsoleState
from reclaw_tui.workflows.past.choosing import known_files
from reclaw_tui.workflows.past.differences import FileDiff
from reclaw_tui.workflows.past.rewinding import rewinding, rewinds_to
from reclaw_tui.workflows.past.versions import FileVersion, diff_blocks, versions_of_file

_DIFFS_SHOWN = 20

# What it is called, and its files.
Scope = tuple[str, Sequence[File]]


def _preview(text: str) -> str:
    if not text:
        raise UsageError("For example 8h, 3d, yesterday or 2027-01-15 09:00.")
    return f"As reclaw last saw it by {local(moment := parse_since(text))}, {relative(now() - moment)}."


class PastActions:
    def __init__(self, state: ConsoleState, stage: Stage, deciding: DecisionActions) -> None:
        self._state, self._backend, self._stage, self._deciding = state, state.backend, stage, deciding

    def _file(self) -> File | None:
        row = self._state.pane.current
        return row.branch.file if row and row.branch else next(iter(row.files if row else ()), None)

    async def versions(self) -> None:
        if (file := self._file()) is None:
            raise Refused("This row is of no file.")
        found: list[FileVersion] = []

        def steps() -> Iterator[Progress]:
            yield from self._backend.read_logs()
            with self._backend.lock:
                found.extend(versions_of_file(self._backend, file))

        @cache
        def described(number: int) -> list[Block]:
            with self._backend.lock:
                return diff_blocks(found[number].diff)

        async def rewind(version: FileVersion) -> None:
            await self._confirm([version.diff._replace(old=found[0].diff.new)], version.at, ())

        async def show() -> None:
            if not found:
                raise Refused("No version of it has been recorded.")
            await self._stage.open_dialog(VersionsDialog(found, self._state.keymap, described, rewind))

        await self._stage.run_briefly(Progress("reading the versions", 0), steps(), show)

    async def rewind(self) -> None:
        """From the narrowest of the row's file, its agent and all."""
        backend, row = self._backend, self._state.pane.current
        with backend.lock:
            every, stores = known_files(backend), backend.queues.entries.document_stores
        own = [file for file in every if row and stores[file[0]].owner == row.owner]
        scopes: list[Scope] = [(file[1], [file])] if (file := self._file()) else []
        scopes += [(row.owner, own)] if row and own and len(own) < len(every) else []
        scopes.append(("all memory", every))

        async def chosen(text: str) -> None:
            await self._show(scopes, parse_since(text))

        await self._stage.open_dialog(Prompt(f"Rewind {scopes[0][0]} to", "preview", _preview, chosen))

    async def _show(self, scopes: Sequence[Scope], moment: float) -> None:
        with self._backend.lock:
            diffs = rewinds_to(self._backend, scopes[0][1], moment)
        await self._confirm(diffs, moment, scopes[1:])

    async def _confirm(self, diffs: Sequence[FileDiff], moment: float, wider: Sequence[Scope]) -> None:
        async def run() -> None:
            if self._backend.read_only:
                raise Refused("Nothing can be changed with --read-only.")
            await self._deciding.carry_out(rewinding(self._backend, diffs, moment), run)

        labels = [f"{one.tracked.store.owner}: {one.tracked.document.path}" for one in diffs]
        with self._backend.lock:
            shown = [
                block
                for pair in zip(diffs[:_DIFFS_SHOWN], labels, strict=False)
                for block in diff_blocks(*pair)
            ]
        said = "These are the versions that reclaw saw. It misses any that came and went while it was off."
        blocks = (
            [Alert(said, tone="muted"), *shown, *section("And", *labels[_DIFFS_SHOWN:])]
            if diffs
            else section("", "Nothing differs.")
        )
        answers: dict[str, tuple[str, Then]] = {"y": ("rewind", run)} if diffs else {}
        answers |= {"w": (f"widen to {wider[0][0]}", partial(self._show, wider, moment))} if wider else {}
        await self._stage.open_dialog(
            Confirmation(f"Rewind {counted(len(diffs), 'file')} to {local(moment)}?", blocks, **answers)
        )
