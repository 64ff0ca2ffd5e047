"""What the detail says of an entry that is outdated, or came from outside."""

from collections.abc import Sequence

from reclaw_tui.model.clock import local
from reclaw_tui.model.detail import Alert, Block, Line
from reclaw_tui.model.flags import EXTERNAL, OUTDATED
from reclaw_tui.model.items import Item
from reclaw_tui.review.source import Context
from reclaw_tui.review.truth.truth import Gone
from reclaw_tui.text.safe import shorten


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


def _gone_alert(gone: Sequence[Gone], first_line: int) -> Alert:
    def said(one: Gone) -> Line:
        fate = f"is now {one.now}. It was renamed" if one.now else "was removed"
        text = (
            f"{one.name} (line {first_line + one.line}) {fate} by {one.commit[:7]} on {local(one.at)[:10]}."
        )
        return Line(text, marks=((0, len(one.name)),))

    return Alert(f"{OUTDATED}: It names what has left the code", tuple(map(said, gone)))


def truth_blocks(context: Context, item: Item) -> list[Block]:
    shown: list[Block] = []
    if EXTERNAL in item.flags and (source := context.truth.outside.get(item.id)):
        shown.append(outside_alert(source.tool, source.passage, source.session))
    if OUTDATED in item.flags and (gone := context.truth.gone.get(item.id)):
        shown.append(_gone_alert(gone, item.line))
    return shown
