"""Carrying decisions out. The console's keys and the commands both end here."""

import time
from collections import defaultdict
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from threading import RLock

from reclaw_tui.journal.writer import Journal, Step, Verify
from reclaw_tui.model.changes import Decision
from reclaw_tui.model.clock import local
from reclaw_tui.model.errors import NeedsConsent, NeedsForce, ReclawError, Refused, Stale, StoreError
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.items import DEFERRED, MEMORY, Item, Progress
from reclaw_tui.model.log import LogEntry, past_tense
from reclaw_tui.review.copies.following import Copies
from reclaw_tui.review.entries.ids import folder_subject, name_in
from reclaw_tui.review.entries.rows import FORGOTTEN
from reclaw_tui.review.kinds.base import Kind, Options, Together, is_undecided
from reclaw_tui.review.outcome import Done, Failed, Job, Outcome
from reclaw_tui.review.queues import Queues
from reclaw_tui.review.shapes import is_log, mute_mark
from reclaw_tui.review.triage import Triage
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.phrases import quoted

# A bulk action holds the write lock only briefly for each decision. The pauses let in those who wait
# for the other locks: a second console, and the keys of this one.
_PAUSE = 0.002
_BETWEEN_PAUSES = 8
# Decisions that end an item's wait and also change something else: records, sources, a merge draft.
_FAR_REACHING = ("accept", "promote", "merge", "keep-newer", "keep-older", "keep-both")


@dataclass(frozen=True)
class Plan:
    id: str
    title: str
    # Called when its turn comes, so that it sees what the earlier ones did. It may raise Refused.
    decide: Callable[[], Decision]


@dataclass(frozen=True)
class _Task:
    id: str
    title: str
    # The items to read again if it turns out that they have changed.
    keys: Sequence[str]
    perform: Callable[[Step], Decision | Together | None]
    # If it decides several items of one file: by its key, the id and the title of each.
    parts: Mapping[str, tuple[str, str]] = field(default_factory=dict)

    def failures(self, error: ReclawError) -> list[Failed]:
        return [Failed(*named, error) for named in self.parts.values() or [(self.id, self.title)]]


def _with_mutes(decision: Decision, items: Sequence[Item], options: Options) -> Decision:
    marks = map(mute_mark, items if options.mutes else ())
    return replace(decision, subjects=(*decision.subjects, *marks))


class Decisions:
    def __init__(
        self,
        stores: Stores,
        queues: Queues,
        journal: Journal,
        kinds: Mapping[str, Kind],
        actor: str,
        lock: RLock,
    ) -> None:
        self._stores = stores
        self._queues = queues
        self._journal = journal
        self._kinds = kinds
        self.actor = actor
        self._lock = lock
        self.copies = Copies(stores, queues, kinds)

    @property
    def _open(self) -> list[str]:
        return list(map(folder_subject, self._queues.entries.document_stores))

    def decide(self, action: str, items: Sequence[Item], options: Options) -> Job:
        """Apply one action to each item, all as one undo step. A folded row stands for its whole group."""
        if action == "accept" and len(verbs := {self._kinds[item.kind].verb for item in items}) == 1:
            action = verbs.pop()
        perform = self._reopen if action == "reopen" else partial(self._decide, action, options)
        items, tasks = self._by_file(action, items, options)
        for item in sorted(items, key=lambda item: item.created * self._kinds[item.kind].oldest_first):
            tasks.append(self._task(item, [item], partial(perform, item)))
            for copy in self._copies(item) if action != "tidy" else ():
                follow = (
                    partial(self._supersede, item) if action == "accept" and not is_log(item) else perform
                )
                tasks.append(self._task(copy, [copy], partial(follow, copy)))
        return self._job(Step(self.actor, action, options.reason), tasks)

    def _one_by_one(self, action: str, items: Sequence[Item], options: Options) -> list[_Task]:
        alone, tasks = self._by_file(action, items, options)
        return tasks + [
            self._task(item, [item], partial(self._decide, action, options, item)) for item in alone
        ]

    def _removing(self, items: Sequence[Item], options: Options) -> list[_Task]:
        """What waits is rejected, and what is memory is forgotten."""
        drafts = [item for item in items if is_undecided(item) and not item.change]
        stored = [item for item in items if item not in drafts]
        return self._one_by_one("reject", drafts, options) + self._one_by_one("forget", stored, options)

    def mute(self, rows: Sequence[Item], reason: str = "") -> Job:
        with self._lock:
            items = [item for row in rows for item in self._queues.pending.group_of(row)]
        if odd := next((item for item in items if not item.shape or item.change not in ("", "added")), None):
            raise Refused(
                f"Cannot mute {quoted(odd.title)}: only a draft or an entry that is there has a shape."
            )
        return self._job(Step(self.actor, "mute", reason), self._removing(items, Options(reason, mutes=True)))

    def keep_one(self, kept: Item, repeats: Sequence[Item]) -> Job:
        """Accept one wording if it waits, and only then retire the others, as one undo step."""

        def once_kept(task: _Task, step: Step) -> Decision | Together | None:
            return None if self._queues.pending.get(kept.key) else task.perform(step)

        tasks = self._one_by_one("accept", [kept], Options()) if is_undecided(kept) else []
        tasks += (
            replace(task, perform=partial(once_kept, task)) for task in self._removing(repeats, Options())
        )
        return self._job(Step(self.actor, "keep-one", f"repeats of {quoted(kept.title)}"), tasks)

    def triage(self, plan: Triage) -> Job:
        """Carry out the suggestions, as one undo step."""
        tasks = []
        for suggestion, items in plan.batches.items():
            action = "supersede" if suggestion.decision == "merge" else suggestion.decision
            tasks += self._one_by_one(action, items, Options())
        reason = ", ".join(
            f"{len(items):,} {suggestion.reason}" for suggestion, items in plan.batches.items()
        )
        return self._job(Step(self.actor, "triage", reason), tasks)

    def _by_file(
        self, action: str, items: Sequence[Item], options: Options
    ) -> tuple[list[Item], list[_Task]]:
        """The items that are decided one at a time; and for the others, one task for each file."""
        alone, files = [], defaultdict[object, dict[str, Item]](dict)
        with self._lock:
            for row in items:
                if action == "reopen" or not (kind := self._kinds[row.kind]).shares_files:
                    alone.append(row)
                    continue
                for item in self._queues.pending.group_of(row) if action != "tidy" else [row]:
                    files[kind.file_of(item)][item.key] = item
        return alone, [self._task_for_file(action, list(found.values()), options) for found in files.values()]

    def _task_for_file(self, action: str, items: list[Item], options: Options) -> _Task:
        def perform(step: Step) -> Together:
            together = self._kinds[items[0].kind].decide_together(action, items, options)
            if (decision := together.decision) is None:
                return together
            apply = self._journal.apply if action == "defer" else self._settle
            decided = [item for item in items if item.key not in together.refused]
            return together._replace(decision=apply(_with_mutes(decision, decided, options), step))

        parts = {item.key: (item.id, item.title) for item in items}
        return _Task(items[0].id, items[0].title, list(parts), perform, parts)

    def dependents(self, action: str, rows: Sequence[Item]) -> list[Item]:
        """What would have to go with these rows, and is not among them."""
        with self._lock:
            items = [item for row in rows for item in self._queues.pending.group_of(row)]
            by_kind = (
                (name, [item for item in items if item.kind == name]) for name in {i.kind for i in items}
            )
            return [other for name, some in by_kind for other in self._kinds[name].dependents(action, some)]

    def _copies(self, row: Item) -> list[Item]:
        with self._lock:
            return [item for item in self._queues.pending.group_of(row) if item.key != row.key]

    def _supersede(self, best: Item, copy: Item, step: Step) -> Decision | None:
        """Only once the best one is accepted."""
        accepted = (current := self._queues.get(best.key)) and current.status == "accepted"
        return self._decide("supersede", Options(), copy, step) if accepted else None

    def apply(self, action: str, plans: Sequence[Plan], reason: str = "", actor: str = "") -> Job:
        """Decisions that no one row stands for, such as an import, as one undo step."""

        def perform(plan: Plan, step: Step) -> Decision:
            return self._settle(plan.decide(), step)

        tasks = [_Task(plan.id, plan.title, (), partial(perform, plan)) for plan in plans]
        return self._job(Step(actor or self.actor, action, reason), tasks)

    def form(self, item: Item) -> Form:
        with self._lock:
            self._require_open_to("edit", item)
            return self._kinds[item.kind].form(item)

    def edit(self, item: Item, values: Values) -> Outcome:
        def perform(step: Step) -> Decision:
            self._require_open_to("edit", item)
            kind = self._kinds[item.kind]
            # Editing an entry reviews it.
            return (self._settle if kind.shares_files else self._apply)(kind.edit(item, values), step)

        return self._job(Step(self.actor, "edit"), [self._task(item, [item], perform)]).run()

    def partners(self, items: Sequence[Item]) -> list[Item]:
        """What to merge: the items themselves, or a lone one with its nearest match."""
        with self._lock:
            if len(items) == 1:
                if items[0].status not in self._kinds[items[0].kind].mergeable_when:
                    self._require_open_to("merge", items[0])
                items = self._kinds[items[0].kind].partners(items[0])
            named = {item.key for item in items}
            copies = (copy for item in items for copy in self._copies(item))
            return [*items, *(copy for copy in copies if copy.key not in named)]

    def merge_form(self, items: Sequence[Item]) -> Form:
        with self._lock:
            return self._merger(items).merge_form(items)

    def merge(self, items: Sequence[Item], values: Values | None, options: Options) -> Outcome:
        """Accept the merged values; or without any, leave the plain union as a pending draft."""

        def perform(step: Step) -> Decision:
            return self._settle(self._merger(items).merge(items, values, options), step)

        return self._job(
            Step(self.actor, "merge", options.reason), [self._task(items[0], items, perform)]
        ).run()

    def undo(self, step: int | None = None) -> Job:
        """Take back a step of the log, whoever made it; by default, this operator's last."""
        with self._lock:
            self._journal.recover()
            history = self._journal.history
            entries = (
                history.last_done_by(self.actor, self._open)
                if step is None
                else self._entries(step, undone=False)
            )
            if not entries:
                raise Refused(f"There is nothing of {self.actor}'s to undo.")
            return self._reverting("undo", entries[::-1], pass_over=step is None)

    def redo(self, step: int | None = None) -> Job:
        with self._lock:
            self._journal.recover()
            history = self._journal.history
            entries = (
                history.last_undone_by(self.actor, self._open)
                if step is None
                else self._entries(step, undone=True)
            )
            if not entries:
                raise Refused("There is nothing to redo.")
            return self._reverting("redo", entries, pass_over=False)

    def _entries(self, number: int, undone: bool) -> list[LogEntry]:
        history = self._journal.history
        if (step := history.step(number)) is None:
            raise Refused(f"The log has no entry {number}.")
        if step.reverts:
            raise Refused(f"Entry {number} only reverses entry {step.reverts}; undo or redo that one.")
        if not (entries := [entry for entry in history.entries(number) if entry.undone == undone]):
            raise Refused(f"Entry {number} is {'not' if undone else 'already'} undone.")
        return entries

    def _reverting(self, action: str, entries: Sequence[LogEntry], pass_over: bool) -> Job:
        def perform(entry: LogEntry, step: Step) -> Decision:
            try:
                return self._journal.revert(entry, step)
            except NeedsConsent:
                raise
            except Refused as error:
                onward = ""
                if pass_over and isinstance(error, Stale):
                    self._journal.pass_over(entry)
                    onward = " The next undo goes on to the decision before it."
                what = f"{past_tense(entry.action, entry.subjects).lower()} {quoted(entry.title)}"
                raise Refused(f"Cannot {action} ({what}): {error}{onward}") from None

        parts = self._queues.parts_of
        tasks = [
            _Task(self._queues.id_of(e.subjects), e.title, (), partial(perform, e), parts(e)) for e in entries
        ]
        return self._job(Step(self.actor, action, reverts=entries[0].step), tasks)

    def _decide(self, action: str, options: Options, item: Item, step: Step) -> Decision:
        kind = self._kinds[item.kind]
        self._require_open_to(action, item)
        if action == "tidy":
            return self._journal.apply(kind.decide(action, item, options), step)
        if action in ("accept", "promote") and not options.force:
            self._require_unforgotten(action, item, options)
        if action != "defer":
            return self._settle(_with_mutes(kind.decide(action, item, options), [item], options), step)
        changes = (*kind.defer(item, options), *self._stores.review_state.defer(item.deferral, options.until))
        note = f"It returns on {local(options.until)}. {kind.expiry_warning(item, options.until)}".strip()
        return self._journal.apply(Decision(action, item.title, (item.key,), changes, note), step)

    def _settle(self, decision: Decision, step: Step) -> Decision:
        """What is decided is no longer deferred."""
        ended = (
            change
            for key in dict.fromkeys(decision.subjects)
            for change in self._stores.review_state.defer(key, None)
        )
        decision = replace(decision, changes=(*decision.changes, *ended))
        return self._apply(decision, step, partial(self._require_no_twin, decision))

    def _apply(self, decision: Decision, step: Step, verify: Verify = None) -> Decision:
        return self._journal.apply(self.copies.marked(decision), step, verify)

    def _require_unforgotten(self, action: str, item: Item, options: Options) -> None:
        if reasons := self._queues.forgotten.reasons(item):
            try:
                self._kinds[item.kind].decide(action, item, options)
            except NeedsForce as also:
                # One confirmation answers for all.
                raise NeedsForce(quoted(item.title), also.reasons | reasons, also.rivals) from None
            raise NeedsForce(quoted(item.title), reasons)

    def _require_no_twin(self, decision: Decision) -> None:
        """The plugin stores a record before it marks the draft, so it may be accepting this very one."""
        records = self._stores.records
        made = records.get(decision.made) if decision.made else None
        if made and (twin := records.identical_to(made)) and twin.id != made.id:
            raise Stale(f"{quoted(decision.title)} has just been stored, as {twin.id}.")

    def _reopen(self, item: Item, step: Step) -> Decision:
        if item.pane == MEMORY and item.status != "active":
            return self._decide("restore", Options(), item, step)
        if item.status == DEFERRED:
            return self._settle(Decision("reopen", item.title, (item.key, item.deferral), ()), step)
        if is_undecided(item):
            raise Refused(f"{quoted(item.title)} is waiting already.")
        # What one of our decisions did may reach other items, so all of it is reversed.
        history = self._journal.history
        last = next(iter(history.about(item.key)), None)
        if last and last.action in _FAR_REACHING:
            try:
                return self._journal.reverse_as(last, "reopen", step)
            except Stale:
                if item.pane == "conflicts" and item.kind.endswith("pair"):
                    raise
        return self._settle(self._kinds[item.kind].reopen(item), step)

    def _merger(self, items: Sequence[Item]) -> Kind:
        kinds = {self._kinds[item.kind].merged_by or item.kind for item in items}
        if len(kinds) > 1 or len({item.key for item in items}) < len(items):
            raise Refused("Only different items of one kind can be merged.")
        for item in items:
            if item.status not in self._kinds[item.kind].mergeable_when:
                self._require_open_to("merge", item)
        return self._kinds[kinds.pop()]

    def _require_open_to(self, action: str, item: Item) -> None:
        kind = self._kinds[item.kind]
        if action not in kind.after_decision:
            if item.pane == MEMORY:
                raise kind.cannot(action)
            self._require_undecided(item)

    @staticmethod
    def _require_undecided(item: Item) -> None:
        if not is_undecided(item):
            raise Refused(f"{quoted(item.title)} is {item.status} already.")

    def _task(
        self, item: Item, involved: Sequence[Item], perform: Callable[[Step], Decision | None]
    ) -> _Task:
        with self._lock:
            return _Task(self._queues.public_id(item), item.title, [other.key for other in involved], perform)

    def _job(self, step: Step, tasks: Sequence[_Task]) -> Job:
        outcome = Outcome(step.action)
        return Job(outcome, len(tasks), self._run(step, tasks, outcome))

    def _run(self, step: Step, tasks: Sequence[_Task], outcome: Outcome) -> Generator[Progress, None, None]:
        named = {key for task in tasks for key in task.keys}
        for done, task in enumerate(tasks):
            if done:
                yield Progress(step.action, done, len(tasks))
                time.sleep(_PAUSE if done % _BETWEEN_PAUSES == 0 else 0)
            told = len(outcome.done) + len(outcome.failed)
            try:
                with self._lock:
                    self._perform(task, step, outcome, named)
            except StoreError as error:
                # The rest would fail the same way, each after its own wait. This one has its result
                # already if it was only the cache that failed.
                finished = done + (len(outcome.done) + len(outcome.failed) > told)
                outcome.failed += (failed for left in tasks[finished:] for failed in left.failures(error))
                return

    def _perform(self, task: _Task, step: Step, outcome: Outcome, named: set[str]) -> None:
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
        self._absorb(decision, step)
        if step.action == "restore":
            self.copies.bring_back(decision, partial(self._restore_copy, step), named)
        copies = self.copies.follow(
            decision, lambda copy: self._absorb(self._settle(copy, step), step), named
        )
        if said := " ".join((*self._queues.entries.overflows(decision), copies)).strip():
            outcome.done[-1] = done[-1]._replace(note=f"{done[-1].note} {said}".strip())
            outcome.warnings.append(said)

    def _has_left(self, key: str) -> bool:
        row = self._queues.entries.table.get(name_in(key))
        return row is not None and row.status == FORGOTTEN

    def _restore_copy(self, step: Step, entry: LogEntry) -> Decision:
        return self._absorb(self._journal.reverse_as(entry, "restore", step), step)

    def _absorb(self, decision: Decision, step: Step) -> Decision:
        queues, forgotten = self._queues, self._queues.forgotten
        lifts = step.reverts or decision.action in ("restore", "reopen")
        queues.reflag(forgotten.reload() if lifts else forgotten.add(decision.subjects, step.id or 0))
        if lifts or step.action == "mute":
            queues.show_shapes(queues.shapes.reload_mutes())
        queues.absorb(decision)
        return decision
