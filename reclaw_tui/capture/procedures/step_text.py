"""The steps of a procedure as text that is easy to edit: move a line to move a step."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reclaw_tui.model.errors import UsageError
from reclaw_tui.model.memories import Step

# The labels of a procedure's form.
TITLE, STEPS = "Title", "Steps"
HINT = "one a line; under a step: $ command, = expected result, ? if optional"
_NUMBER = re.compile(r"(?:\d+[.)]|[-*])(?:\s+|$)")
_TOOL = re.compile(r"\$(?:\[([^\]`]+)\])?\s+(.+)")


def steps_as_text(steps: Sequence[Step]) -> str:
    lines = []
    for number, step in enumerate(steps, 1):
        kind = "" if step.tool_kind == "shell" else f"[{step.tool_kind}]"
        lines += [
            f"{number}. {step.intent}",
            step.tool_call and f"   ${kind} {step.tool_call}",
            step.expected and f"   = {step.expected}",
            "   ? optional" if step.optional else "",
        ]
    return "\n".join(filter(None, lines))


def steps_from_text(text: str) -> tuple[Step, ...]:
    steps: list[Step] = []
    for line in filter(None, map(str.strip, text.split("\n"))):
        tool = _TOOL.fullmatch(line)
        if not (tool or line.startswith("= ") or line.rstrip("optinal ") == "?"):
            steps.append(Step(line[number.end() :] if (number := _NUMBER.match(line)) else line))
        elif not steps:
            raise UsageError(f"{line!r} must stand under a step.")
        elif tool:
            if steps[-1].tool_call:
                raise UsageError(f"Step {len(steps)} has two commands; give the second a step of its own.")
            steps[-1] = replace(steps[-1], tool_kind=tool[1] or "shell", tool_call=tool[2])
        elif line.startswith("="):
            steps[-1] = replace(steps[-1], expected=f"{steps[-1].expected} {line[2:]}".strip())
        else:
            steps[-1] = replace(steps[-1], optional=True)
    return tuple(steps)
