"""Actions that reach beyond one row: they run in the background and end in a report."""

from collections.abc import Iterator, Sequence
from functools import partial

from reclaw_tui.model.detail import Line, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import Progress
from reclaw_tui.review import registry
from reclaw_tui.ui.dialogs.consent import consent_dialog
from reclaw_tui.ui.dialogs.prompt import Prompt
from reclaw_tui.ui.dialogs.reading import Confirmation, Reading
from reclaw_tui.ui.input.decision_actions import DecisionActions, Stage
from reclaw_tui.ui.state.console_state import ConsoleState


class JobActions:
    """Each imports its rules when asked for, so that starting the console does not pay for them."""

    def __init__(self, state: ConsoleState, stage: Stage, deciding: DecisionActions) -> None:
        self._state = state
        self._backend = state.backend
        self._stage = stage
        self._deciding = deciding

    def sync(self) -> None:
        from reclaw_tui.workflows.sync import start_sync

        job = start_sync(self._backend)

        async def conclude() -> None:
            if job.report.drafts:
                self._state.go_to("drafts")
                self._state.pane.move_to(0)
            await self._report(job.report.summary, job.report.problems)

        self._stage.run_behind(Progress("syncing", 0), job.steps, conclude)

    def mine(self) -> None:
        mining = registry.mining(self._backend)

        async def conclude() -> None:
            await self._report(mining.report.summary, [*mining.report.failures, *mining.report.notes])

        self._stage.run_behind(Progress("mining", 0), mining.steps(), conclude)

    def episode(self) -> None:
        from reclaw_tui.workflows import episodes

        if (item := self._state.pane.current) is None or not item.created:
            raise Refused("This row has no time to look around.")

        async def show() -> None:
            blocks = episodes.episode_blocks(self._backend, item)
            await self._stage.open_dialog(Reading("What else happened", blocks, centre_on=">"))

        self._stage.run_behind(Progress("reading what happened", 0), episodes.catch_up(self._backend), show)

    async def move(self) -> None:
        from reclaw_tui.workflows.moving import folder_named, moving

        item = self._deciding.targets()[0]
        if not item.project:
            raise Refused("This row belongs to no project.")

        async def run(typed: str) -> None:
            job = moving(self._backend, item.agent, item.project, typed)
            await self._deciding.carry_out(job, partial(run, typed))

        def preview(typed: str) -> str:
            return f"All of its memory goes to {folder_named(typed)}. One undo takes it back."

        await self._stage.open_dialog(Prompt(f"Move the memory of {item.project} to", "move", preview, run))

    async def _report(self, summary: str, notes: Sequence[str]) -> None:
        self._state.catch_up()
        self._state.say(summary, "good")
        if notes:
            await self._stage.open_dialog(Reading(summary, section("", *(Line(note, "-") for note in notes))))

    async def scrub(self) -> None:
        from reclaw_tui.workflows.scrub import carrying_out

        # The row has usually left the list by the time that its message offers this.
        offered = self._backend.current(self._state.leaked) if self._state.leaked else None
        items = [offered] if offered else self._deciding.targets()
        plans: list[carrying_out.ScrubPlan] = []

        def search() -> Iterator[Progress]:
            plans[:] = [carrying_out.plan_scrub(self._backend, items)]
            yield from ()

        async def confirm() -> None:
            if not plans[0].items:
                raise Refused(str(plans[0].refused[0][1]))
            if question := plans[0].files.unasked:
                await self._stage.open_dialog(consent_dialog(self._state, question, start, anyway=True))
                return
            blocks = carrying_out.plan_blocks(plans[0])
            await self._stage.open_dialog(Confirmation("Scrub for good?", blocks, y=("scrub", carry_out)))

        async def carry_out() -> None:
            report = carrying_out.scrub(self._backend, plans[0])
            self._stage.run_behind(Progress("scrubbing", 0), report.steps, partial(conclude, report))

        async def conclude(report: carrying_out.ScrubReport) -> None:
            self._state.catch_up()
            title = "Scrubbed" if report.clean else "Not everything was scrubbed; run it again"
            await self._stage.open_dialog(Reading(title, report.blocks))

        async def start() -> None:
            self._stage.run_behind(Progress("searching for the secret", 0), search(), confirm)

        await start()
