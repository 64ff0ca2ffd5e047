"""What a merge of procedures starts from."""

from collections.abc import Sequence
from functools import reduce

from reclaw_tui.model.memories import Procedure, Step
from reclaw_tui.text.union import union_in_order, union_of_texts
from reclaw_tui.text.words import stems


def union_of_procedures(procedures: Sequence[Procedure]) -> Procedure:
    """Step by step: a step that another says more fully is said once, in the fuller words."""
    none: list[Step] = []
    steps = reduce(lambda woven, other: union_in_order(woven, other.steps, _one_step), procedures, none)
    # What stands between a title and its steps is mostly a warning, and must not be lost with the title.
    said = [one.title.partition("\n")[2].strip() if one.steps else one.title for one in procedures[1:]]
    return Procedure(union_of_texts([procedures[0].title, *filter(None, said)]), tuple(steps))


def _one_step(first: Step, second: Step) -> Step | None:
    shorter, fuller = sorted((first, second), key=lambda step: len(stems(step.intent)))
    few, many = set(stems(shorter.intent)), set(stems(fuller.intent))
    added = many - few
    if not few <= many or (added and len(few) < 2) or added & {"not", "never", "don't", "no"}:
        return None
    for name in ("tool_call", "expected"):
        if len(set(filter(None, (getattr(first, name), getattr(second, name))))) > 1:
            return None
    tool = fuller if fuller.tool_call else shorter
    expected = fuller.expected or shorter.expected
    return Step(fuller.intent, tool.tool_kind, tool.tool_call, expected, first.optional and second.optional)
