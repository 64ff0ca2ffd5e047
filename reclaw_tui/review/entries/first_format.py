"""What the first format left behind: the ids that it gave to entries, and the entries that it forgot."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from reclaw_tui.journal.history import History
from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.entries import Document
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.items import MEMORY, Item, searchable
from reclaw_tui.model.log import LogEntry
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.ids import KIND, key_of, name_in
from reclaw_tui.review.entries.index import EntryIndex
from reclaw_tui.review.entries.rows import ACCEPTED, FORGOTTEN


def formerly_named(index: EntryIndex, name: str, prefix: str) -> Iterator[Item]:
    """Where such an id spanned what are now several entries, the others are the members of the first."""
    for store in (store for store in index.document_stores.values() if store.name == name):
        for document in store.documents():
            if isinstance(document, Document):
                with suppress(Unreadable, Refused):
                    yield from _in_document(index, store, document.path, prefix)


def _in_document(index: EntryIndex, store: DocumentStore, path: str, prefix: str) -> Iterator[Item]:
    for name, span in store.former_ids(store.read(path)).items():
        # An id that is in use means its own entry, and never an equal line that has taken its place.
        if name.startswith(prefix) and name not in index.tracked(store.key, path).known:
            rows = sorted(index.table.of_document(store.key, path), key=lambda row: row.line)
            if inside := [
                row
                for row in rows
                if row.status == ACCEPTED and row.line <= span.stop and row.end_line > span.start
            ]:
                yield index.item(inside[0])._replace(members=tuple(row.id for row in inside[1:]))


def removal_of(history: History, key: str) -> tuple[LogEntry, list[FileChange]] | None:
    """The decision that forgot an entry, if that still stands."""
    for entry in history.about(key)[:1]:
        if entry.action == "forget" and (
            files := [c for c in history.readable_changes(entry.id) or [] if isinstance(c, FileChange)]
        ):
            return entry, files
    return None


def forgotten_items(history: History, folders: Collection[str], name: str = "") -> Iterator[Item]:
    """Newest first; or the one with that whole id."""
    standing = () if name else reversed(history.standing("forget", KIND))
    for key in [key_of(name)] if name else dict.fromkeys(entry.subjects[0] for entry in standing):
        if (found := removal_of(history, key)) and found[1][0].folder in folders:
            entry, name = found[0], name_in(key)
            at = (step := history.step(entry.step)) and parse_time(step.at)
            item = Item(
                key, name, KIND, MEMORY, entry.title, FORGOTTEN, at or 0.0, category=KIND, source="notes"
            )
            yield item._replace(text=searchable(name, entry.title))
