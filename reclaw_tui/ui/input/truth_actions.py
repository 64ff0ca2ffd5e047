"""The keys for what is no longer true: listing it, renaming, and proofreading."""

from collections.abc import Iterator

from reclaw_tui.model.detail import Line, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.flags import OUTDATED
from reclaw_tui.model.items import MEMORY, Progress
from reclaw_tui.text.phrases import counted
from reclaw_tui.ui.dialogs.reading import Confirmation, Reading
from reclaw_tui.ui.input.decision_actions import DecisionActions, Stage
from reclaw_tui.ui.state.console_state import ConsoleState
from reclaw_tui.workflows.proofreading.models import Model
from reclaw_tui.workflows.proofreading.run import NOT_SET_UP, Proofreading
from reclaw_tui.workflows.proofreading.sheets import Scope, scopes_of
from reclaw_tui.workflows.renaming import Renaming

_DROPPED_SHOWN = 100


class TruthActions:
    def __init__(self, state: ConsoleState, stage: Stage, deciding: DecisionActions) -> None:
        self._state, self._backend, self._stage, self._deciding = state, state.backend, stage, deciding

    def outdated(self) -> None:
        if not self._backend.context.truth.gone:
            raise Refused("No entry is known to name what has left its project's code.")
        self._state.go_to(MEMORY)
        self._state.set_filter(f"flag:{OUTDATED}")
        if not self._state.pane.rows and self._state.focus.is_on:
            self._state.widen()

    async def rename(self) -> None:
        renaming = Renaming(self._backend, self._deciding.one_row())

        async def run() -> None:
            await self._deciding.carry_out(renaming.job(), self.rename)

        if renaming.count == 1:
            await run()
        else:
            title = f"Rename {renaming.title} in {counted(renaming.count, 'entry')}?"
            await self._stage.open_dialog(Confirmation(title, renaming.blocks(), y=("rename", run)))

    def _scopes(self) -> list[Scope]:
        """That of the cursor's row, or else all that are in view."""
        row, focus = self._state.pane.current, self._state.focus
        row = row.branch.items[0] if row and row.branch and row.branch.items else row
        with self._backend.lock:
            scopes, stores = scopes_of(self._backend), self._backend.queues.entries.document_stores
        shown = [scope for scope in scopes if focus.has(scope.project)]

        def has_row(scope: Scope) -> bool:
            assert row
            own = (stores[folder] for folder, _, _ in scope.files)
            is_its = any(
                row.owner == one.owner or one.name in (row.agent * (not row.owner), row.title) for one in own
            )
            return (
                scope.project == row.project if row.project else is_its and not (row.owner and scope.project)
            )

        return (list(filter(has_row, shown)) if row else []) or shown

    def proofread(self) -> None:
        if not (model := Model.of(self._backend.settings) or Model.ready_made()):
            raise Refused(NOT_SET_UP)
        run, is_ready = Proofreading(self._backend, self._scopes(), model), False

        def prepare() -> Iterator[Progress]:
            nonlocal is_ready
            yield from run.prepare()
            is_ready = True

        async def send() -> None:
            run.agree()
            self._stage.run_behind(Progress("proofreading", 0), run.steps(), conclude)

        async def ask() -> None:
            if is_ready and not run.prompts:
                raise Refused("There is nothing new to proofread here, so nothing is sent.")
            if is_ready and run.is_agreed and len(run.prompts) == 1:
                await send()
            elif is_ready:
                await self._stage.open_dialog(Confirmation("Proofread?", run.notice(), y=("send", send)))

        async def conclude() -> None:
            report = run.report
            if report.proposed:
                self._state.go_to("drafts")
                self._state.pane.move_to(0)
            said = f"{run.failure or ''} {report.summary * bool(report.proposed or not run.failure)}".strip()
            self._state.say(said, "danger" if run.failure else "good")
            if dropped := report.dropped_in_words[:_DROPPED_SHOWN]:
                lines = (Line(one, "-") for one in dropped)
                await self._stage.open_dialog(Reading(report.summary, section("Dropped", *lines)))

        self._stage.run_behind(Progress("gathering memory", 0), prepare(), ask)
