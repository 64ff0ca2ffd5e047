"""The entries of every source, kept true to their files, and their rows in Changes and Conflicts."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from reclaw_tui.model.changes import Decision, TextChange
from reclaw_tui.model.entries import Document, PromptUse
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.items import Item, Progress
from reclaw_tui.recall.cache import Cache
from reclaw_tui.recall.rivals import BOTH_VALID
from reclaw_tui.recall.statements import Statements
from reclaw_tui.review.entries.conflicts import PAIR_KIND, EntryPair
from reclaw_tui.review.entries.describing import Rows, fate_of
from reclaw_tui.review.entries.documents import DocumentStore, Unlisted
from reclaw_tui.review.entries.editing import Edits
from reclaw_tui.review.entries.flags import Flags
from reclaw_tui.review.entries.form import Form
from reclaw_tui.review.entries.ids import NewIds, key_of, name_in
from reclaw_tui.review.entries.listings import FirstLooks, Listing, each_once, missing
from reclaw_tui.review.entries.notes import Notes
from reclaw_tui.review.entries.rows import ACCEPTED, EntryRow, newest_changes
from reclaw_tui.review.entries.table import EntryTable
from reclaw_tui.review.entries.tracker import Tracked, Tracker
from reclaw_tui.review.entries.waiting import Waiting
from reclaw_tui.review.flagging import Flagger, in_order
from reclaw_tui.review.forgotten import FLAG as FORGOTTEN_BEFORE
from reclaw_tui.review.forgotten import Forgotten
from reclaw_tui.review.pending_items import PendingItems
from reclaw_tui.review.shapes import Shapes, is_log
from reclaw_tui.storage.history.files import File
from reclaw_tui.storage.history.folders import Folders
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.lines import flaw_in
from reclaw_tui.text.links import linked_files
from reclaw_tui.text.safe import well_formed

# An idle console spends no more than one part in so many of its time on listing the files.
_POLL_SHARE = 100
_LOADED_AT_ONCE = 500
_LISTED_AT_ONCE = 20
# The bytes of the files that are kept parsed, with a share for each file.
_REMEMBERED, _EACH = 2 << 20, 4096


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
        self._stores, self.files = stores, stores.files
        self._cache = cache
        self._flagger = flagger
        self._pending = pending
        self.document_stores = {store.key: store for store in document_stores}
        self.table = EntryTable(cache, self.document_stores, statements)
        self._tracker, self._first_looks = Tracker(stores), FirstLooks(Folders(stores.history))
        self.waiting = Waiting(pending, self._waiting_items)
        self.notes = Notes(self.tracked, self._form_of)
        # Goes up whenever an entry may have changed.
        self.revision = 0
        self.pairs: dict[str, EntryPair] = {}
        # The entries whose only conflicts were settled as both valid.
        self._settled: set[str] = set()
        # The shapes of the entries that have come or gone, until they are counted again.
        self.reshaped: set[str] = set()
        self._unlisted: dict[str, list[str]] = {}
        self._listed: dict[str, tuple[Listing, object]] = {}
        self._next_poll = 0.0
        # By their places, the documents that were read last, each with its stamp.
        self._latest: dict[tuple[str, str], tuple[str, Tracked]] = {}

    def problems(self, name: str = "") -> list[str]:
        """What was not read, of the sources of that name or of all."""
        keys = {key for key, store in self.document_stores.items() if name in ("", store.name)}
        sql = "SELECT folder, problem FROM documents WHERE problem != '' ORDER BY folder, path"
        unlisted = ((key, problem) for key, found in self._unlisted.items() for problem in found)
        found = (*unlisted, *self._cache.run(sql))
        said = (f"{self.document_stores[key].owner}: {problem}" for key, problem in found if key in keys)
        return [*said, *filter(None, [self._tracker.problem])]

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
        self.waiting.show()

    def _drop(self, folder: str, path: str) -> None:
        with self._cache.writing():
            self._store(folder, path, [])
            self._cache.run("DELETE FROM documents WHERE folder = ? AND path = ?", [folder, path])

    def load(self, top: int = 0) -> Iterator[Progress]:
        """Show what the cache holds, which another process may have filled; or only the `top` of it."""
        if not self.document_stores:
            return
        self._listed.clear()
        self._latest.clear()
        if top:
            self._show(
                [row for row in newest_changes(self._cache, top) if row.folder in self.document_stores], ()
            )
            return
        sql = "SELECT id FROM entries WHERE change != '' ORDER BY changed_at DESC"
        names = list(dict.fromkeys((*(name for (name,) in self._cache.run(sql)), *self.waiting.rows)))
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
        self.waiting.take(rows, gone)
        self.waiting.show()
        self.revision += 1

    def _waiting_items(self, rows: Sequence[EntryRow]) -> Iterator[Item]:
        linked = self._statements.flags_of([key_of(row.id) for row in rows if row.origin])
        for row in rows:
            item = self._shapes.applied(row.waiting(self.flags_of(row, linked)))
            is_unfolded = FORGOTTEN_BEFORE in item.flags and not is_log(item)
            yield item._replace(group_key="") if is_unfolded else item

    def show_again(self, names: Iterable[str]) -> None:
        if names := self.waiting.rows.keys() & set(names):
            self.waiting.show_again(names)
            self.revision += 1

    def show_shapes(self, shapes: Iterable[str]) -> None:
        sql = "SELECT id FROM entries WHERE shape = ? AND change != ''"
        self.show_again(name for shape in shapes for (name,) in self._cache.run(sql, [shape]))

    def show_links(self, keys: Iterable[str]) -> None:
        """For the statements whose links have changed."""
        if names := list(filter(None, map(name_in, keys))):
            self._show_pairs()
            self.show_again(names)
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
        spent, database, listings = 0.0, self._stores.history.revision(), dict[str, Listing]()
        for count, (key, store) in enumerate(list(self.document_stores.items()), 1):
            started = time.thread_time()
            listings[key] = list(store.documents())
            spent += time.thread_time() - started
            if count % _LISTED_AT_ONCE == 0:
                yield Progress("Checking the files", 0)
        self._next_poll = time.monotonic() + spent * _POLL_SHARE
        listings = each_once(listings)
        if stale := [key for key, found in listings.items() if self._listed.get(key) != (found, database)]:
            self._tracker.problem = ""
            unknown_or_changed = [
                self.document_stores[key]
                for key in stale
                if self._listed.get(key, (None,))[0] != listings[key]
            ]
            if unknown := [self.document_stores[key] for key in stale if key not in self._listed]:
                self._tracker.record(lambda: self._first_looks.follow(unknown))
            for key in stale:
                yield from self._scan(self.document_stores[key], listings[key])
            self._tracker.record(lambda: self._first_looks.end(unknown_or_changed))
            self._show_pairs()
            self.show_again(row.id for row in self.waiting.rows.values() if ".md" in row.text)
            self.revision += 1
            self._listed |= {key: (listings[key], database) for key in stale}

    def _scan(self, store: DocumentStore, listing: Listing) -> Iterator[Progress]:
        documents = {one.path: one for one in listing if isinstance(one, Document)}
        unnamed = [path for path in documents if well_formed(path) != path]
        self._unlisted[store.key] = [
            *(
                f"Cannot list {store.root / one.prefix}: {one.why}."
                for one in listing
                if isinstance(one, Unlisted) and one.why
            ),
            *(f"Skipped {store.root / well_formed(path)}: its name is not UTF-8 text." for path in unnamed),
        ]
        known = self.files.under(store.root)
        documents |= {one.path: one for one in missing(store, listing, known)}
        sql = "SELECT path, stamp, recorded FROM documents WHERE folder = ?"
        cached = {path: (stamp, recorded) for path, stamp, recorded in self._cache.run(sql, [store.key])}
        for path in cached.keys() - documents.keys():
            self._drop(store.key, path)

        def is_current(document: Document) -> bool:
            if document.path not in cached:
                return False
            stamp, recorded = cached[document.path]
            file = known.get(document.path) or self._file(store, document.path)
            return stamp == f"{document.stamp} {file.stamp}" and (recorded or not self._tracker.records)

        changed = [one for one in documents.values() if one.path not in unnamed and not is_current(one)]
        for done, document in enumerate(sorted(changed, key=lambda one: (not one.loaded, -one.modified))):
            with suppress(Refused):
                self._read(store, store.document(document.path) or store.absent(document.path))
            # Ever more rarely, since each time goes through all that waits of its agent.
            if done & (done + 1) == 0:
                self._show([], ())
            yield Progress(f"Reading {store.name}", done, len(changed))
        self._show([], ())

    def _file(self, store: DocumentStore, path: str) -> File:
        return self.files.at(store.folder.address(path))

    def _read(self, store: DocumentStore, document: Document) -> Tracked:
        """Raises Refused if it cannot be read."""
        place, location = (store.key, document.path), store.root / document.path
        is_listed = store.would_list(document.path)
        with self._cache.writing():
            sql = "SELECT digest, own_flags FROM entries WHERE folder = ? AND path = ?"
            flags = Flags(self._flagger, document, dict(self._cache.run(sql, place)))
            try:
                tracked = self._tracker.look(
                    store, document, flags, lambda: self._first_looks.is_due(store, document.kind)
                )
            except Unreadable as error:
                problem, stamp = f"Skipped {location}: {error}.", self._file(store, document.path).stamp
                self._store(*place, [])
                self._note(*place, f"{document.stamp} {stamp}", True, problem, "", None, False, False)
            else:
                problem, stamp = "", f"{document.stamp} {tracked.file.stamp}"
                sql = "SELECT 1 FROM documents WHERE folder = ? AND path = ? AND stamp = ? AND recorded = ?"
                if is_listed and not self._cache.run(sql, [*place, stamp, tracked.is_recorded]):
                    self._describe(tracked, flags, stamp)
                elif self._cache.changed_unseen():
                    self.waiting.take(self.table.of_document(*place))
        if problem:
            raise Refused(problem)
        if tracked.is_recorded or self._stores.history.read_only:
            self._remember(place, stamp, tracked)
        return tracked

    def _describe(self, tracked: Tracked, flags: Flags, stamp: str) -> None:
        store, document, content = tracked.store, tracked.document, tracked.current.content
        use = store.prompt_use(content) if document.loaded else None
        self._store(store.key, document.path, list(Rows(tracked, flags, use)))
        flaw = flaw_in(content.data)
        problem = (
            flaw and f"{store.root / document.path} is not UTF-8 text ({flaw}), so it is read as garbled."
        )
        state = fate_of(tracked) if tracked.difference.changes else None
        shown = document.loaded and not document.is_one_entry, document.is_one_entry
        self._note(
            store.key,
            document.path,
            stamp,
            tracked.is_recorded,
            problem,
            _stored(use, document),
            state,
            *shown,
        )

    def _note(self, *row: object) -> None:
        self._cache.run("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def _remember(self, place: tuple[str, str], stamp: str, tracked: Tracked) -> None:
        self._latest.pop(place, None)
        self._latest[place] = stamp, tracked
        size = sum(len(one.current.content.data or b"") + _EACH for _, one in self._latest.values())
        while size > _REMEMBERED and len(self._latest) > 1:
            size -= len(self._latest.pop(next(iter(self._latest)))[1].current.content.data or b"") + _EACH

    def _store(self, folder: str, path: str, rows: Sequence[EntryRow]) -> None:
        old = self.table.of_document(folder, path)
        self.table.replace(old, rows)
        shapes = {(row.shape, row.status, row.change) for row in old} ^ {
            (r.shape, r.status, r.change) for r in rows
        }
        self.reshaped |= {shape for shape, _, _ in shapes}
        self.waiting.take(rows, (row.id for row in old))

    def _opened(self, folder: str, path: str) -> tuple[DocumentStore, Document]:
        if (store := self.document_stores.get(folder)) is None:
            raise Refused(f"{path} is in {folder}, which is not open here.")
        return store, store.document(path) or store.absent(path)

    def _form_of(self, folder: str, path: str) -> Form:
        store, document = self._opened(folder, path)
        return Form(store, document, NewIds(self._file(store, path).seed))

    def tracked(self, folder: str, path: str, show: bool = True) -> Tracked:
        """A document as it is now. Raises Refused if it cannot be read."""
        store, document = self._opened(folder, path)
        stamp, tracked = self._latest.get((folder, path), ("", None))
        if tracked and stamp == f"{document.stamp} {self._file(store, path).stamp}":
            return tracked
        try:
            return self._read(store, document)
        finally:
            if show:
                self._show([], ())

    def edits(self, places: Iterable[tuple[str, str]] = ()) -> Edits:
        """These files are read first, and what waits of them is brought up to date."""
        edits = Edits(partial(self.tracked, show=False), self.files.texts.load)
        with self._cache.writing():
            for place in places:
                with suppress(Refused):
                    edits.of(*place)
        self._show([], ())
        return edits

    def absorb(self, decision: Decision) -> None:
        """Show the effect of one of our own decisions at once."""
        places = {(one.folder, one.path) for one in decision.changes if isinstance(one, TextChange)}
        indexes = {(folder, self.document_stores[folder].index_of(path)) for folder, path in places}
        self._reread(
            {place for place in places | indexes if place[1]},
            any(key.startswith(PAIR_KIND) for key in decision.subjects),
        )

    def overflows(self, decision: Decision) -> Iterator[str]:
        """A sentence for each always-loaded file that the decision adds to, if it is over its limit."""
        for change in decision.changes:
            if isinstance(change, TextChange) and change.file:
                store, (before, after) = (
                    self.document_stores[change.folder],
                    (len(text.data or b"") for text in change.file),
                )
                with suppress(Unreadable):
                    use = (
                        store.prompt_use(store.read(change.path))
                        if after > before and change.path in store.loaded
                        else None
                    )
                    if use and use.is_over:
                        yield f"{use.location.name} of {store.owner} now has {use.gauge}, so {use.effect}."

    def reread(self, keys: Iterable[str]) -> None:
        names = (name for key in keys for name in self._names_in(key))
        self._reread({(row.folder, row.path) for row in map(self.table.get, names) if row})

    def _names_in(self, key: str) -> Iterable[str]:
        return (row.id for row in self.pairs[key]) if key in self.pairs else filter(None, [name_in(key)])

    def _reread(self, places: set[tuple[str, str]], pairs: bool = False) -> None:
        if places or pairs:
            self.edits(sorted(places))
            self._show_pairs()
