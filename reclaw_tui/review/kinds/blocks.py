"""Pieces of detail that several kinds share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from reclaw_tui.model.clock import local, now, parse_time
from reclaw_tui.model.detail import Alert, Block, Line, section
from reclaw_tui.model.flags import GUARDED, UNCHECKED
from reclaw_tui.model.items import Item
from reclaw_tui.model.records import Record, Summary
from reclaw_tui.review.finding.listing import Listing
from reclaw_tui.review.judging.flagging import Concern
from reclaw_tui.text.diff import Span, differing_spans, spans_by_line
from reclaw_tui.text.echoes import without_repeated_note
from reclaw_tui.text.phrases import relative
from reclaw_tui.text.safe import collapse


def ago(stamp: str) -> str:
    moment = parse_time(stamp)
    return "at an unknown time" if moment is None else relative(now() - moment)


def said(moment: float) -> str:
    return f"said {local(moment)}" if moment else "said at an unknown time"


def muted(text: str, lead: str = "", indent: int = 0) -> Line:
    return Line(text, lead, "muted", indent=indent)


def bullets(texts: Iterable[str]) -> list[Line]:
    return [Line(text, "-") for text in texts]


def _by_line(text: str, sign: str, tone: str, spans: Sequence[Span]) -> Iterator[Line]:
    """Each has its sign, so that nothing rests on colour."""
    lines = text.split("\n")
    return (
        Line(line or " ", sign, tone, tuple(own))
        for line, own in zip(lines, spans_by_line(lines, spans), strict=True)
    )


def difference(old: str, new: str) -> list[Line]:
    """By line, and within the lines that differ, by word."""
    before, after, shown = old.splitlines(), new.splitlines(), list[Line]()
    for kind, *bounds in SequenceMatcher(None, before, after).get_opcodes():
        gone, come = "\n".join(before[bounds[0] : bounds[1]]), "\n".join(after[bounds[2] : bounds[3]])
        if kind == "equal":
            shown += _by_line(gone, " ", "", ())
            continue
        lost, gained = differing_spans(gone, come) if gone and come else ([], [])
        shown += _by_line(gone, "-", "removed", lost) if kind != "insert" else ()
        shown += _by_line(come, "+", "good", gained) if kind != "delete" else ()
    return shown


def command_lines(commands: Iterable[str], indent: int = 0) -> list[Line]:
    return [Line(command, "$", "command", indent=indent) for command in commands]


def readable(record: Record) -> str:
    return without_repeated_note(record.details)


def involved(commands: Sequence[str], files: Sequence[str], tools: Sequence[str]) -> list[Block]:
    named = (
        muted(", ".join(values), lead) for lead, values in (("files", files), ("tools", tools)) if values
    )
    return section("", *command_lines(commands), *named)


def record_facts(record: Record) -> tuple[str, ...]:
    source = f"from {record.source}" if record.source else ""
    return record.category, record.trust, f"confidence {record.confidence:.2g}", source


def record_body(record: Record) -> list[Block]:
    details = readable(record)
    shown = "" if details.strip() == record.summary.strip() else details
    # It adds little, but the agent is given it, so it must be there to be read.
    repeated = [muted(line) for line in record.details.split("\n") if line not in details]
    return [*section("", shown, *repeated), *involved(record.commands, record.files, record.tools)]


def summary_body(summary: Summary) -> list[Block]:
    return [
        *section("Outcome", collapse(summary.outcome)),
        *section("Decisions", *bullets(map(collapse, summary.decisions))),
        *section("Blockers", *bullets(map(collapse, summary.blockers))),
        *involved(summary.commands, summary.files, summary.tools),
    ]


def alerts(
    concerns: Iterable[Concern], text: str = "", when: Callable[[Record], float] | None = None
) -> list[Block]:
    """`text` is what a conflicting record is compared with, and `when` tells when that one was said."""
    blocks: list[Block] = []
    for concern in concerns:
        lines = [Line(concern.quote, marks=concern.marks)] if concern.quote else []
        if other := concern.record:
            theirs = readable(other) or other.summary
            lines = [
                Line(theirs, marks=tuple(differing_spans(text, theirs)[1])),
                muted(f"{other.id}, {said(when(other))}" if when else other.id),
            ]
        tone = "danger" if concern.flag in GUARDED else "warning"
        blocks.append(Alert(f"{concern.flag}: {concern.reason}", tuple(lines), tone))
    return blocks


def relations(item: Item, among: Listing) -> list[Block]:
    """For an item of a listing: the one that it repeats, and the one that it contradicts."""
    shown: list[Block] = []
    if "duplicate" in item.flags and (first := among.originals.get(item.id)):
        shown.append(Alert("duplicate: Repeats an earlier memory", (muted(first.id),)))
    if "conflict" in item.flags and (rival := among.rivals.get(item.id)):
        lines = (
            Line(rival.text),
            muted(f"{rival.id}, {local(rival.created) if rival.created else 'no time'}"),
        )
        shown.append(Alert("conflict: Contradicts another memory", lines, "danger"))
    if UNCHECKED in item.flags and (failure := among.failures.get(item.id)):
        shown.append(Alert(f"{UNCHECKED}: {failure}", tone="danger"))
    return shown
