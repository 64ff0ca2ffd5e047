"""A correction reaches the fields and records that held a copy of what was corrected."""

import re
from dataclasses import replace

from reclaw_tui.model.records import Record, Summary
from reclaw_tui.text.copies import copies_in, copy_as_edited, rewordings, with_copies_replaced
from reclaw_tui.text.safe import shorten

_LONGEST_SUMMARY = 180
_LONGEST_HEADING = 3


def _is_heading(new: str, old: str) -> bool:
    """A few words in place of a sentence give it a title. Following them would lose the statement."""
    words = len(new.split())
    return words <= _LONGEST_HEADING and words * 2 <= len(old.split()) and not re.search(r"\d", new)


def followed(before: Record, after: Record) -> Record:
    summary, details = after.summary, after.details
    if summary != before.summary and not _is_heading(summary, before.summary):
        details = with_copies_replaced(details, before.summary, summary)
    elif summary == before.summary and details != before.details:
        summary = shorten(copy_as_edited(before.details, details, summary), _LONGEST_SUMMARY) or summary
    for old, new in rewordings(before.commands, after.commands):
        # A command is exact, so a copy is one only where it stands alone or in backticks.
        copy = re.compile(rf"(^[ \t]*(?:\$ )?|`|: ){re.escape(old)}(?=`|[ \t]*$)", re.MULTILINE)
        details = copy.sub(r"\g<1>" + new.replace("\\", r"\\"), details)
    return replace(after, summary=summary, details=details)


def what_followed(before: Record, typed: Record, after: Record) -> str:
    """What to tell the operator."""
    if after.details != typed.details:
        return "Details held a copy, which was changed too."
    if after.summary != typed.summary:
        return "Summary was a copy, and was changed too."
    if after.summary != before.summary and _is_heading(after.summary, before.summary):
        return "Details still holds the old summary." if copies_in(after.details, before.summary) else ""
    return ""


def _corrections(before: Summary, after: Summary) -> list[tuple[str, str]]:
    single = ((before.goal, after.goal), (before.outcome, after.outcome))
    return [
        *((old, new) for old, new in single if old != new and new),
        *rewordings(before.decisions, after.decisions),
        *rewordings(before.blockers, after.blockers),
    ]


def _corrected(text: str, corrections: list[tuple[str, str]]) -> str:
    for old, new in corrections:
        if not _is_heading(new, old):
            text = with_copies_replaced(text, old, new)
    return text


def followed_summary(before: Summary, after: Summary) -> Summary:
    """One sentence is often both the outcome and a decision."""
    corrections = _corrections(before, after)
    return replace(
        after,
        outcome=_corrected(after.outcome, corrections) if after.outcome == before.outcome else after.outcome,
        decisions=tuple(_corrected(d, corrections) if d in before.decisions else d for d in after.decisions),
        blockers=tuple(_corrected(b, corrections) if b in before.blockers else b for b in after.blockers),
    )


def linked_following(record: Record, before: Summary, after: Summary) -> Record:
    """A linked record is titled after the goal, and repeats the outcome, a decision or a blocker."""
    titled = before.goal and record.summary.startswith(before.goal)
    commands = dict(rewordings(before.commands, after.commands))
    return replace(
        record,
        summary=after.goal + record.summary.removeprefix(before.goal) if titled else record.summary,
        details=_corrected(record.details, _corrections(before, after)),
        commands=tuple(commands.get(command, command) for command in record.commands),
    )
