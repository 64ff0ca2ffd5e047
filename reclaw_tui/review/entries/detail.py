"""An entry as the operator sees it: a diff, in its surrounding lines."""

from collections.abc import Iterable, Iterator, Sequence

from reclaw_tui.model.clock import now
from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.model.entries import Lines, PromptUse
from reclaw_tui.model.statements import APART
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.known import subject_of
from reclaw_tui.review.entries.rows import ACCEPTED, EntryRow
from reclaw_tui.review.entries.tracking import ADDED, EDITED, Tracked
from reclaw_tui.review.evidence import owner_of
from reclaw_tui.review.kinds.blocks import difference
from reclaw_tui.text.diff import differing_spans
from reclaw_tui.text.phrases import relative

_AROUND = 2
_LONGEST_CONTEXT = 300
_MOST_FOLDED = 200


def heading_of(row: EntryRow, use: PromptUse | None) -> Heading:
    moment = row.changed_at if row.change else row.created
    state = row.change or ("written" if row.status == ACCEPTED else row.status)
    place = APART.join(filter(None, (f"{row.path}:{row.line}", row.heading)))
    facts = (owner_of(row.item()), f"{state} {relative(now() - moment)}")
    return Heading(place, facts, use)


def _context(lines: Iterable[str]) -> list[Line]:
    return [Line(line[:_LONGEST_CONTEXT], " ", "muted", one_line=True) for line in lines]


def _shown(store: DocumentStore, lines: Lines) -> str:
    if fields := store.fields(lines):
        lines = (store.words(lines), "", *(f"{label}: {value}" for label, value in fields.items() if value))
    return "\n".join(lines).rstrip().expandtabs(4)


def diff_of(tracked: Tracked, row: EntryRow) -> list[Block]:
    one, lines = tracked.known[row.id], tracked.content.lines
    start, end = row.line - 1, row.end_line if one.present else row.line - 1
    parts = [part for part in (one, *tracked.parts_of(one.id)) if part.reviewed or not one.present]
    olds = [_shown(tracked.store, part.reviewed.lines if part.reviewed else part.lines) for part in parts]
    new = _shown(tracked.store, one.lines)
    if not one.present:
        own = [Line(olds[0], "-", "removed")]
    elif row.change == EDITED and len(olds) == 1 and olds != [new]:
        own = difference(olds[0], new)
    elif row.change == EDITED and olds != [new]:
        gained = differing_spans("\n".join(olds), new)[1]
        own = [Line(old, "-", "removed", tuple(differing_spans(old, new)[0])) for old in olds]
        own.append(Line(new, "+", "good", tuple(gained)))
    else:
        own = [Line(new, "+", "good") if row.change == ADDED else Line(new, ">")]
    above = [line for line in lines[max(start - _AROUND * 3, 0) : start] if line.strip(" §")][-_AROUND:]
    below = [line for line in lines[end : end + _AROUND * 3] if line.strip(" §")][:_AROUND]
    # A file that is one entry has nothing around it.
    above, below = ([], []) if tracked.document.is_one_entry else (above, below)
    shown = section("", *_context(above), *own, *_context(below))
    if one.reviewed and one.present and tracked.has_moved(one):
        former = APART.join(above.text for above in subject_of(one.reviewed.parent, tracked.known))
        shown.append(Alert(f"Moved here from {former or 'the top of the file'}"))
    if row.subject.rpartition(APART)[2] != row.heading.partition("\n")[0]:
        shown += section("Under", Line(row.subject, tone="muted"))
    return shown


def fold_of(rows: Sequence[EntryRow]) -> list[Block]:
    """Every line that a key on the fold decides."""

    def lines() -> Iterator[Line]:
        place = None
        for row in rows[:_MOST_FOLDED]:
            if place != (place := (row.path, row.subject)) and row is not rows[0]:
                yield Line(row.subject.rpartition(APART)[2] or row.path, " ", "muted")
            flags = f"  [{row.flags.replace(' ', ', ')}]" if row.flags else ""
            yield Line(row.text + flags + "  [not loaded]" * bool(row.cut), "+", "good")

    more = len(rows) - _MOST_FOLDED
    return section("", *lines(), Line(f"and {more:,} more", tone="muted") if more > 0 else "")


def prompt_alerts(row: EntryRow, use: PromptUse | None) -> list[Block]:
    if use and use.left_out:
        return [Alert(f"{use.location.name} is left out of the agent's prompt: {use.left_out}.")]
    if use and row.cut:
        return [Alert(f"Not in the agent's prompt: {use.location.name} has {use.gauge}, so {use.effect}.")]
    return []
