"""From a key to a decision: what is asked on the way, and what is shown after."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Protocol, TypeVar

from reclaw_tui.model.clock import local, now, parse_until
from reclaw_tui.model.detail import Alert, Line, section
from reclaw_tui.model.errors import NeedsForce, Refused, UnknownOrder, UsageError
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.items import CHANGES, LOG, MEMORY, Item, Progress
from reclaw_tui.model.statements import SIMILAR
from reclaw_tui.review.deciding.outcome import Job, Outcome
from reclaw_tui.review.deciding.triage import Triage
from reclaw_tui.review.judging import evidence
from reclaw_tui.review.judging.later_notes import later_notes
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.review.store_watcher import StoreWatcher
from reclaw_tui.review.truth.selecting import sessions_behind
from reclaw_tui.text.phrases import counted, quoted, relative
from reclaw_tui.ui.dialogs.base import Dialog, Then
from reclaw_tui.ui.dialogs.confirmations import (
    bulk_confirmation,
    entries_in_words,
    flag_confirmation,
    lines_of,
    named,
    which_side,
)
from reclaw_tui.ui.dialogs.consent import consent_dialog
from reclaw_tui.ui.dialogs.later_notes import LaterNotes
from reclaw_tui.ui.dialogs.linked import LinkedRecords
from reclaw_tui.ui.dialogs.prompt import Prompt
from reclaw_tui.ui.dialogs.reading import Confirmation, Reading
from reclaw_tui.ui.dialogs.suggestions import Suggestions
from reclaw_tui.ui.input.actions import IN_MEMORY, Action
from reclaw_tui.ui.render.panels import DETAIL
from reclaw_tui.ui.state.console_state import ConsoleState
from reclaw_tui.ui.state.pane import ANSWER
from reclaw_tui.workflows.editor import Edited

Result = TypeVar("Result")
# Larger jobs run in the background, with progress.
_AT_ONCE = 25
_SKIPS_LISTED = 200
_IN_CHANGES = {"accept": "keep", "reject": "revert"}
_VERBS = {
    "keep-newer": "keep the newer of",
    "keep-older": "keep the older of",
    "keep-both": "keep both sides of",
}


class Stage(Protocol):
    """What a action needs from the controller."""

    watcher: StoreWatcher
    dialog: Dialog | None

    async def open_dialog(self, dialog: Dialog) -> None: ...

    def run_behind(self, start: Progress, steps: Iterable[Progress], then: Then) -> None: ...

    async def run_briefly(self, start: Progress, steps: Iterable[Progress], then: Then) -> None: ...

    async def write(self, work: Callable[[], Result], then: Callable[[Result], Awaitable[None]]) -> None: ...

    def outside(self, work: Callable[[], Result]) -> Result: ...

    def edit_outside(self, form: Form, values: Values) -> Edited: ...


class DecisionActions:
    def __init__(self, state: ConsoleState, stage: Stage) -> None:
        self._state = state
        self._stage = stage
        self._decisions = state.backend.decisions

    def targets(self) -> list[Item]:
        rows, state = self.rows(), self._state
        if state.pane.name == CHANGES:
            return state.backend.members(rows)
        if not (items := state.memory.entries_of(rows) if state.pane is state.memory else rows):
            raise Refused("There is no entry here.")
        return items

    def rows(self) -> list[Item]:
        """The marked ones, or else the cursor's."""
        pane = self._state.pane
        if surprise := pane.surprise():
            raise Refused(surprise)
        if not pane.targets:
            raise Refused("There is nothing here to act on.")
        if pane.targets[0].kind == ANSWER:
            raise Refused("This row is what the agent receives. Move down to a record first.")
        return pane.targets

    def _in_this_pane(self, action: str) -> str:
        return IN_MEMORY.get(action, action) if self._state.pane.name == MEMORY else action

    def _verb(self, action: str) -> str:
        return (_IN_CHANGES if self._state.pane.name == CHANGES else _VERBS).get(action, action)

    async def decide(self, action: str) -> None:
        until = self._state.backend.default_deferral() if action == "defer" else 0.0
        await self._decide(self._in_this_pane(action), self.targets(), Options(until=until))

    async def reject_with_reason(self) -> None:
        items, action = self.targets(), self._in_this_pane("reject")

        async def reject(reason: str) -> None:
            if not await self._shows_lines_first(action, items, Options(reason)):
                await self._run(action, items, Options(reason))

        verb = self._verb(action)
        await self._stage.open_dialog(
            Prompt(f"{verb.capitalize()} {named(items)}", verb, _reason_preview, reject)
        )

    async def defer_until(self) -> None:
        items = self.targets()

        async def defer(text: str) -> None:
            await self._run("defer", items, Options(until=parse_until(text)))

        await self._stage.open_dialog(Prompt(f"Defer {named(items)} until", "defer", _until_preview, defer))

    async def open_row(self) -> None:
        state, item = self._state, self._state.pane.current
        if item and item.branch and item.branch.is_open is not None:
            state.toggle_branch(item)
        elif item and (item.change or item.pane == MEMORY):
            state.zoom = "" if state.zoom else DETAIL
        elif item and item.copies:
            state.enter_group(item)
            state.say(f"The group's members, the best first. {state.keymap.key('clear')} goes back.")
        elif item and (records := state.backend.linked_records(item)):
            unticked = state.unticked.setdefault(item.key, set())
            accept = partial(self._run, "accept", [item], Options())
            await self._stage.open_dialog(LinkedRecords(records, unticked, state.keymap, accept))
        else:
            raise Refused("It has neither duplicates nor linked records.")

    async def tidy(self) -> None:
        items = self.targets()
        if len(items) > 1:
            await self._decide("tidy", items, Options())
        elif diff := self._state.backend.tidy_diff(items[0]):
            run = partial(self._run, "tidy", items, Options())
            await self._stage.open_dialog(Confirmation(f"Tidy {named(items)}?", diff, y=("tidy", run)))
        else:
            raise Refused("It is tidy already.")

    async def triage(self) -> None:
        pane = self._state.pane
        plan = self._state.backend.triage(pane.marks.values() or pane.rows)
        if not plan.count:
            raise Refused("There is nothing to suggest: every row here needs a person.")

        async def apply(ticked: Triage) -> None:
            await self._carry_out(self._decisions.triage(ticked), partial(self.conclude, again=self.triage))

        await self._stage.open_dialog(
            Suggestions(plan, self._state.keymap, self._stage.watcher.loading, apply)
        )

    async def mute(self) -> None:
        rows = self.targets()
        job = self._decisions.mute(rows)

        async def run() -> None:
            await self._carry_out(job, partial(self.conclude, again=self.mute))

        if len(items := self._state.backend.members(rows)) == 1:
            await run()
        else:
            title = f"Mute {counted(len(items), 'item')}, as one undo step?"
            await self._stage.open_dialog(Confirmation(title, section("", *lines_of(items)), y=("mute", run)))

    def one_row(self) -> Item:
        item, *others = self.targets()
        if others:
            raise Refused("This is for one entry at a time. Clear the marks, or go down to one.")
        return item

    async def keep_one(self) -> None:
        item, backend = self.one_row(), self._state.backend
        with backend.lock:
            repeats = evidence.linked_items(backend.context, item, SIMILAR)
        if not repeats:
            raise Refused(f"Nothing is similar to {quoted(item.title)}.")

        async def run() -> None:
            job = self._decisions.keep_one(item._replace(copies=0), repeats)
            await self._carry_out(job, partial(self.conclude, again=self.keep_one))

        going = (
            Line(f"{backend.plain_text(one)}  ({evidence.where(one)})" if one.line else one.title, "-")
            for one in repeats
        )
        blocks = [*section("This stays", item.title), *section("These go", *going)]
        if others := {(one.agent, one.project) for one in repeats if one.line} - {(item.agent, item.project)}:
            said = f"{counted(len(others), 'other agent or project')} may not be given the one that stays."
            blocks += [Alert(said)] * bool(evidence.owner_of(item) or any(map(evidence.owner_of, repeats)))
        await self._stage.open_dialog(Confirmation("Keep one wording?", blocks, y=("keep it", run)))

    async def later_notes(self, run: Callable[[Action], Awaitable[None]]) -> None:
        item, backend = self.one_row(), self._state.backend
        with backend.lock:
            sections = later_notes(backend.queues, item)
        if not sections:
            raise Refused(f"No later note shares a word with {quoted(item.title)}.")
        dialog = LaterNotes(
            item, backend.plain_text(item), sections, self._state.keymap, self._state.pane.name, run
        )
        await self._stage.open_dialog(dialog)

    async def undo(self) -> None:
        await self._carry_out(
            self._decisions.undo(self._selected_step()), partial(self.conclude, again=self.undo)
        )

    async def redo(self) -> None:
        item = self._state.pane.current
        step = self._selected_step() if item and item.status != "done" else None
        await self._carry_out(self._decisions.redo(step), partial(self.conclude, again=self.redo))

    def _selected_step(self) -> int | None:
        return int(self.targets()[0].id) if self._state.pane.name == LOG else None

    async def _shows_lines_first(self, action: str, rows: list[Item], options: Options) -> bool:
        """No key takes more out of a file than its row showed."""
        backend = self._state.backend
        if action not in ("reject", "forget") or not any(row.line for row in rows):
            return False
        items, under = backend.members(rows), self._decisions.dependents(action, rows)
        if not under and (len(items) == 1 or action == "forget"):
            return False
        under = [backend.current(item.key) or item for item in under]
        verb, run = self._verb(action), partial(self._run, action, [*items, *under], options)
        with backend.lock:
            is_of_session = bool(self._state.pane.query.sessions)
            shared = [one for one in items if is_of_session and sessions_behind(backend.context, one)[1:]]
        warning = Alert("Another session wrote part of these, and that goes too", tuple(lines_of(shared)))
        older = sum(one.change == "added" and one.is_undated for one in items)
        was_there = Alert(f"This deletes {counted(older, 'entry')} from before reclaw first looked.")
        blocks = [
            *[warning] * bool(shared),
            *[was_there] * bool(older),
            *section("", *lines_of(items)),
            *section("What is under it goes too", *lines_of(under)),
        ]
        title = f"{verb.capitalize()} {entries_in_words([*items, *under])}, as one undo step?"
        await self._stage.open_dialog(Confirmation(title, blocks, y=(verb, run)))
        return True

    async def _decide(self, action: str, items: list[Item], options: Options) -> None:
        if await self._shows_lines_first(action, items, options):
            return
        run = partial(self._run, action, items, options)
        pane = self._state.pane
        # A file or a section is one row, with all of it in the diff below.
        is_one_row = not pane.marks and pane.current and pane.current.branch and pane.current.branch.depth
        if len(items) == 1 or (is_one_row and pane.name == CHANGES):
            await run()
            return
        await self._stage.open_dialog(bulk_confirmation(action, self._verb(action), items, run))

    async def _run(self, action: str, items: list[Item], options: Options) -> None:
        async def conclude(outcome: Outcome) -> None:
            error = outcome.failed[0].error if outcome.failed else None
            if len(items) == 1 and isinstance(error, NeedsForce):
                insist = partial(self._run, action, items)
                await self._stage.open_dialog(
                    flag_confirmation(
                        error,
                        self._verb(outcome.action),
                        options,
                        insist,
                        self._state.backend.kinds[items[0].kind].redacts,
                    )
                )
            elif len(items) == 1 and isinstance(error, UnknownOrder):
                await self._stage.open_dialog(
                    which_side(error, options, partial(self._run, "keep-side", items))
                )
            else:
                await self.conclude(outcome, partial(the_rest, {failed.id for failed in outcome.failed}))

        async def the_rest(ids: set[str]) -> None:
            await self._run(action, [item for item in members if item.id in ids], options)

        members = self._state.backend.members(items)

        await self._carry_out(
            self._decisions.decide(action, items, self._state.options(items, options)), conclude
        )

    async def carry_out(self, job: Job, again: Then) -> None:
        await self._carry_out(job, partial(self.conclude, again=again))

    async def _carry_out(self, job: Job, then: Callable[[Outcome], Awaitable[None]]) -> None:
        if job.total <= _AT_ONCE:
            await self._stage.write(job.run, then)
        else:
            self._state.is_deciding = True
            self._stage.run_behind(
                Progress(job.outcome.action, 0, job.total), job.steps, partial(then, job.outcome)
            )

    async def conclude(self, outcome: Outcome, again: Then) -> None:
        """`again` is for what failed only for want of a consent."""
        self._state.conclude(outcome)
        if outcome.question:
            await self._stage.open_dialog(consent_dialog(self._state, outcome.question, again))
        elif outcome.failed and len(outcome.failed) + len(outcome.done) > 1:
            causes = list(dict.fromkeys(str(failed.error) for failed in outcome.failed))
            more = f"and {len(causes) - _SKIPS_LISTED:,} more" if len(causes) > _SKIPS_LISTED else ""
            skipped = section("Skipped", *(Line(cause, "-") for cause in causes[:_SKIPS_LISTED]), more)
            if any(isinstance(failed.error, NeedsForce) for failed in outcome.failed):
                skipped.insert(
                    0, Alert("What is flagged is taken one at a time, on its own row.", tone="muted")
                )
            await self._stage.open_dialog(Reading(outcome.summary, skipped))


def _reason_preview(text: str) -> str:
    if not text:
        raise UsageError("Say why. The log keeps the reason.")
    return "The log keeps the reason."


def _until_preview(text: str) -> str:
    if not text:
        raise UsageError("For example 4h, 3d, 2w, tomorrow, monday, 17:30 or 2027-01-15.")
    until = parse_until(text)
    return f"Returns on {local(until)}, {relative(now() - until)}."
