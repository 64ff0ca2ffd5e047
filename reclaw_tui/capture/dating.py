"""Stamping each relative date with the day on which it was said."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, tzinfo

from reclaw_tui.capture import shell
from reclaw_tui.model import limits
from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.records import Draft, Record, Summary
from reclaw_tui.storage.discovery.openclaw_agents import find_agents
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.text.dates import relative_dates, stamp, stamps_in
from reclaw_tui.text.safe import collapse
from reclaw_tui.text.sentences import sentences

SAID, CAPTURED = "said", "captured"
# Inline code, and the value of an option, as in `--since "2 days ago"`.
_CODE = r"""`[^`]*`|(?<!\S)--?[a-zA-Z][\w-]*[ =](?:"[^"]*"|'[^']*'|\w+)"""


def zone_of(places: Places) -> tzinfo | None:
    """The zone in which the agents' user speaks. None is the host's."""
    return next((agent.zone for agent in find_agents(places)), None)


def stamp_at(verb: str, zone: tzinfo | None, *moments: float | None) -> str:
    """For the days between which it was said. Blank if no time is known."""
    days = sorted(datetime.fromtimestamp(moment, zone).date() for moment in moments if moment)
    return stamp(verb, days[0], days[-1]) if days else ""


def dated(text: str, mark: str, wanted: Callable[[str], bool] = bool) -> str:
    """`mark` follows the first relative date of each sentence that has no stamp. Code is left as it is."""
    if not mark:
        return text
    lines = text.split("\n")
    code = shell.code_lines(lines)
    return "\n".join(
        line if number in code else _dated_line(line, mark, wanted) for number, line in enumerate(lines)
    )


def _dated_line(line: str, mark: str, wanted: Callable[[str], bool]) -> str:
    if shell.is_command(re.sub(rf"\A{shell.BULLET}", "", line)):
        return line
    prose = re.sub(_CODE, lambda code: "_" * len(code[0]), line)
    parts, position = [], 0
    for start, end in sentences(prose):
        sentence = prose[start:end]
        ends = (stop for begin, stop in relative_dates(sentence) if wanted(sentence[begin:stop]))
        if (stop := next(ends, 0)) and not any(stamps_in(sentence)):
            parts += [line[position : start + stop], mark]
            position = start + stop
    return "".join((*parts, line[position:]))


def dated_draft(draft: Draft, mark: str, wanted: Callable[[str], bool] = bool) -> Draft:
    """Its excerpt stays as it was said."""

    def each(text: str) -> str:
        return dated(text, mark, wanted)

    def record(old: Record) -> Record:
        return replace(old, summary=each(old.summary), details=each(old.details))

    def summary(old: Summary) -> Summary:
        return replace(
            old,
            goal=each(old.goal),
            outcome=each(old.outcome),
            decisions=tuple(map(each, old.decisions)),
            blockers=tuple(map(each, old.blockers)),
            summary_text=each(old.summary_text),
        )

    content = record(draft.content) if isinstance(draft.content, Record) else summary(draft.content)
    return replace(draft, content=content, linked=tuple(map(record, draft.linked)))


def dated_late(draft: Draft, zone: tzinfo | None) -> Draft:
    """For a draft that was written with no stamps, such as the plugin's.

    In a record only the excerpt's phrases count: any other may have been typed in on a later day.
    """
    text = draft.text
    if draft.merged_from or len(text) > limits.LONGEST_EXAMINED or any(stamps_in(text)):
        return draft
    if isinstance(content := draft.content, Summary):
        return dated_draft(
            draft, stamp_at(SAID, zone, *map(parse_time, (content.started_at, content.ended_at)))
        )
    verb, at = (SAID, draft.origin.said_at) if draft.origin else (CAPTURED, draft.created_at)
    excerpt = collapse(draft.excerpt).casefold()
    return dated_draft(draft, stamp_at(verb, zone, parse_time(at)), lambda said: said.casefold() in excerpt)
