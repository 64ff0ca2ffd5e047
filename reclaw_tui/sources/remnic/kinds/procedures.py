"""Remnic's procedures."""

import heapq
from collections.abc import Sequence
from dataclasses import asdict, replace

from reclaw_tui.capture.procedures.body import parse_procedure, write_procedure
from reclaw_tui.capture.procedures.clusters import MINED_TITLE
from reclaw_tui.capture.procedures.gaps import gaps
from reclaw_tui.capture.procedures.step_text import HINT, STEPS, TITLE, steps_as_text, steps_from_text
from reclaw_tui.capture.procedures.steps import is_observation, steps_taken
from reclaw_tui.capture.procedures.union import union_of_procedures
from reclaw_tui.model.detail import Block
from reclaw_tui.model.errors import UsageError
from reclaw_tui.model.forms import Field, Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.model.memories import Memory, Procedure
from reclaw_tui.review.judging.flagging import guarded
from reclaw_tui.review.kinds.base import Options, is_undecided
from reclaw_tui.sources.remnic.kinds.memories import MemoryKind
from reclaw_tui.sources.remnic.kinds.procedure_detail import procedure_detail
from reclaw_tui.sources.remnic.procedures.concerns import procedure_concerns
from reclaw_tui.sources.remnic.procedures.plugin_recall import excerpt
from reclaw_tui.text.words import overlap, stems

_MOST_COMPARED = 12


def _wording(body: str) -> tuple[frozenset[str], frozenset[str]]:
    """Of a procedure's title, and of the whole."""
    procedure = parse_procedure(body.removeprefix(MINED_TITLE))
    title, whole = (frozenset(stems(text)) - {"when", "you"} for text in (procedure.title, procedure.text))
    return title, whole


class ProcedureKind(MemoryKind):
    noun = "a procedure"
    mergeable_when = ("active",)
    verb = "promote"

    def facts(self, item: Item) -> dict[str, object]:
        memory = self.stored(item).value
        steps = parse_procedure(memory.body).steps
        runs = self.remnic.trajectories.behind(item.path, memory.trajectory_ids)
        twin = self._twin(item, memory)
        return {
            **super().facts(item),
            "steps": [asdict(step) for step in steps],
            "trajectories": [{**asdict(run), "steps_taken": steps_taken(steps, run)} for run in runs],
            "near_identical": self.queues.public_id(twin) if twin else None,
            "remnic_excerpt": excerpt(memory),
        }

    def detail(self, item: Item, options: Options) -> list[Block]:
        memory = self.stored(item).value
        runs = self.remnic.trajectories.behind(item.path, memory.trajectory_ids)
        heading, *rest = procedure_detail(item, memory, runs, self.queues.flagger, self._twin(item, memory))
        return [heading, *self.exposure(item, memory), *rest]

    def offers(self, item: Item) -> dict[str, str]:
        return {"demote": "demote"} if item.status == "active" else super().offers(item)

    def fields(self, body: str) -> tuple[Field, ...]:
        procedure = parse_procedure(body)
        title = procedure.title
        return (
            Field(TITLE, title, lines=int("\n" in title), hint="when the agent should use it"),
            Field(STEPS, steps_as_text(procedure.steps), lines=4, hint=HINT),
        )

    def edited(self, body: str, values: Values) -> str:
        procedure = parse_procedure(body)
        if not (title := values.get(TITLE, procedure.title).strip()):
            raise UsageError("The title is empty.")
        shown = steps_as_text(procedure.steps)
        steps = procedure.steps if values.get(STEPS, shown) == shown else steps_from_text(values[STEPS])
        return body if Procedure(title, steps) == procedure else write_procedure(Procedure(title, steps))

    def union(self, bodies: Sequence[str]) -> str:
        return write_procedure(union_of_procedures([parse_procedure(body) for body in bodies]))

    def merge_form(self, items: Sequence[Item]) -> Form:
        form = super().merge_form(items)
        union = parse_procedure(body := self.union([self.stored(item).value.body for item in items]))
        said = [
            f"Step {number} is {flag}: {reason}"
            for number, step in enumerate(union.steps, 1)
            for flag, reason in guarded(
                self.queues.flagger.dangers(f"{step.intent}\n{step.tool_call}")
            ).items()
        ]
        concerns = procedure_concerns(self.queues.flagger, body)
        said += (
            f"{one.flag}: {one.reason}" for one in concerns if not any(one.reason in text for text in said)
        )
        for item in items:
            runs = self.remnic.trajectories.behind(item.path, self.stored(item).value.trajectory_ids)
            said += (gap[0].upper() + gap[1:] for gap in gaps(union.steps, runs))
            said += (
                f"Step {number} is what a run showed, not something to do"
                for number, step in enumerate(union.steps, 1)
                if is_observation(step, runs)
            )
        return replace(form, warnings=tuple(dict.fromkeys(said)))

    def _live(self) -> list[Item]:
        active = (other for other in self.queues.decided("procedures") if other.status == "active")
        return [*self.queues.pending.waiting("procedures"), *active]

    def _twin(self, item: Item, memory: Memory) -> Item | None:
        """A pending or active procedure that is nearly the same as a waiting one."""
        if not is_undecided(item):
            return None
        title, whole = _wording(memory.body)
        clues = sorted(whole, key=lambda word: (word not in title, -len(word), word))[:6]
        likely = heapq.nlargest(_MOST_COMPARED, self._live(), key=lambda o: sum(c in o.text for c in clues))
        others = {
            other.path: other
            for other in self.peers(item, likely)
            if other.id not in item.members and item.id not in other.members
        }
        alike = []
        for stored in self.remnic.memories.readable(others):
            their_title, theirs = _wording(stored.value.body)
            if (shared := overlap(whole, theirs)) >= (0.3 if overlap(title, their_title) >= 0.75 else 0.7):
                alike.append((shared, others[stored.path]))
        return max(alike)[1] if alike else None

    def partners(self, item: Item) -> list[Item]:
        twin = self._twin(item, self.stored(item).value)
        return [item, twin] if twin else self.nearest(item, self.peers(item, self._live()))
