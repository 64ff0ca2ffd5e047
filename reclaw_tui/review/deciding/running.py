"""Running the tasks of one action, in groups where they allow it, and showing what came of them."""

import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from threading import RLock

from reclaw_tui.journal.recording import Step
from reclaw_tui.journal.writer import Journal, Planned, Request
from reclaw_tui.model.changes import Decision
from reclaw_tui.model.errors import ReclawError, Refused, Stale, StoreError
from reclaw_tui.model.items import Progress
from reclaw_tui.model.log import LogEntry
from reclaw_tui.review.copies.following import Copies
from reclaw_tui.review.deciding.outcome import Done, Failed, Job, Outcome
from reclaw_tui.review.entries.rows import FORGOTTEN
from reclaw_tui.review.entries.texts.ids import name_in
from reclaw_tui.review.kinds.base import Ties, Together
from reclaw_tui.review.queues import Queues
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.phrases import quoted

# The pauses let in those who wait for a lock: the agent, a second console, and the keys of this one.
_PAUSE = 0.002
_BETWEEN_PAUSES = 8
# Seconds of planning, after which a group is written as it is.
_LONGEST_PLANNING = 0.05


@dataclass(frozen=True)
class Task:
    id: str
    title: str
    # The items to read again if it turns out that they have changed.
    keys: Sequence[str]
    perform: Callable[[Step], Decision | Together | None]
    # If it decides several items of one file: by its key, the id and the title of each.
    parts: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    # What `perform` would write, if that can be written in a group.
    request: Callable[[], tuple[Request, Ties] | None] = lambda: None

    def failures(self, error: ReclawError) -> list[Failed]:
        return [Failed(*named, error) for named in self.parts.values() or [(self.id, self.title)]]


def _requests(tasks: Iterator[Task], asked: list[Task]) -> Iterator[Request]:
    """Up to the first that must see what an earlier one has done. Each task is added to `asked`."""
    altered: set[object] = set()
    deadline = time.monotonic() + _LONGEST_PLANNING
    for task in tasks:
        if (found := task.request()) is None or not altered.isdisjoint(found[1].needs):
            return
        altered.update(found[1].alters)
        asked.append(task)
        yield found[0]
        if len(asked) > _BETWEEN_PAUSES and time.monotonic() > deadline:
            return


class Runner:
    def __init__(self, stores: Stores, queues: Queues, journal: Journal, copies: Copies, lock: RLock) -> None:
        self._stores = stores
        self._queues = queues
        self._journal = journal
        self._copies = copies
        self._lock = lock

    def settling(self, decision: Decision) -> Planned:
        """What is decided is no longer deferred."""
        ended = [
            change
            for key in dict.fromkeys(decision.subjects)
            for change in self._stores.review_state.defer(key, None)
        ]
        decision = replace(decision, changes=(*decision.changes, *ended)) if ended else decision
        return Planned(self._copies.marked(decision), partial(self._require_no_twin, decision))

    def write(self, planned: Planned, step: Step) -> Decision:
        return self._journal.apply(planned.decision, step, planned.verify)

    def settle(self, decision: Decision, step: Step) -> Decision:
        return self.write(self.settling(decision), step)

    def _require_no_twin(self, decision: Decision) -> None:
        """The plugin stores a record before it marks the draft, so it may be accepting this very one."""
        records = self._stores.records
        made = records.get(decision.made) if decision.made else None
        if made and (twin := records.identical_to(made)) and twin.id != made.id:
            raise Stale(f"{quoted(decision.title)} has just been stored, as {twin.id}.")

    def job(self, step: Step, tasks: Sequence[Task]) -> Job:
        outcome = Outcome(step.action)
        return Job(outcome, len(tasks), self._run(step, tasks, outcome))

    def _run(self, step: Step, tasks: Sequence[Task], outcome: Outcome) -> Generator[Progress, None, None]:
        named = {key for task in tasks for key in task.keys}
        # Up to this one they go alone, since their group was refused.
        alone = done = paused = 0
        while done < len(tasks):
            if done:
                yield Progress(step.action, done, len(tasks))
                paused = done if done - paused >= _BETWEEN_PAUSES else paused
                time.sleep(_PAUSE if paused == done else 0)
            first, told = done, len(outcome.done) + len(outcome.failed)
            asked: list[Task] = []
            try:
                with self._lock:
                    if alone <= done < len(tasks) - 1:
                        rest = (tasks[number] for number in range(done, len(tasks)))
                        try:
                            decisions = self._write_group(rest, asked, step)
                        except Refused:
                            alone, decisions = done + len(asked), []
                        done += len(decisions)
                        self._conclude_group(asked, decisions, step, outcome)
                    if done == first:
                        self._perform(tasks[done], step, outcome, named)
                        done += 1
            except StoreError as error:
                # The rest would fail the same way, each after its own wait. These have their results
                # already if it was only the cache that failed.
                finished = max(done, first + (len(outcome.done) + len(outcome.failed) > told))
                outcome.failed += (failed for left in tasks[finished:] for failed in left.failures(error))
                return

    def _write_group(self, tasks: Iterator[Task], asked: list[Task], step: Step) -> list[Decision]:
        requests = _requests(tasks, asked)
        first = next(requests, None)
        return self._journal.write_group(chain([first], requests), step) if first else []

    def _conclude_group(
        self, tasks: Sequence[Task], decisions: Sequence[Decision], step: Step, outcome: Outcome
    ) -> None:
        if decisions:
            outcome.step = step.id
            outcome.done += (
                Done(task.id, one.action, one.title, one.subjects, one.note, one.made)
                for task, one in zip(tasks, decisions, strict=False)
            )
            self._absorb(decisions, step)

    def _perform(self, task: Task, step: Step, outcome: Outcome, named: set[str]) -> None:
        if step.id and step.action == "forget" and task.parts and all(map(self._has_left, task.parts)):
            # The lines of a synced record went with an earlier item.
            outcome.done += (Done(name, "forget", title, (key,)) for key, (name, title) in task.parts.items())
            return
        try:
            result = task.perform(step)
        except Refused as error:
            outcome.failed += task.failures(error)
            if task.keys:
                self._queues.reread(task.keys)
                self._queues.entries.reread(task.keys)
            return
        decision, notes, refused = result if isinstance(result, Together) else (result, {}, {})
        outcome.failed += (
            Failed(*task.parts[key], error) for key, error in refused.items() if key in task.parts
        )
        if decision is None:
            return
        outcome.step = step.id
        done = [
            Done(name, decision.action, title, (key,), notes.get(key, ""))
            for key, (name, title) in task.parts.items()
            if key not in refused
        ] or [Done(task.id, decision.action, decision.title, decision.subjects, decision.note, decision.made)]
        outcome.done += done
        self._absorb([decision], step)
        if step.action == "restore":
            self._copies.bring_back(decision, partial(self._restore_copy, step), named)
        copies = self._copies.follow(decision, partial(self._remove_copy, step), named)
        if said := " ".join((*self._queues.entries.overflows(decision), copies)).strip():
            outcome.done[-1] = done[-1]._replace(note=f"{done[-1].note} {said}".strip())
            outcome.warnings.append(said)

    def _has_left(self, key: str) -> bool:
        row = self._queues.entries.table.get(name_in(key))
        return row is not None and row.status == FORGOTTEN

    def _restore_copy(self, step: Step, entry: LogEntry) -> Decision:
        self._absorb([decision := self._journal.reverse_as(entry, "restore", step)], step)
        return decision

    def _remove_copy(self, step: Step, planned: Decision) -> Decision:
        self._absorb([decision := self.settle(planned, step)], step)
        return decision

    def _absorb(self, decisions: Sequence[Decision], step: Step) -> None:
        queues, forgotten = self._queues, self._queues.forgotten
        subjects = tuple(key for one in decisions for key in one.subjects)
        changes = tuple(change for one in decisions for change in one.changes)
        lifts = step.reverts or decisions[0].action in ("restore", "reopen")
        queues.reflag(forgotten.reload() if lifts else forgotten.add(subjects, step.id or 0))
        if lifts or step.action == "mute":
            queues.show_shapes(queues.shapes.reload_mutes())
        queues.absorb(replace(decisions[0], subjects=subjects, changes=changes))
