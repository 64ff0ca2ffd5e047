"""The entries of every source, kept true to their files, and their rows in Changes and Conflicts."""

import json
import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from reclaw_tui.model.changes import Decision, LineChange, RowChange
from reclaw_tui.model.entries import Document, PromptUse
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.items import Item, Progress
from reclaw_tui.recall.cache import Cache
from reclaw_tui.recall.rivals import BOTH_VALID
from reclaw_tui.recall.statements import Statements
from reclaw_tui.review.entries.conflicts import PAIR_KIND, EntryPair
from reclaw_tui.review.entries.describing import rows_of
from reclaw_tui.review.entries.documents import DocumentStore, Unlisted
from reclaw_tui.review.entries.editing import vouching
from reclaw_tui.review.entries.ids import key_of, name_in
from reclaw_tui.review.entries.rows import ACCEPTED, EntryRow, newest_changes
from reclaw_tui.review.entries.table import EntryTable
from reclaw_tui.review.entries.tracker import Tracker
from reclaw_tui.review.entries.tracking import Tracked
from reclaw_tui.review.flagging import Flagger, in_order
from reclaw_tui.review.forgotten import FLAG as FORGOTTEN_BEFORE
from reclaw_tui.review.forgotten import Forgotten
from reclaw_tui.review.pending_items import PendingItems
from reclaw_tui.review.shapes import Shapes, is_log
from reclaw_tui.storage import schema
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.links import linked_files
from reclaw_tui.text.safe import well_formed

# An idle console spends no more than one part in so many of its time on listing the files.
_POLL_SHARE = 100
_LOADED_AT_ONCE = 500
_LISTED_AT_ONCE = 20


def _stored(use: PromptUse | None, document: Document) -> str:
    """A file that is one entry has only its line in another's count."""
    if use is None or document.is_one_entry:
        return ""
    return json.dumps([use.size, use.limit, [use.cut.start, use.cut.stop], *use[4:]])


class EntryIndex:
    def __init__(
        self,
        stores: Stores,
        cache: Cache,
        document_stores: Sequence[DocumentStore],
        flagger: Flagger,
        pending: PendingItems,
        forgotten: Forgotten,
        statements: Statements,
        shapes: Shapes,
    ) -> None:
        self._statements, self._shapes = statements, shapes
        self._forgotten = forgotten
        self._stores = stores
        self._cache = cache
        self._flagger = flagger
        self._pending = pending
        self.document_stores = {store.key: store for store in document_stores}
        self.table = EntryTable(cache, self.document_stores, statements)
        self._tracker = Tracker(stores, cache, flagger)
        # Goes up whenever an entry may have changed.
        self.revision = 0
        self.pairs: dict[str, EntryPair] = {}
        # The entries whose only conflicts were settled as both valid.
        self._settled: set[str] = set()
        self._waiting: set[str] = set()
        # The shapes of the entries that have come or gone, until they are counted again.
        self.reshaped: set[str] = set()
        self._unlisted: dict[str, list[str]] = {}
        self._listed: dict[str, object] = {}
        self._next_poll = 0.0
        # The document that was read last, with its place and its stamp.
        self._latest: tuple[tuple[str, ...], Tracked] | None = None

    def problems(self, name: str = "") -> list[str]:
        """What was not read, of the sources of that name or of all."""
        keys = {key for key, store in self.document_stores.items() if name in ("", store.name)}
        sql = "SELECT folder, problem FROM documents WHERE problem != '' ORDER BY folder, path"
        unread = (problem for key, problem in self._cache.run(sql) if key in keys)
        unlisted = (problem for key, found in self._unlisted.items() if key in keys for problem in found)
        return [*unlisted, *unread, *filter(None, [self._tracker.problem])]

    def prompt_uses(self) -> Iterator[tuple[DocumentStore, PromptUse]]:
        """Of each always-loaded file, as it was last read. One that cannot be read is among the problems."""
        for key, path, use in self._cache.run("SELECT folder, path, use FROM documents WHERE use != ''"):
            if store := self.document_stores.get(key):
                size, limit, cut, *rest = json.loads(use)
                yield store, PromptUse(store.root / path, size, limit, range(*cut), *rest)

    def broken_links(self, row: EntryRow) -> list[str]:
        """Only where its store would have listed the file. No text is ever used as a path."""
        sql, store = (
            "SELECT 1 FROM documents WHERE folder = ? AND path = ? AND stamp NOT LIKE ' %'",
            self.document_stores.get(row.folder),
        )
        return [
            paths[0]
            for paths in linked_files(row.text, row.path)
            if store
            and store.would_list(paths[0])
            and not any(self._cache.run(sql, [row.folder, path]) for path in paths)
        ]

    def flags_of(self, row: EntryRow, linked: Mapping[str, set[str]] | None = None) -> tuple[str, ...]:
        """`linked` spares a query for each of many rows."""
        key = key_of(row.id)
        linked = self._statements.flags_of([key] if row.origin else []) if linked is None else linked
        flags = {*row.flags.split(), *linked.get(key, ())}
        if row.id in self._settled:
            flags.discard("conflict")
        if row.status == ACCEPTED and self.broken_links(row):
            flags.add("broken-link")
        if row.statements and self._forgotten.knows(row.statements):
            flags.update(self._forgotten.flagged(row.waiting(())).flags)
        return in_order(flags - self._flagger.rules.off) if flags else ()

    def item(self, row: EntryRow) -> Item:
        return row.item(self.flags_of(row))

    def items(self, rows: Sequence[EntryRow]) -> list[Item]:
        linked = self._statements.flags_of([key_of(row.id) for row in rows if row.origin])
        return [row.item(self.flags_of(row, linked)) for row in rows]

    def add(self, store: DocumentStore) -> None:
        """One that was made since the start. Another process may have read it already."""
        self.document_stores[store.key] = store
        self._show(self.table.where("folder = ? AND change != ''", store.key), ())
        self._next_poll = 0.0

    def drop_closed(self, name: str) -> None:
        """Forget what is cached of that source's stores that are no longer there."""
        sql = "SELECT folder, path FROM documents WHERE folder > ?1 || '/' AND folder < ?1 || '0'"
        for folder, path in self._cache.run(sql, [name]):
            if folder not in self.document_stores:
                self._drop(folder, path)

    def _drop(self, folder: str, path: str) -> None:
        with self._cache.writing():
            self._store(folder, path, [])
            self._cache.run("DELETE FROM documents WHERE folder = ? AND path = ?", [folder, path])

    def load(self, top: int = 0) -> Iterator[Progress]:
        """Show what the cache holds, which another process may have filled; or only the `top` of it."""
        if not self.document_stores:
            return
        self._listed.clear()
        self._latest = None
        if top:
            self._show(
                [row for row in newest_changes(self._cache, top) if row.folder in self.document_stores], ()
            )
            return
        sql = "SELECT id FROM entries WHERE change != '' ORDER BY changed_at DESC"
        names = list(dict.fromkeys((*(name for (name,) in self._cache.run(sql)), *self._waiting)))
        for start in range(0, len(names), _LOADED_AT_ONCE):
            batch = names[start : start + _LOADED_AT_ONCE]
            found = self.table.where("id IN (SELECT value FROM json_each(?))", json.dumps(batch))
            rows = [row for row in found if row.folder in self.document_stores]
            self._show(rows, set(batch).difference(row.id for row in rows))
            yield Progress("Reading the changes", start, len(names))
        self._show_pairs()

    def has_waiting(self, count: int) -> bool:
        return bool(self._cache.run("SELECT 1 FROM entries WHERE change != '' LIMIT 1 OFFSET ?", [count - 1]))

    def _show(self, rows: Sequence[EntryRow], gone: Iterable[str]) -> None:
        for name in self._waiting.intersection([*gone, *(row.id for row in rows if not row.change)]):
            self._pending.drop(key_of(name))
            self._waiting.remove(name)
        waiting = [row for row in rows if row.change]
        linked = self._statements.flags_of([key_of(row.id) for row in waiting if row.origin])
        self._pending.put_all(self._waiting_item(row, self.flags_of(row, linked)) for row in waiting)
        self._waiting.update(row.id for row in waiting)
        self.revision += 1

    def _waiting_item(self, row: EntryRow, flags: tuple[str, ...]) -> Item:
        item = self._shapes.applied(row.waiting(flags))
        is_unfolded = FORGOTTEN_BEFORE in item.flags and not is_log(item)
        return item._replace(group_key="") if is_unfolded else item

    def show_again(self, names: Iterable[str]) -> None:
        if rows := list(filter(None, map(self.table.get, names))):
            self._show(rows, ())

    def show_shapes(self, shapes: Iterable[str]) -> None:
        for shape in shapes:
            rows = self.table.where("shape = ? AND change != ''", shape)
            self._show([row for row in rows if row.folder in self.document_stores], ())

    def show_links(self, keys: Iterable[str]) -> None:
        """For the statements whose links have changed."""
        if names := list(filter(None, map(name_in, keys))):
            self._show_pairs()
            self.show_again(self._waiting.intersection(names))
            self.revision += 1

    def _show_pairs(self) -> None:
        def is_open(pair: EntryPair) -> bool:
            settled = self._stores.review_state.settled_pair(pair.key)
            return not (settled and (settled.outcome, settled.contents) == (BOTH_VALID, pair.contents))

        links = () if "conflict" in self._flagger.rules.off else self._statements.conflicts_among(key_of(""))
        sides = (self.table.where("id IN (?, ?)", name_in(one), name_in(other)) for one, other, _ in links)
        found = [EntryPair.of(*rows) for rows in sides if len(rows) == 2]
        pairs = {
            pair.key: pair
            for pair in found
            if all(row.folder in self.document_stores for row in pair) and is_open(pair)
        }
        for key in self.pairs.keys() - pairs.keys():
            self._pending.drop(key)
        self._pending.put_all(pair.item() for pair in pairs.values())
        settled = {row.id for pair in found for row in pair} - {
            row.id for pair in pairs.values() for row in pair
        }
        self.pairs, self._settled, changed = pairs, settled, settled ^ self._settled
        self.show_again(changed)

    def refresh(self, *, due_only: bool = False) -> Iterator[Progress]:
        """Files are polled, since a workspace may hold far more than a system lets us watch."""
        if due_only and time.monotonic() < self._next_poll:
            return
        spent, database, listings = 0.0, self._stores.database.revision(), {}
        for count, (key, store) in enumerate(list(self.document_stores.items()), 1):
            started = time.thread_time()
            listings[key] = list(store.documents())
            spent += time.thread_time() - started
            if count % _LISTED_AT_ONCE == 0:
                yield Progress("Checking the files", 0)
        self._next_poll = time.monotonic() + spent * _POLL_SHARE
        if stale := [key for key, found in listings.items() if self._listed.get(key) != (found, database)]:
            self._tracker.problem = ""
            for key in stale:
                yield from self._scan(self.document_stores[key], listings[key])
            self._show_pairs()
            self.show_again(row.id for row in self.table.where("change != '' AND instr(text, '.md')"))
            self.revision += 1
            self._listed |= {key: (listings[key], database) for key in stale}

    def _scan(self, store: DocumentStore, listing: Sequence[Document | Unlisted]) -> Iterator[Progress]:
        unlisted = [one for one in listing if isinstance(one, Unlisted)]
        documents = {one.path: one for one in listing if isinstance(one, Document)}
        unnamed = [path for path in documents if well_formed(path) != path]
        self._unlisted[store.key] = [
            *(f"Cannot list {store.root / one.prefix}: {one.why}." for one in unlisted if one.why),
            *(f"Skipped {store.root / well_formed(path)}: its name is not UTF-8 text." for path in unnamed),
        ]
        histories = self._stores.entries.stamps(store.key)
        sql = "SELECT path, stamp, recorded FROM documents WHERE folder = ?"
        cached = {path: (stamp, recorded) for path, stamp, recorded in self._cache.run(sql, [store.key])}
        for path in histories.keys() - documents.keys():
            # A folder that is not mounted has lost nothing, nor has a file that is just no longer read.
            if not (
                path.startswith(tuple(one.prefix for one in unlisted)) or os.path.lexists(store.root / path)
            ):
                documents[path] = store.absent(path)
        for path in cached.keys() - documents.keys():
            self._drop(store.key, path)

        def is_current(document: Document) -> bool:
            stamp, recorded = cached.get(document.path, ("", False))
            same = stamp == f"{document.stamp} {histories.get(document.path, '')}"
            return same and (recorded or not self._tracker.records)

        changed = [one for one in documents.values() if one.path not in unnamed and not is_current(one)]
        for done, document in enumerate(sorted(changed, key=lambda one: (not one.loaded, -one.modified))):
            with suppress(Refused):
                self._read(store, store.document(document.path) or store.absent(document.path))
            yield Progress(f"Reading {store.name}", done, len(changed))
        self._tracker.end_first_look(store, found_any=bool(documents))

    def _read(self, store: DocumentStore, document: Document) -> Tracked:
        """Raises Refused if it cannot be read."""
        place = store.key, document.path
        with self._cache.writing():
            try:
                look = self._tracker.look(store, document)
                use = store.prompt_use(look.tracked.content) if document.loaded else None
                sql = "SELECT 1 FROM documents WHERE folder = ? AND path = ? AND stamp = ? AND recorded = ?"
                if not self._cache.run(sql, [*place, f"{document.stamp} {look.stamp}", look.recorded]):
                    self._store(store.key, document.path, list(rows_of(look.tracked, look.flags, use)))
                state, problem = (look.stamp, look.recorded), ""
            except Unreadable as error:
                use = None
                self._store(store.key, document.path, [])
                state = self._stores.entries.stamps(*place).get(document.path, ""), True
                problem = f"Skipped {store.root / document.path}: {error}."
            row = (*place, f"{document.stamp} {state[0]}", state[1], problem, _stored(use, document))
            if self._cache.run("SELECT * FROM documents WHERE folder = ? AND path = ?", place) != [row]:
                self._cache.run("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?)", row)
        if problem:
            raise Refused(problem)
        self._latest = (row[:3], look.tracked) if look.recorded or self._stores.database.read_only else None
        return look.tracked

    def _store(self, folder: str, path: str, rows: Sequence[EntryRow]) -> None:
        old = self.table.of_document(folder, path)
        self.table.replace(old, rows)
        shapes = {(row.shape, row.status, row.change) for row in old} ^ {
            (r.shape, r.status, r.change) for r in rows
        }
        self.reshaped |= {shape for shape, _, _ in shapes}
        self._show(rows, {row.id for row in old} - {row.id for row in rows})

    def tracked(self, folder: str, path: str) -> Tracked:
        """A document as it is now. Raises Refused if it cannot be read."""
        if (store := self.document_stores.get(folder)) is None:
            raise Refused(f"{path} is in {folder}, which is not open here.")
        document = store.document(path) or store.absent(path)
        history = self._stores.entries.stamps(folder, path).get(path, "")
        if self._latest and self._latest[0] == (folder, path, f"{document.stamp} {history}"):
            return self._latest[1]
        return self._read(store, document)

    def owner(self, writer: str) -> DocumentStore | None:
        others = (store for store in self.document_stores.values() if writer in store.writers())
        return self.document_stores.get(writer) or next(others, None)

    def vouch(self, change: LineChange) -> list[RowChange]:
        """For a change that follows from a decision about something else, or from undoing an old one."""
        with suppress(Refused):
            if (store := self.owner(change.folder)) and (writer := store.writers()[change.folder]):
                tracked = self.tracked(store.key, change.path)
                store.require_editable(tracked.content)
                fitted = writer.fit(change, tracked.content.data)[0]
                return vouching(tracked, self._stores.entries, store.preview(tracked.content, fitted), {})
        return []

    def absorb(self, decision: Decision) -> None:
        """Show the effect of one of our own decisions at once."""
        places: set[tuple[str, str]] = set()
        for change in decision.changes:
            if isinstance(change, LineChange) and (store := self.owner(change.folder)):
                places.update((store.key, path) for path in store.affected_by(change.path))
            elif isinstance(change, RowChange) and change.table == schema.REVIEWED:
                row = change.after or change.before or {}
                places.add((str(row["folder"]), str(row["path"])))
        self._reread(places, pairs=any(key.startswith(PAIR_KIND) for key in decision.subjects))

    def overflows(self, decision: Decision) -> Iterator[str]:
        """A sentence for each always-loaded file that the decision adds to, if it is over its limit."""
        for change in decision.changes:
            if not (isinstance(change, LineChange) and (store := self.owner(change.folder))):
                continue
            gained = sum(len("".join(hunk.added)) - len("".join(hunk.removed)) for hunk in change.hunks)
            with suppress(Unreadable):
                if (
                    gained > 0
                    and change.path in store.loaded
                    and (use := store.prompt_use(store.read(change.path)))
                    and use.is_over
                ):
                    yield f"{use.location.name} now has {use.gauge}, so {use.effect}."

    def reread(self, keys: Iterable[str]) -> None:
        names = (name for key in keys for name in self._names_in(key))
        self._reread({(row.folder, row.path) for row in map(self.table.get, names) if row})

    def _names_in(self, key: str) -> Iterable[str]:
        return (row.id for row in self.pairs[key]) if key in self.pairs else filter(None, [name_in(key)])

    def _reread(self, places: set[tuple[str, str]], pairs: bool = False) -> None:
        for place in sorted(places):
            with suppress(Refused):
                self.tracked(*place)
        if places or pairs:
            self._show_pairs()
