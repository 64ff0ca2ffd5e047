"""The body of a procedure: a title, then `## Step N` sections."""

import re

from reclaw_tui.model.memories import Procedure, Step

_HEADING = re.compile(r"^##[ \t]+step[ \t]+\d+[ \t]*$", re.IGNORECASE | re.MULTILINE)
_TOOL = re.compile(r"-\s*Tool:\s*`([^`]+)`\s*[—-]\s*(.*)", re.IGNORECASE)
_EXPECTED = re.compile(r"-\s*Expected:\s*(.*)", re.IGNORECASE)
_OPTIONAL = re.compile(r"-\s*Optional:\s*true", re.IGNORECASE)


def parse_procedure(body: str) -> Procedure:
    title, *sections = _HEADING.split(body)
    return Procedure(title.strip(), tuple(map(_step, sections)))


def _step(section: str) -> Step:
    intent: list[str] = []
    kind = call = expected = ""
    optional = False
    for line in filter(None, map(str.strip, section.split("\n"))):
        if not call and (tool := _TOOL.fullmatch(line)):
            kind, call = tool[1], tool[2]
        elif not expected and (outcome := _EXPECTED.fullmatch(line)):
            expected = outcome[1]
        elif _OPTIONAL.fullmatch(line):
            optional = True
        else:
            intent.append(line)
    return Step(" ".join(intent), kind, call, expected, optional)


def write_procedure(procedure: Procedure) -> str:
    paragraphs = [procedure.title]
    for number, step in enumerate(procedure.steps, 1):
        paragraphs += [
            f"## Step {number}",
            step.intent,
            step.tool_call and f"- Tool: `{step.tool_kind or 'shell'}` — {step.tool_call}",
            step.expected and f"- Expected: {step.expected}",
            "- Optional: true" if step.optional else "",
        ]
    return "\n\n".join(filter(None, paragraphs))
