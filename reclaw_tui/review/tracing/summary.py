"""The little of an item's trace that its detail shows. It reads only the index, so that it is quick."""

from reclaw_tui.model.clock import now
from reclaw_tui.model.detail import Block, Line, section
from reclaw_tui.model.items import MEMORY, Item
from reclaw_tui.model.logs.traces import Use
from reclaw_tui.review.entries.texts.ids import KIND as ENTRY
from reclaw_tui.review.source import Context
from reclaw_tui.review.tracing.entry_versions import EntryVersions
from reclaw_tui.review.truth.selecting import sessions_behind
from reclaw_tui.review.truth.wording import session_term
from reclaw_tui.text.phrases import counted, listed, relative
from reclaw_tui.text.safe import shorten


def use_in_words(use: Use | None) -> str:
    if use is None:
        return ""
    if not use.times:
        return "Never given, though others beside it have been."
    return f"Given {counted(use.times, 'time')}, last {relative(now() - use.last)}."


def writer_of(context: Context, item: Item) -> tuple[str, str, str] | None:
    """Of a change: the agent whose transcript shows it, the person's words in that turn, and the session."""
    if item.kind != ENTRY or (row := context.queues.entries.table.get(item.id)) is None:
        return None
    versions = EntryVersions(context, context.traces, row)
    text = None if row.change == "removed" else row.text
    write = versions.write_of(text, row.before, float("inf"), row.changed_at)
    return (versions.agent, write.prompt, write.session) if write else None


def traced_blocks(context: Context, item: Item) -> list[Block]:
    lines = []
    if item.change and item.kind == ENTRY:
        verb = "Removed" if item.change == "removed" else "Written"
        if writer := writer_of(context, item):
            session = f" in {session_term(writer[2])}" * bool(writer[2])
            after = f", after “{shorten(writer[1], 160)}”" if writer[1] else ", with no one asking."
            lines.append(
                Line(f"{'The first was written' if item.copies else verb} by {writer[0]}{session}{after}")
            )
        if (sessions := sessions_behind(context, item))[1:]:
            lines.append(Line(f"It has the work of {listed(map(session_term, sessions))}.", tone="warning"))
    is_memory = item.pane == MEMORY and item.status in ("accepted", "active") and item.kind != "message"
    if is_memory or (item.change and not item.copies):
        use = context.traces.use_of(item)
        lines += [Line(use_in_words(use), tone="muted")] * bool(use and (is_memory or use.times))
    return section("", *lines)
