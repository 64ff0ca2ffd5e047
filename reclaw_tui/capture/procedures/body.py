"""The body of a procedure: a title, then `## Step N` sections or a numbered list."""

import re

from reclaw_tui.model.memories import Procedure, Step

_HEADING = re.compile(r"^##[ \t]+step[ \t]+\d+(?:[ \t]*$|[ \t]*[:.—-])", re.IGNORECASE | re.MULTILINE)
_NUMBERED = re.compile(r"^ {0,3}(?:step )?\d{1,3}[.):][ \t]+", re.IGNORECASE | re.MULTILINE)
_INLINE = re.compile(r"(?<!\S)\(?(\d{1,2})[.)] +")
_TOOL = re.compile(r"-\s*Tool:\s*`([^`]+)`\s*[—-]\s*+(.*)", re.IGNORECASE)
_EXPECTED = re.compile(r"-\s*Expected:\s*+(.*)", re.IGNORECASE)
_OPTIONAL = re.compile(r"-\s*Optional:\s*true", re.IGNORECASE)


def parse_procedure(body: str) -> Procedure:
    title, *sections = _sections(body.replace("\r\n", "\n"))
    return Procedure(title.strip(), tuple(map(_step, sections)))


def _sections(body: str) -> list[str]:
    if len(parts := _HEADING.split(body)) > 1:
        return parts
    listed = _NUMBERED.split(body)
    return listed if len(listed) > 2 else max(listed, _inline_sections(body), key=len)


def _inline_sections(body: str) -> list[str]:
    """`1. Build 2. Ship` within a line. Only a count from one is a list: "port 22. Then" is not."""
    parts: list[str] = []
    start = 0
    for number in _INLINE.finditer(body):
        if int(number[1]) == len(parts) + 1:
            parts.append(body[start : number.start()])
            start = number.end()
    return [*parts, body[start:]] if len(parts) > 1 else [body]


def _step(section: str) -> Step:
    intent: list[str] = []
    kind = call = expected = ""
    optional = False
    for line in filter(None, map(str.strip, section.split("\n"))):
        if not call and (tool := _TOOL.fullmatch(line)):
            kind, call = tool[1] if tool[2] else "", tool[2]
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
