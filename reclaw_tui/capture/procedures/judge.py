"""Whether a text is enough of a procedure to follow: two steps, and words that say when."""

import re

from reclaw_tui.capture.procedures.body import parse_procedure

_TRIGGER = re.compile(
    r"when you|whenever|before you|before running|always\s|to deploy|to ship|(?:run|follow) these steps"
    r"|how (?:i|we)\s|recipe for|workflow|each time you"
)
_THEN = re.compile(r"\bthen\b")


def judge(text: str) -> str:
    """The reason that a text fails, or nothing."""
    procedure = parse_procedure(text)
    intents = [step.intent for step in procedure.steps if step.intent]
    if len(intents) < 2:
        return (
            f"A procedure needs at least two steps, and this has {'one' if intents else 'none'}: "
            'number them, or head each with "## Step N"'
        )
    if not _has_trigger(" ".join((procedure.title, *intents)).lower()):
        return 'A procedure needs a trigger phrase that says when to use it, such as "When you deploy"'
    return ""


def _has_trigger(text: str) -> bool:
    in_order = (_THEN.search(line.partition("first")[2]) for line in text.split("\n"))
    return bool(_TRIGGER.search(text)) or any(in_order)
