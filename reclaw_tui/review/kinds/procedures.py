"""Remnic's procedures."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from reclaw_tui.model.changes import Change, Decision
from reclaw_tui.model.clock import iso, now, parse_time
from reclaw_tui.model.detail import Block
from reclaw_tui.model.errors import Refused, UsageError
from reclaw_tui.model.forms import Field, Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.model.memories import Memory, Procedure
from reclaw_tui.review.kinds.base import Kind, Options, insist, is_undecided
from reclaw_tui.review.kinds.procedure_detail import procedure_detail
from reclaw_tui.review.kinds.step_text import HINT, steps_as_text, steps_from_text
from reclaw_tui.review.kinds.unions import union_of_procedures
from reclaw_tui.review.remnic_rows import procedure_title
from reclaw_tui.stores.folder import Stored
from reclaw_tui.stores.remnic.layout import namespace_of
from reclaw_tui.stores.remnic.memories import PENDING
from reclaw_tui.stores.remnic.procedure_body import parse_procedure, write_procedure
from reclaw_tui.text.phrases import quoted
from reclaw_tui.text.union import distinct


def _fields(procedure: Procedure) -> tuple[Field, ...]:
    return (
        Field(
            "Title", procedure.title, lines=int("\n" in procedure.title), hint="when the agent should use it"
        ),
        Field("Steps", steps_as_text(procedure.steps), lines=4, hint=HINT),
    )


def _edited(procedure: Procedure, values: Values) -> Procedure:
    title, steps = (values.get(field.label, field.value) for field in _fields(procedure))
    if not title.strip():
        raise UsageError("The title is empty.")
    untouched = steps == steps_as_text(procedure.steps)
    return Procedure(title.strip(), procedure.steps if untouched else steps_from_text(steps))


class ProcedureKind(Kind):
    noun = "a procedure"

    def stored(self, item: Item) -> Stored[Memory]:
        return self.load(self.stores.memories, item)

    def facts(self, item: Item) -> dict[str, object]:
        memory = self.stored(item).value
        return {
            "path": str(self.stores.memories.locate(item.path)),
            "content": asdict(memory),
            "steps": [asdict(step) for step in parse_procedure(memory.body).steps],
            "trajectories": [
                asdict(run) for run in self.stores.trajectories.behind(item.path, memory.trajectory_ids)
            ],
        }

    def detail(self, item: Item, options: Options) -> list[Block]:
        memory = self.stored(item).value
        runs = self.stores.trajectories.behind(item.path, memory.trajectory_ids)
        concerns = self.queues.flagger.of_text(memory.body) if is_undecided(item) else []
        return procedure_detail(item, memory, runs, concerns)

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        stored, folder = self.stored(item), self.stores.memories
        if action == "reject":
            return Decision(action, item.title, (item.key,), (folder.with_status(stored, "rejected"),))
        if action not in ("accept", "promote"):
            raise self.cannot(action)
        insist(item.title, self.queues.flagger.of_text(stored.value.body), options)
        sources = [source for name in stored.value.merged_from for source in self._named(name, item)]
        changes = (folder.promotion(stored), *self._supersession(sources, stored.value.id))
        return Decision("promote", item.title, (item.key, *(source.key for source in sources)), changes)

    def _named(self, name: str, merge: Item) -> list[Item]:
        """A merge's source, by id; or by path, where its id is blank or shared."""
        by_path = self.queues.shelf.get(self.stores.memories.key(name))
        found = [by_path] if by_path else self.queues.shelf.with_id(name)
        live = (item for item in found if item.kind == merge.kind and item.status in ("pending", "active"))
        return [
            item
            for item in live
            if item.key != merge.key and namespace_of(item.path) == namespace_of(merge.path)
        ]

    def _supersession(self, sources: Sequence[Item], by: str) -> list[Change]:
        return [self.stores.memories.supersession(self.stored(source), by) for source in sources]

    def expiry_warning(self, item: Item, until: float) -> str:
        expires = parse_time(self.stored(item).value.expires_at)
        return "Remnic will delete it before then, as it expires." if expires and expires < until else ""

    def reopen(self, item: Item) -> Decision:
        change = self.stores.memories.with_status(self.stored(item), PENDING)
        note = "The agent no longer follows it." if item.status == "active" else ""
        return Decision("reopen", item.title, (item.key,), (change,), note)

    def form(self, item: Item) -> Form:
        return Form("Edit the procedure", "save", _fields(parse_procedure(self.stored(item).value.body)))

    def edit(self, item: Item, values: Values) -> Decision:
        stored = self.stored(item)
        procedure = parse_procedure(stored.value.body)
        if (edited := _edited(procedure, values)) == procedure:
            raise Refused(f"{quoted(item.title)} is unchanged.")
        change = self.stores.memories.with_body(stored, write_procedure(edited))
        return Decision("edit", edited.title, (item.key,), (change,))

    def partners(self, item: Item) -> list[Item]:
        active = (other for other in self.queues.decided(item.pane) if other.status == "active")
        others = (*self.queues.board.waiting(item.pane), *active)
        near = [o for o in others if o.kind == item.kind and namespace_of(o.path) == namespace_of(item.path)]
        return self.nearest(item, near)

    def _union(self, items: Sequence[Item]) -> Procedure:
        if len({namespace_of(item.path) for item in items}) > 1:
            raise Refused("Procedures of different namespaces cannot be merged.")
        return union_of_procedures([parse_procedure(self.stored(item).value.body) for item in items])

    def merge_form(self, items: Sequence[Item]) -> Form:
        names = [quoted(item.title) + (" (active)" if item.status == "active" else "") for item in items]
        title = f"Merge {' with '.join(names)}" if len(items) == 2 else f"Merge {len(items)} procedures"
        return Form(title, "merge and promote", _fields(self._union(items)))

    def merge(self, items: Sequence[Item], values: Values | None, options: Options) -> Decision:
        folder, sources = self.stores.memories, [self.stored(item).value for item in items]
        runs = distinct(name for source in sources for name in source.trajectory_ids)
        merged = Memory(
            id=folder.new_id("procedure"),
            category="procedure",
            body=write_procedure(_edited(self._union(items), values or {})),
            status=PENDING if values is None else "active",
            source="reclaw-merge",
            confidence=max(source.confidence for source in sources),
            created_at=iso(now()),
            tags=distinct(tag for source in sources for tag in source.tags),
            attributes={"trajectory_ids": ",".join(runs)} if runs else {},
            merged_from=tuple(self.queues.public_id(item) for item in items),
        )
        file = folder.creation(merged, beside=items[0].path)
        decision = Decision(
            "merge", procedure_title(merged), (folder.key(file.path),), (file,), made=merged.id
        )
        if values is None:
            return replace(
                decision, note=f"The merge is pending as {merged.id}; promoting it retires its sources."
            )
        insist(decision.title, self.queues.flagger.of_text(merged.body), options)
        subjects = (*decision.subjects, *(item.key for item in items))
        return replace(decision, subjects=subjects, changes=(file, *self._supersession(items, merged.id)))
