"""The versions of a record, a draft or a memory that is a file of its own, going by the journal."""

from collections.abc import Iterator
from contextlib import suppress

from reclaw_tui.model.changes import Change, FileChange, Row, RowChange
from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.items import Item
from reclaw_tui.model.logs.traces import Version
from reclaw_tui.review.kinds.base import Kind
from reclaw_tui.review.tracing.entry_versions import by_whom
from reclaw_tui.storage.sqlite import schema

# By its table, the columns that hold an item's title and its body.
_COLUMNS = {schema.RECORDS: ("summary", "details"), schema.SUMMARIES: ("goal", "outcome")}


def item_versions(kind: Kind, item: Item) -> list[Version]:
    """Oldest first. They are found from the present backwards, since a change has only what it changed."""
    is_present = item.status not in ("forgotten", "archived") or not item.key.startswith(
        ("record:", "summary:")
    )
    text = kind.text_of(item) if is_present else None
    found = []
    is_file = item.key.partition(":")[0] in kind.stores.folders
    for number in reversed(kind.history.mentioning(item.path if is_file else item.id)):
        step = kind.history.step_of(number)
        for change in reversed(kind.history.readable_changes(number) or []):
            for before, after in _sides(kind, item, change, text):
                if before != after and step:
                    found += [Version(text)] * (after != text)
                    evidence = f"entry {step.id} of the log, {step.action}" + f": {step.reason}" * bool(
                        step.reason
                    )
                    found.append(Version(after, parse_time(step.at), by_whom(step.actor), evidence=evidence))
                    text = before
    if text is not None:
        found.append(Version(text, item.created or None))
    return found[::-1]


def _sides(
    kind: Kind, item: Item, change: Change, later: str | None
) -> Iterator[tuple[str | None, str | None]]:
    if isinstance(change, RowChange) and change.key == item.id and change.table in _COLUMNS:
        title, _, body = (later or "").partition("\n")
        known = dict(zip(_COLUMNS[change.table], (title, body), strict=True))

        def said(row: Row | None) -> str | None:
            return (
                row and "\n".join(str(row.get(name, value) or "") for name, value in known.items()).strip()
            ) or None

        yield said(change.before), said(change.after)
    elif isinstance(change, FileChange) and f"{change.folder}:{change.path}" == item.key:
        folder = kind.stores.folders[change.folder]
        with suppress(Unreadable):
            old, new = (
                kind.text_in(folder.parse(change.path, s)) if s else None
                for s in (change.before, change.after)
            )
            yield old, new
