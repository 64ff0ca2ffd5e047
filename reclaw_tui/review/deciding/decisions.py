"""Turning an action into its decisions. The console's keys and the commands both end here."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from threading import RLock

from reclaw_tui.journal.recording import Step
from reclaw_tui.journal.writer import Journal, Planned
from reclaw_tui.model.changes import Decision
from reclaw_tui.model.clock import local
from reclaw_tui.model.errors import NeedsForce, Refused, Stale
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.items import DEFERRED, MEMORY, Item
from reclaw_tui.review.copies.following import Copies
from reclaw_tui.review.deciding.outcome import Job, Outcome
from reclaw_tui.review.deciding.reverting import Reverting
from reclaw_tui.review.deciding.running import Runner, Task
from reclaw_tui.review.deciding.triage import Triage
from reclaw_tui.review.entries.conflicts import PAIR_KIND
from reclaw_tui.review.judging.shapes import are_copies, mute_mark
from reclaw_tui.review.kinds.base import Kind, Options, Ties, Together, is_undecided
from reclaw_tui.review.queues import Queues
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.phrases import quoted

# Decisions that end an item's wait and also change something else: records, sources, a merge draft.
_FAR_REACHING = ("accept", "promote", "merge", "keep-newer", "keep-older", "keep-side", "keep-both")


@dataclass(frozen=True)
class Plan:
    id: str
    title: str
    # Called when its turn comes, so that it sees what the earlier ones did. It may raise Refused.
    decide: Callable[[], Decision]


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
        self._runner = Runner(stores, queues, journal, self.copies, lock)
        self._reverting = Reverting(queues, journal)

    def decide(self, action: str, items: Sequence[Item], options: Options) -> Job:
        """Apply one action to each item, all as one undo step. A folded row stands for its whole group."""
        if action == "accept" and len(verbs := {self._kinds[item.kind].verb for item in items}) == 1:
            action = verbs.pop()
        items, tasks = self._by_file(action, items, options)
        for item in sorted(items, key=lambda item: item.created * self._kinds[item.kind].oldest_first):
            for one in (item, *(self._copies(item) if action != "tidy" else ())):
                if action == "reopen":
                    tasks.append(self._task(one, [one], partial(self._reopen, one)))
                elif action == "accept" and one is not item and are_copies(item):
                    tasks.append(self._task(one, [one], partial(self._supersede, item, one)))
                else:
                    tasks.append(self._deciding(action, options, one))
        return self._runner.job(Step(self.actor, action, options.reason), tasks)

    def _one_by_one(self, action: str, items: Sequence[Item], options: Options) -> list[Task]:
        alone, tasks = self._by_file(action, items, options)
        return tasks + [self._deciding(action, options, item) for item in alone]

    def _removing(self, items: Sequence[Item], options: Options) -> list[Task]:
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
        return self._runner.job(
            Step(self.actor, "mute", reason), self._removing(items, Options(reason, mutes=True))
        )

    def keep_one(self, kept: Item, repeats: Sequence[Item]) -> Job:
        """Accept one wording if it waits, and only then retire the others, as one undo step."""

        def once_kept(task: Task, step: Step) -> Decision | Together | None:
            return None if self._queues.pending.get(kept.key) else task.perform(step)

        tasks = self._one_by_one("accept", [kept], Options()) if is_undecided(kept) else []
        tasks += (
            Task(task.id, task.title, task.keys, partial(once_kept, task), task.parts)
            for task in self._removing(repeats, Options())
        )
        return self._runner.job(Step(self.actor, "keep-one", f"repeats of {quoted(kept.title)}"), tasks)

    def triage(self, plan: Triage) -> Job:
        """Carry out the suggestions, as one undo step."""
        tasks = []
        for suggestion, items in plan.batches.items():
            action = "supersede" if suggestion.decision == "merge" else suggestion.decision
            tasks += self._one_by_one(action, items, Options())
        reason = ", ".join(
            f"{len(items):,} {suggestion.reason}" for suggestion, items in plan.batches.items()
        )
        return self._runner.job(Step(self.actor, "triage", reason), tasks)

    def _by_file(self, action: str, items: Sequence[Item], options: Options) -> tuple[list[Item], list[Task]]:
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

    def _task_for_file(self, action: str, items: list[Item], options: Options) -> Task:
        def perform(step: Step) -> Together:
            # Reading them takes long, and need not keep other operators waiting.
            self._queues.entries.reread(item.key for item in items)
            with self._journal.planning():
                together = self._kinds[items[0].kind].decide_together(action, items, options)
                if (decision := together.decision) is None:
                    return together
                apply = self._journal.apply if action == "defer" else self._runner.settle
                decided = [item for item in items if item.key not in together.refused]
                return together._replace(decision=apply(_with_mutes(decision, decided, options), step))

        parts = {item.key: (item.id, item.title) for item in items}
        return Task(items[0].id, items[0].title, list(parts), perform, parts)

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
            with self._journal.planning():
                return self._runner.settle(plan.decide(), step)

        tasks = [Task(plan.id, plan.title, (), partial(perform, plan)) for plan in plans]
        return self._runner.job(Step(actor or self.actor, action, reason), tasks)

    def form(self, item: Item) -> Form:
        with self._lock:
            self._require_open_to("edit", item)
            return self._kinds[item.kind].form(item)

    def edit(self, item: Item, values: Values) -> Outcome:
        def perform(step: Step) -> Decision:
            self._require_open_to("edit", item)
            kind = self._kinds[item.kind]
            # Editing an entry reviews it.
            if kind.shares_files:
                with self._journal.planning():
                    return self._runner.settle(kind.edit(item, values), step)
            return self._journal.apply(self.copies.marked(kind.edit(item, values)), step)

        return self._runner.job(Step(self.actor, "edit"), [self._task(item, [item], perform)]).run()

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
            with self._journal.planning():
                return self._runner.settle(self._merger(items).merge(items, values, options), step)

        return self._runner.job(
            Step(self.actor, "merge", options.reason), [self._task(items[0], items, perform)]
        ).run()

    def undo(self, step: int | None = None) -> Job:
        """Take back a step of the log, whoever made it; by default, this operator's last."""
        with self._lock:
            return self._runner.job(*self._reverting.undo(self.actor, step))

    def redo(self, step: int | None = None) -> Job:
        with self._lock:
            return self._runner.job(*self._reverting.redo(self.actor, step))

    def _deciding(self, action: str, options: Options, item: Item) -> Task:
        def request() -> tuple[Planned, Ties] | None:
            with suppress(Refused):
                if (ties := self._kinds[item.kind].ties(action, item, options)) is not None:
                    return self._plan(action, options, item), ties
            return None

        perform = partial(self._decide, action, options, item)
        return Task(self._id_of(item), item.title, [item.key], perform, request=request)

    def _decide(self, action: str, options: Options, item: Item, step: Step) -> Decision:
        with self._journal.planning() if item.kind == PAIR_KIND else nullcontext():
            return self._runner.write(self._plan(action, options, item), step)

    def _plan(self, action: str, options: Options, item: Item) -> Planned:
        kind = self._kinds[item.kind]
        self._require_open_to(action, item)
        if action == "tidy":
            return Planned(kind.decide(action, item, options))
        if action in ("accept", "promote") and not options.force:
            self._require_unforgotten(action, item, options)
        if action != "defer":
            return self._runner.settling(_with_mutes(kind.decide(action, item, options), [item], options))
        changes = (*kind.defer(item, options), *self._stores.review_state.defer(item.deferral, options.until))
        note = f"It returns on {local(options.until)}. {kind.expiry_warning(item, options.until)}".strip()
        return Planned(Decision(action, item.title, (item.key,), changes, note))

    def _require_unforgotten(self, action: str, item: Item, options: Options) -> None:
        if reasons := self._queues.forgotten.reasons(item):
            try:
                self._kinds[item.kind].decide(action, item, options)
            except NeedsForce as also:
                # One confirmation answers for all.
                raise NeedsForce(quoted(item.title), also.reasons | reasons, also.rivals) from None
            raise NeedsForce(quoted(item.title), reasons)

    def _reopen(self, item: Item, step: Step) -> Decision:
        if item.pane == MEMORY and item.status != "active":
            return self._decide("restore", Options(), item, step)
        if item.status == DEFERRED:
            return self._runner.settle(Decision("reopen", item.title, (item.key, item.deferral), ()), step)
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
        return self._runner.settle(self._kinds[item.kind].reopen(item), step)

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

    def _task(self, item: Item, involved: Sequence[Item], perform: Callable[[Step], Decision | None]) -> Task:
        return Task(self._id_of(item), item.title, [other.key for other in involved], perform)

    def _id_of(self, item: Item) -> str:
        with self._lock:
            return self._queues.public_id(item)
