"""What the rest of memory says about an item: its repeats, its rivals, its deadline and the later notes."""

from pathlib import PurePath

from reclaw_tui.model.clock import local
from reclaw_tui.model.detail import Alert, Block, Line, section
from reclaw_tui.model.flags import UNCHECKED
from reclaw_tui.model.items import Item
from reclaw_tui.model.statements import APART, CONFLICT, SIMILAR
from reclaw_tui.recall.index import fts
from reclaw_tui.review.entries.rows import EntryRow
from reclaw_tui.review.judging.later_notes import later_notes
from reclaw_tui.review.judging.shapes import LEARNED, MUTED
from reclaw_tui.review.source import Context
from reclaw_tui.storage.discovery.systems import FOUND
from reclaw_tui.text.safe import shorten

_SHOWN = 5


def linked_items(context: Context, item: Item, kind: str) -> list[Item]:
    keys = (link.key for link in context.queues.statements.links_of(item.key) if link.kind == kind)
    return [other for key in keys if (other := context.queues.pending.get(key) or context.current(key))]


def where(item: Item) -> str:
    if not item.line:
        return f"{item.id}, {item.status}"
    return f"{item.source.partition(':')[2]}:{item.line}" + (
        f" ({whose})" if (whose := owner_of(item)) else ""
    )


def owner_of(item: Item) -> str:
    """Its agent and its project, if it is an entry or is of an agent that was found."""
    if item.folder:
        return item.owner
    return ", ".join(filter(None, (item.agent, PurePath(item.project).name))) if item.agent in FOUND else ""


def _quoted(context: Context, item: Item, others: list[Item]) -> tuple[Line, ...]:
    said = {link.key: link.said for link in context.queues.statements.links_of(item.key)}
    texts = (
        (one.title if one.kind == item.kind != "note" else said[one.key] or one.title, where(one))
        for one in others[:_SHOWN]
    )
    return tuple(line for text, place in texts for line in (Line(text), Line(place, tone="muted")))


def alerts(context: Context, item: Item) -> list[Block]:
    queues, shown = context.queues, list[Block]()
    if CONFLICT in item.flags:
        # Its kind shows those that are of its own store.
        own = ("note",) if item.kind == "note" else ("record",) if item.kind in ("draft", "record") else ()
        if rivals := [other for other in linked_items(context, item, CONFLICT) if other.kind not in own]:
            shown.append(Alert("conflict: Contradicts", _quoted(context, item, rivals), "danger"))
    # A draft's kind shows this itself, since it stands in the way of accepting.
    if item.kind != "draft" and (failure := queues.statements.failure_of(item.key)):
        shown.append(Alert(f"{UNCHECKED}: {failure}", tone="danger"))
    if SIMILAR in item.flags:
        shown.append(
            Alert(
                "similar: Said in other words too",
                _quoted(context, item, linked_items(context, item, SIMILAR)),
            )
        )
    if "expired" in item.flags and (deadline := queues.statements.deadline_of(item.key)):
        shown.append(Alert(f"expired: Speaks of {local(deadline)[:10]} as still ahead"))
    if item.grounds == MUTED:
        shown.append(Alert(f"muted: Entry {queues.shapes.mutes.get(item.shape)} of the log muted its shape"))
    if item.grounds == LEARNED:
        count = queues.shapes.rejections(item.shape)
        shown.append(
            Alert(f"{count:,} that differ from it only in times and counts were rejected.", tone="muted")
        )
    return shown


def place_of(rows: list[EntryRow]) -> str:
    return APART.join(filter(None, (rows[0].path.removeprefix("memory/"), rows[0].heading)))


def nearest_line(rows: list[EntryRow], item: Item) -> EntryRow:
    """A lead-in such as "**Cameras:**" says nothing, so its words count for the entries under it."""
    words = fts.sought(item.title)

    def nearness(row: EntryRow) -> tuple[bool, int, int]:
        own, above = (words.intersection(fts.terms(text)) for text in (row.text, row.subject))
        return not row.text.rstrip("*_ ").endswith(":"), len(own | above), len(own)

    return max(rows, key=nearness)


def later_blocks(context: Context, item: Item) -> list[Block]:
    sections = [] if item.copies else later_notes(context.queues, item)
    lines = (
        line
        for rows in sections
        for line in (
            Line(shorten(place_of(rows), 70), tone="muted"),
            Line(shorten(nearest_line(rows, item).text, 110), indent=2),
        )
    )
    return section("Later notes on this", *lines)


def related_json(context: Context, item: Item) -> list[dict[str, object]]:
    stores = context.queues.entries.document_stores
    return [
        {
            "id": nearest_line(rows, item).id,
            "path": str(stores[rows[0].folder].root / rows[0].path),
            "line": rows[0].line,
            "end_line": rows[-1].end_line,
        }
        for rows in later_notes(context.queues, item)
    ]
