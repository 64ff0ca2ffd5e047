"""The keys that move, copy, add, rename and fit."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from reclaw_tui.model.errors import NeedsConsent, Refused, UsageError
from reclaw_tui.model.items import MEMORY, File, Item, Progress
from reclaw_tui.review.arranging.fitting import Fitting, Part
from reclaw_tui.review.arranging.outline import spot_of
from reclaw_tui.review.arranging.places import Spot
from reclaw_tui.review.deciding.outcome import Job, Outcome
from reclaw_tui.text.phrases import counted, quoted
from reclaw_tui.ui.dialogs.base import Then
from reclaw_tui.ui.dialogs.consent import consent_dialog
from reclaw_tui.ui.dialogs.fit import FitDialog
from reclaw_tui.ui.dialogs.picker import Picker
from reclaw_tui.ui.dialogs.prompt import Prompt
from reclaw_tui.ui.input.decision_actions import DecisionActions, Stage
from reclaw_tui.ui.input.editing import Editing
from reclaw_tui.ui.state.console_state import ConsoleState
from reclaw_tui.workflows.arranging import decisions
from reclaw_tui.workflows.arranging.targets import Choice, choices_near, common_choices, new_choices
from reclaw_tui.workflows.arranging.whole_file import WholeEdit


def _named(rows: Sequence[Item]) -> str:
    return counted(len(rows), "row") if rows[1:] else quoted(rows[0].title)


class ArrangeActions:
    def __init__(self, state: ConsoleState, stage: Stage, deciding: DecisionActions) -> None:
        self._state, self._backend, self._stage, self._deciding = state, state.backend, stage, deciding

    def _spots(self, rows: Sequence[Item]) -> list[Spot]:
        items = rows if self._state.pane.name == MEMORY else self._backend.members(rows)
        spots = [spot_of(item) for item in items if item.change != "removed"]
        if not spots or None in spots or any(row.status not in ("accepted", "pending") for row in rows):
            raise Refused("That is for the entries, sections and files that an agent has now.")
        return list(filter(None, spots))

    async def _run(self, start: Callable[[], Job]) -> None:
        await self._deciding.carry_out(start(), partial(self._run, start))

    async def move(self, move_project: Then) -> None:
        pane = self._state.pane
        row = pane.targets[0] if pane.targets else None
        if pane.name != MEMORY or (
            row and ("orphaned" in row.flags or (row.branch and not row.branch.depth))
        ):
            await move_project()
        else:
            await self._pick(self._deciding.rows(), copies=False)

    async def copy(self) -> None:
        rows, backend = self._deciding.rows(), self._backend
        if rows[1:] or spot_of(rows[0]) or rows[0].branch:
            await self._pick(rows, copies=True)
            return

        async def add(choice: Choice) -> None:
            await self._run(partial(decisions.adding, backend, said, choice.targets))

        with backend.lock:
            said, choices = backend.plain_text(rows[0]), list(common_choices(backend))
        await self._stage.open_dialog(Picker(f"Copy {_named(rows)} to", backend, choices, add))

    async def _pick(self, rows: Sequence[Item], copies: bool) -> None:
        spots, backend = self._spots(rows), self._backend

        async def chosen(choice: Choice) -> None:
            self._state.pane.marks = {}
            await self._run(partial(decisions.moving, backend, spots, choice.targets, copies))

        with backend.lock:
            choices = choices_near(backend, spots[0].file, copies)
        title = f"{'Copy' if copies else 'Move'} {_named(rows)} to"
        await self._stage.open_dialog(
            Picker(title, backend, choices, chosen, partial(new_choices, backend, spots[0].file))
        )

    async def step(self, down: bool) -> None:
        rows = self._deciding.rows()
        await self._run(partial(decisions.stepping, self._backend, self._spots(rows), rows[0].title, down))

    async def add(self, editing: Editing) -> None:
        """After an entry, at the end of a section's own, or of a file's."""
        row = self._state.pane.current
        if (spot := spot_of(row) if row else None) is None or row is None or row.status != "accepted":
            await editing.capture()
            return
        with self._backend.lock:
            target = decisions.target_at(self._backend, spot)
        await editing.add(target)

    async def edit(self, outside: bool) -> None:
        """Of a section's or a file's row."""
        (row,) = self._deciding.rows()
        assert row.branch and row.branch.file
        spot = Spot(row.branch.file, row.id)
        if outside or not row.id:
            await self._edit_file(spot.file)
            return

        def preview(words: str) -> str:
            if not words.lstrip("# "):
                raise UsageError("What the heading is to say.")
            return "Its entries stay as they are."

        async def rename(words: str) -> None:
            await self._run(partial(decisions.renaming, self._backend, spot, words))

        await self._stage.open_dialog(Prompt(f"Rename {quoted(row.title)} to", "rename", preview, rename))

    async def _edit_file(self, file: File) -> None:
        async def show(outcome: Outcome) -> None:
            await self._deciding.conclude(outcome, partial(self._stage.write, whole.save, show))

        try:
            whole = WholeEdit(self._backend, file)
        except NeedsConsent as question:
            await self._stage.open_dialog(
                consent_dialog(self._state, question, partial(self._edit_file, file))
            )
            return
        if self._stage.outside(whole.in_editor):
            await self._stage.write(whole.save, show)
        else:
            self._state.say("Nothing was changed.")

    def _file_to_fit(self) -> File:
        """The cursor's; or else, if that is within its limit, the first that is not."""
        row, stores = self._state.pane.current, self._backend.queues.entries.document_stores
        own = row and (row.branch.file if row.branch else next(iter(row.files), None))
        own = (own[0], stores[own[0]].front_of(own[1])) if own else None
        uses = self._backend.files_report()[0]
        over = [
            (store.key, use.location.relative_to(store.root).as_posix())
            for store, use in uses
            if use.is_over and self._state.focus.has(store.project)
        ]
        if not over:
            raise Refused("No file is over its limit.")
        return own if own and own in over else over[0]

    async def fit(self) -> None:
        backend, file = self._backend, self._file_to_fit()
        found: list[tuple[Fitting, set[Part]]] = []

        def steps() -> Iterator[Progress]:
            yield from backend.read_logs()
            with backend.lock:
                found.append((fitting := decisions.fitting_of(backend, file), fitting.proposal()))

        async def apply(chosen: set[Part]) -> None:
            await self._run(partial(decisions.fitting, backend, found[0][0], chosen))

        async def show() -> None:
            if found:
                await self._stage.open_dialog(FitDialog(backend, *found[0], self._state.keymap, apply))

        await self._stage.run_briefly(Progress("weighing its sections", 0), steps(), show)
