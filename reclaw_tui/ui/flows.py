"""From a key to a decision: what is asked on the way, and what is shown after."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Protocol

from reclaw_tui.model.clock import local, now, parse_until
from reclaw_tui.model.detail import Alert, Block, Line, section
from reclaw_tui.model.errors import NeedsForce, Refused, UsageError
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.items import LOG, Item
from reclaw_tui.review.outcome import Job, Outcome
from reclaw_tui.signals.flags import GUARDED
from reclaw_tui.text.phrases import counted, quoted, relative
from reclaw_tui.text.safe import shorten
from reclaw_tui.ui.dialogs.base import Dialog, Then
from reclaw_tui.ui.dialogs.linked import LinkedRecords
from reclaw_tui.ui.dialogs.prompt import Prompt
from reclaw_tui.ui.dialogs.reading import Confirmation, Reading
from reclaw_tui.ui.workbench import Workbench

_EXAMPLES = 5
_SKIPS_LISTED = 200
_VERBS = {
    "keep-newer": "keep the newer of",
    "keep-older": "keep the older of",
    "keep-both": "keep both sides of",
}


class Stage(Protocol):
    """What a flow needs from the app."""

    async def open_dialog(self, dialog: Dialog) -> None: ...

    async def carry_out(self, job: Job, then: Callable[[Outcome], Awaitable[None]]) -> None: ...

    def edit_outside(self, form: Form, values: Values) -> Values | None: ...


def flag_confirmation(error: NeedsForce, verb: str, then: Then) -> Confirmation:
    alerts: list[Block] = [
        Alert(f"{flag}: {reason}", tone="danger") for flag, reason in error.reasons.items()
    ]
    return Confirmation(
        f"{verb.capitalize()} it anyway?", [*section("", str(error)), *alerts], f"{verb} anyway", then
    )


class Flows:
    def __init__(self, bench: Workbench, stage: Stage) -> None:
        self._bench = bench
        self._stage = stage
        self._decisions = bench.desk.decisions

    def targets(self) -> list[Item]:
        pane = self._bench.pane
        if surprise := pane.surprise():
            raise Refused(surprise)
        if not pane.targets:
            raise Refused("There is nothing here to act on.")
        return pane.targets

    async def decide(self, action: str) -> None:
        until = self._bench.desk.default_deferral() if action == "defer" else 0.0
        await self._decide(action, self.targets(), until=until)

    async def reject_with_reason(self) -> None:
        items = self.targets()

        async def reject(reason: str) -> None:
            await self._run("reject", items, reason=reason)

        await self._stage.open_dialog(Prompt(f"Reject {_named(items)}", "reject", _reason_preview, reject))

    async def defer_until(self) -> None:
        items = self.targets()

        async def defer(text: str) -> None:
            await self._run("defer", items, until=parse_until(text))

        await self._stage.open_dialog(Prompt(f"Defer {_named(items)} until", "defer", _until_preview, defer))

    async def choose_linked(self) -> None:
        bench, item = self._bench, self._bench.pane.current
        if item is None or not (records := bench.desk.linked_records(item)):
            raise Refused("It has no linked records.")
        unticked = bench.unticked.setdefault(item.key, set())
        await self._stage.open_dialog(
            LinkedRecords(records, unticked, bench.keymap, partial(self._run, "accept", [item]))
        )

    async def undo(self) -> None:
        await self._stage.carry_out(self._decisions.undo(self._selected_step()), self._conclude)

    async def redo(self) -> None:
        item = self._bench.pane.current
        step = self._selected_step() if item and item.status != "done" else None
        await self._stage.carry_out(self._decisions.redo(step), self._conclude)

    def _selected_step(self) -> int | None:
        return int(self.targets()[0].id) if self._bench.pane.name == LOG else None

    async def _decide(self, action: str, items: list[Item], until: float) -> None:
        run = partial(self._run, action, items, until=until)
        if len(items) == 1:
            await run()
            return
        flagged = (
            sum(not GUARDED.isdisjoint(item.flags) for item in items)
            if action in ("accept", "promote")
            else 0
        )
        titles = [Line(shorten(item.title, 56), "-") for item in items[:_EXAMPLES]]
        more = Line(f"and {len(items) - _EXAMPLES:,} more", tone="muted") if len(items) > _EXAMPLES else ""
        blocks = section("", *titles, more)
        if flagged:
            blocks.append(Alert(f"Skips {counted(flagged, 'flagged item')}, to be accepted one by one."))
        blocks += section("", Line("One undo takes all of it back.", tone="muted"))
        verb = _VERBS.get(action, action)
        await self._stage.open_dialog(
            Confirmation(f"{verb.capitalize()} {_named(items)}?", blocks, verb.split()[0], run)
        )

    async def _run(
        self, action: str, items: list[Item], reason: str = "", until: float = 0.0, force: bool = False
    ) -> None:
        async def conclude(outcome: Outcome) -> None:
            error = outcome.failed[0].error if outcome.failed else None
            if len(items) == 1 and isinstance(error, NeedsForce):
                insist = partial(self._run, action, items, reason, until, force=True)
                await self._stage.open_dialog(flag_confirmation(error, outcome.action, insist))
            else:
                await self._conclude(outcome)

        job = self._decisions.decide(action, items, self._bench.options(items, reason, force, until))
        await self._stage.carry_out(job, conclude)

    async def _conclude(self, outcome: Outcome) -> None:
        self._bench.conclude(outcome)
        if outcome.failed and len(outcome.failed) + len(outcome.done) > 1:
            causes = list(dict.fromkeys(str(failed.error) for failed in outcome.failed))
            more = f"and {len(causes) - _SKIPS_LISTED:,} more" if len(causes) > _SKIPS_LISTED else ""
            skipped = section("Skipped", *(Line(cause, "-") for cause in causes[:_SKIPS_LISTED]), more)
            await self._stage.open_dialog(Reading(outcome.summary, skipped))


def _named(items: list[Item]) -> str:
    return quoted(items[0].title) if len(items) == 1 else counted(len(items), "item")


def _reason_preview(text: str) -> str:
    if not text:
        raise UsageError("Say why. The log keeps the reason.")
    return "The log keeps the reason."


def _until_preview(text: str) -> str:
    if not text:
        raise UsageError("For example 4h, 3d, 2w, tomorrow, monday, 17:30 or 2027-01-15.")
    until = parse_until(text)
    return f"Returns on {local(until)}, {relative(now() - until)}."
