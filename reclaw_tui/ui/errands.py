"""Actions that reach beyond one row: they run in the background and end in a report."""

from collections.abc import Iterator, Sequence
from functools import partial

from reclaw_tui.model.detail import Line, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import Progress
from reclaw_tui.ui.consent import consent_dialog
from reclaw_tui.ui.dialogs.reading import Confirmation, Reading
from reclaw_tui.ui.flows import Flows, Stage
from reclaw_tui.ui.workbench import Workbench


class Errands:
    """Each imports its rules when asked for, so that starting the console does not pay for them."""

    def __init__(self, bench: Workbench, stage: Stage, flows: Flows) -> None:
        self._bench = bench
        self._desk = bench.desk
        self._stage = stage
        self._flows = flows

    def sync(self) -> None:
        from reclaw_tui.review.sync import start_sync

        job = start_sync(self._desk)

        async def conclude() -> None:
            if job.report.drafts:
                self._bench.go_to("drafts")
                self._bench.pane.move_to(0)
            await self._report(job.report.summary, job.report.problems)

        self._stage.run_behind(Progress("syncing", 0), job.steps, conclude)

    def mine(self) -> None:
        from reclaw_tui.review.mining import Mining

        mining = Mining(self._desk)

        async def conclude() -> None:
            await self._report(mining.report.summary, [*mining.report.failures, *mining.report.notes])

        self._stage.run_behind(Progress("mining", 0), mining.steps(), conclude)

    def episode(self) -> None:
        from reclaw_tui.review import episodes

        if (item := self._bench.pane.current) is None or not item.created:
            raise Refused("This row has no time to look around.")

        async def show() -> None:
            blocks = episodes.episode_blocks(self._desk, item)
            await self._stage.open_dialog(Reading("What else happened", blocks, centre_on=">"))

        self._stage.run_behind(Progress("reading what happened", 0), episodes.catch_up(self._desk), show)

    async def _report(self, summary: str, notes: Sequence[str]) -> None:
        self._bench.catch_up()
        self._bench.say(summary, "good")
        if notes:
            await self._stage.open_dialog(Reading(summary, section("", *(Line(note, "-") for note in notes))))

    async def scrub(self) -> None:
        from reclaw_tui.review import scrubbing

        # The row has usually left the list by the time that its message offers this.
        offered = self._desk.current(self._bench.leaked) if self._bench.leaked else None
        items = [offered] if offered else self._flows.targets()
        plans: list[scrubbing.ScrubPlan] = []

        def search() -> Iterator[Progress]:
            plans[:] = [scrubbing.plan_scrub(self._desk, items)]
            yield from ()

        async def confirm() -> None:
            if not plans[0].items:
                raise Refused(str(plans[0].refused[0][1]))
            if question := plans[0].files.unasked:
                await self._stage.open_dialog(consent_dialog(self._bench, question, start, anyway=True))
                return
            blocks = scrubbing.plan_blocks(plans[0])
            await self._stage.open_dialog(Confirmation("Scrub for good?", blocks, y=("scrub", carry_out)))

        async def carry_out() -> None:
            report = scrubbing.scrub(self._desk, plans[0])
            self._stage.run_behind(Progress("scrubbing", 0), report.steps, partial(conclude, report))

        async def conclude(report: scrubbing.ScrubReport) -> None:
            self._bench.catch_up()
            title = "Scrubbed" if report.clean else "Not everything was scrubbed; run it again"
            await self._stage.open_dialog(Reading(title, report.blocks))

        async def start() -> None:
            self._stage.run_behind(Progress("searching for the secret", 0), search(), confirm)

        await start()
