"""What the detail says of an entry that is outdated, or came from outside."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from reclaw_tui.model.clock import local
from reclaw_tui.model.detail import Alert, Block, Line
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.flags import EXTERNAL, OUTDATED
from reclaw_tui.model.items import Item
from reclaw_tui.review.source import Context
from reclaw_tui.review.truth.truth import Gone
from reclaw_tui.text.safe import shorten

_IN_SIGHT, _WORDS_AROUND = 2, 8


def session_term(session: str) -> str:
    """The filter for it. The start of a UUID is enough."""
    return f"session:{session[:8] if len(session) == 36 else session}"


def outside_reason(tool: str) -> str:
    return f"Its words came from {shorten(tool, 100) or 'a mail or a webhook'}, and no person said them"


def outside_alert(tool: str, passage: str, session: str) -> Alert:
    select = Line(f"The filter {session_term(session)} selects all that this session wrote.", tone="muted")
    return Alert(
        f"{EXTERNAL}: {outside_reason(tool)}", (Line(f"“{passage}”"), *[select] * bool(session)), "danger"
    )


def _gone_alert(gone: Sequence[Gone], first_line: int, lines: Sequence[str]) -> Alert:
    def said(one: Gone) -> Iterator[Line]:
        fate = f"is now {one.now}. It was renamed" if one.now else "was removed"
        text = (
            f"{one.name} (line {first_line + one.line}) {fate} by {one.commit[:7]} on {local(one.at)[:10]}."
        )
        yield Line(text, marks=((0, len(one.name)),))
        # Further down, the line itself would be out of sight.
        if _IN_SIGHT <= one.line < len(lines) and (quote := _around(lines[one.line], one.name)):
            yield Line(f"“{quote}”", tone="muted")

    shown = tuple(line for one in gone for line in said(one))
    return Alert(f"{OUTDATED}: It names what has left the code", shown)


def _around(line: str, name: str) -> str:
    words = line.split()
    if (at := next((n for n, word in enumerate(words) if name in word), None)) is None:
        return ""
    start, end = max(at - _WORDS_AROUND, 0), at + _WORDS_AROUND + 1
    return "…" * bool(start) + " ".join(words[start:end]) + "…" * (end < len(words))


def _lines_of(context: Context, name: str) -> Sequence[str]:
    index = context.queues.entries
    with suppress(Refused, Unreadable, KeyError):
        if row := index.table.get(name):
            current = index.tracked(row.folder, row.path).current
            return current.entries[current.places[name]].lines
    return ()


def truth_blocks(context: Context, item: Item) -> list[Block]:
    shown: list[Block] = []
    if EXTERNAL in item.flags and (source := context.truth.outside.get(item.id)):
        shown.append(outside_alert(source.tool, source.passage, source.session))
    if OUTDATED in item.flags and (gone := context.truth.gone.get(item.id)):
        shown.append(_gone_alert(gone, item.line, _lines_of(context, item.id)))
    return shown
