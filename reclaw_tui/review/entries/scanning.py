"""Keeping the cached rows of the documents true to their files."""

import json
import os
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence, Set
from contextlib import nullcontext, suppress
from enum import IntEnum
from functools import partial
from itertools import count
from pathlib import Path

from reclaw_tui.model.entries import Content, Document, PromptUse
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.flags import UNCHECKED
from reclaw_tui.model.items import Progress
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.review.entries.describing import Rows, fate_of, unjudged_rows
from reclaw_tui.review.entries.documents import DocumentStore, Unlisted
from reclaw_tui.review.entries.flags import Flags
from reclaw_tui.review.entries.listings import FirstLooks, Listing, each_once, missing
from reclaw_tui.review.entries.rows import EntryRow
from reclaw_tui.review.entries.table import EntryTable
from reclaw_tui.review.entries.texts.form import Form
from reclaw_tui.review.entries.texts.ids import NewIds
from reclaw_tui.review.entries.tracker import Tracked, Tracker
from reclaw_tui.review.entries.waiting import Waiting
from reclaw_tui.review.judging.verdicts import Verdicts
from reclaw_tui.storage.history.files import File
from reclaw_tui.storage.history.folders import Folders
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.lines import flaw_in
from reclaw_tui.text.safe import well_formed

# An idle console spends no more than one part in so many of its time on listing the files.
_POLL_SHARE = 100
_LISTED_AT_ONCE = 20
# Files are read in one transaction for so long, and then a key has its turn.
_STEP_SECONDS = 0.02
# The bytes of the files that are kept parsed, with a share for each file.
_REMEMBERED, _EACH = 2 << 20, 4096


class _Stage(IntEnum):
    """How far a cached document has come."""

    READ = 0
    JUDGED = 1
    # The history has it too.
    RECORDED = 2


def _stored(use: PromptUse | None, document: Document) -> str:
    """A file that is one entry has only its line in another's count."""
    if use is None or document.is_one_entry:
        return ""
    return json.dumps([use.size, use.limit, [use.cut.start, use.cut.stop], *use[4:]])


def _stage_of(tracked: Tracked) -> _Stage:
    return _Stage.RECORDED if tracked.is_recorded else _Stage.JUDGED


def _garbled(store: DocumentStore, content: Content) -> str:
    flaw = flaw_in(content.data)
    return flaw and f"{store.root / content.path} is not UTF-8 text ({flaw}), so it is read as garbled."


class Scanner:
    def __init__(
        self,
        stores: Stores,
        cache: Cache,
        document_stores: Mapping[str, DocumentStore],
        table: EntryTable,
        verdicts: Verdicts,
        waiting: Waiting,
        show: Callable[[], None],
    ) -> None:
        """New rows are handed to `waiting`, and `show` is called once it has all those of a step."""
        self._stores, self.files, self._cache = stores, stores.files, cache
        self.document_stores, self.table, self._verdicts = document_stores, table, verdicts
        self.waiting, self._show = waiting, show
        self._tracker, self._first_looks = Tracker(stores), FirstLooks(Folders(stores.history))
        # The shapes of the entries that have come or gone, until they are counted again.
        self.reshaped: set[str] = set()
        self._unlisted: dict[str, list[str]] = {}
        self._missed_by: dict[bytes, str] = {}
        # By its key, a store's listing when it was last scanned, and whether it was judged then.
        self._listed: dict[str, tuple[Listing, object, bool]] = {}
        self.next_poll = 0.0
        # The same before each file was given to one store, and the keys of those that have changed since.
        self._listings: dict[str, Listing] = {}
        self._hinted: set[str] = set()
        # By their places, the documents that were read last, each with its stamp.
        self._latest: dict[tuple[str, str], tuple[str, Tracked]] = {}
        self._size, self._most, self._has_remnants = 0, _REMEMBERED, False

    def remember_little(self) -> None:
        """For a process that runs for months, and shows nothing."""
        self._most = _REMEMBERED // 16

    def forget(self) -> None:
        """For a cache that another process has written to."""
        self._listed.clear()
        self._latest, self._size = {}, 0

    def hint(self, paths: Set[Path]) -> None:
        """These have changed, so the next scan lists their stores."""
        named = set(map(str, paths))
        above = named.union(str(folder) for path in paths for folder in path.parents)
        self._hinted.update(
            key
            for key, store in self.document_stores.items()
            if (root := str(store.root)) in above or root.rpartition("/")[0] in named
        )

    def folders(self) -> set[Path]:
        """Those that hold documents, and those on the way there from their agent's home."""
        found: set[Path] = set()
        for key, listing in self._listings.items():
            store = self.document_stores[key]
            inner = {one.path.rpartition("/")[0] for one in listing if isinstance(one, Document)}
            for folder in (store.root / path for path in {"", *inner}):
                top = store.home if folder.is_relative_to(store.home) else store.root
                found.update((folder, *folder.parents[: len(folder.parts) - len(top.parts)]))
        return set(filter(os.path.isdir, found))

    def unread(self) -> list[tuple[DocumentStore, str]]:
        sql = "SELECT folder, problem FROM documents WHERE problem != '' ORDER BY folder, path"
        unlisted = ((key, problem) for key, found in self._unlisted.items() for problem in found)
        found = (*unlisted, *self._cache.run(sql))
        return [(self.document_stores[key], problem) for key, problem in found if key in self.document_stores]

    def problems(self, name: str = "") -> list[str]:
        """What was not read, of the sources of that name or of all."""
        said = (f"{store.owner}: {problem}" for store, problem in self.unread() if name in ("", store.name))
        return [*said, *filter(None, [self._tracker.problem])]

    def prompt_uses(self) -> Iterator[tuple[DocumentStore, PromptUse]]:
        """Of each always-loaded file, as it was last read. One that cannot be read is among the problems."""
        for key, path, use in self._cache.run("SELECT folder, path, use FROM documents WHERE use != ''"):
            if store := self.document_stores.get(key):
                size, limit, cut, *rest = json.loads(use)
                yield store, PromptUse(store.root / path, size, limit, range(*cut), *rest)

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

    def scan(self, *, judges: bool, due_only: bool) -> Generator[Progress, None, bool]:
        """Returns whether anything may have changed.

        Files are polled, since a system may give no events. Until a poll is due, only a `hint` is followed.
        """
        is_whole, hinted, self._hinted = (
            not due_only or time.monotonic() >= self.next_poll,
            self._hinted,
            set(),
        )
        if not (is_whole or hinted):
            return False
        spent, revision, listings = 0.0, self._stores.history.revision(), dict(self._listings)
        due = [
            one
            for one in self.document_stores.items()
            if is_whole or one[0] in hinted or one[0] not in listings
        ]
        for number, (key, store) in enumerate(due, 1):
            started = time.thread_time()
            listings[key] = list(store.documents())
            spent += time.thread_time() - started
            if number % _LISTED_AT_ONCE == 0:
                yield Progress("Checking the files", 0)
        self.next_poll = time.monotonic() + spent * _POLL_SHARE if is_whole else self.next_poll
        self._listings = listings = {key: listings[key] for key in self.document_stores if key in listings}
        listings, known = each_once(listings), dict(self._listed)
        listings = {key: listings[key] for key, _ in due}
        stale = [
            self.document_stores[key]
            for key, found in listings.items()
            if known.get(key) not in ((found, revision, True), (found, revision, judges))
        ]
        if not stale:
            return False
        self._tracker.problem = ""
        if unknown := [store for store in stale if store.key not in known]:
            self._tracker.record(lambda: self._first_looks.follow(unknown))
        for store in stale:
            yield from self._scan(store, listings[store.key], judges)
        if judges:
            looked = [one for one in stale if known.get(one.key, ())[::2] != (listings[one.key], True)]
            self._tracker.record(lambda: self._first_looks.end(looked))
        if self._has_remnants:
            self._cache.compact("entry_texts")
            self._has_remnants = False
        self._listed |= {store.key: (listings[store.key], revision, judges) for store in stale}
        return True

    def _scan(self, store: DocumentStore, listing: Listing, judges: bool) -> Iterator[Progress]:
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
        for one in missing(store, listing, known):
            # Several agents may have loaded it.
            if self._missed_by.setdefault(known[one.path].location, store.key) == store.key:
                documents[one.path] = one
        sql = "SELECT path, stamp, stage FROM documents WHERE folder = ?"
        cached = {path: (stamp, stage) for path, stamp, stage in self._cache.run(sql, [store.key])}
        for path in cached.keys() - documents.keys():
            self._drop(store.key, path)
        # Once a store has been judged, what changes in it is little, and its history should have it.
        judges = judges or any(stage for _, stage in cached.values())

        def is_current(document: Document) -> bool:
            if document.path not in cached:
                return False
            stamp, stage = str(cached[document.path][0]), int(cached[document.path][1])
            file = known.get(document.path) or self._file(store, document.path)
            return stamp == f"{document.stamp} {file.stamp}" and stage >= judges * (1 + self._tracker.records)

        changed = [one for one in documents.values() if one.path not in unnamed and not is_current(one)]
        changed.sort(key=lambda one: (one.loaded, one.modified))
        total, read = len(changed), self._read if judges else self._glance
        for step in count():
            until = time.monotonic() + _STEP_SECONDS
            with self._cache.writing() if changed else nullcontext():
                while changed and time.monotonic() < until:
                    path = changed.pop().path
                    with suppress(Refused):
                        read(store, store.document(path) or store.absent(path))
            # Ever more rarely, since each time goes through all that waits of its agent.
            if not changed or step & (step + 1) == 0:
                self._show()
            if total:
                yield Progress(f"Reading {store.name}", total - len(changed), total)
            if not changed:
                return

    def _glance(self, store: DocumentStore, document: Document) -> None:
        rows, problem, is_due = [], "", partial(self._is_first_look, store, document)
        try:
            text = self._tracker.glance(store, document, is_due)
            rows, problem = list(unjudged_rows(store, document, text)), _garbled(store, text.content)
        except Unreadable as error:
            problem = f"Skipped {store.root / document.path}: {error}."
        self._store(store.key, document.path, rows)
        stamp = f"{document.stamp} {self._file(store, document.path).stamp}"
        self._note(store.key, document.path, stamp, _Stage.READ, problem, "", None, False, False, 0, 0)

    def _file(self, store: DocumentStore, path: str) -> File:
        return self.files.at(store.folder.address(path))

    def _read(self, store: DocumentStore, document: Document) -> Tracked:
        """Raises Refused if it cannot be read."""
        place, location = (store.key, document.path), store.root / document.path
        is_listed = store.would_list(document.path)
        with self._cache.writing():
            flags = Flags(self._verdicts, store, document)
            try:
                tracked = self._tracker.look(
                    store, document, flags, partial(self._is_first_look, store, document)
                )
            except Unreadable as error:
                problem, stamp = f"Skipped {location}: {error}.", self._file(store, document.path).stamp
                self._store(*place, [])
                self._note(
                    *place,
                    f"{document.stamp} {stamp}",
                    _Stage.RECORDED,
                    problem,
                    "",
                    None,
                    False,
                    False,
                    0,
                    0,
                )
            else:
                problem, stamp = "", f"{document.stamp} {tracked.file.stamp}"
                sql = "SELECT 1 FROM documents WHERE folder = ? AND path = ? AND stamp = ? AND stage = ?"
                if is_listed and not self._cache.run(sql, [*place, stamp, _stage_of(tracked)]):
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
        state = fate_of(tracked) if tracked.difference.changes else None
        shown = document.loaded and not document.is_one_entry, document.is_one_entry
        size, count = (
            sum(map(len, tracked.current.lines)),
            sum(one.role.is_content for one in content.entries),
        )
        self._note(
            store.key,
            document.path,
            stamp,
            _stage_of(tracked),
            _garbled(store, content),
            _stored(use, document),
            state,
            *shown,
            size,
            count,
        )

    def _is_first_look(self, store: DocumentStore, document: Document) -> bool:
        """An import or a new project can bring into view a file that no agent has touched in our time."""
        is_old = bool(document.changed) and document.changed < (self.files.first_seen() or 0)
        return is_old or self._first_looks.is_due(store, document.kind)

    def _note(self, *row: object) -> None:
        self._cache.run("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def _remember(self, place: tuple[str, str], stamp: str, tracked: Tracked) -> None:
        def size_of(kept: tuple[str, Tracked] | None) -> int:
            return len(kept[1].current.content.data or b"") + _EACH if kept else 0

        self._size += size_of((stamp, tracked)) - size_of(self._latest.pop(place, None))
        self._latest[place] = stamp, tracked
        while self._size > self._most and len(self._latest) > 1:
            self._size -= size_of(self._latest.pop(next(iter(self._latest))))

    def _store(self, folder: str, path: str, rows: Sequence[EntryRow]) -> None:
        old = self.table.of_document(folder, path)
        self.table.replace(old, rows)
        if unjudged := {row.text for row in old if row.flags == UNCHECKED}:
            # What has gone before it was judged may have been a secret, and has no id to be scrubbed by.
            self._has_remnants |= bool(unjudged.difference(row.text for row in rows))
        shapes = {(row.shape, row.status, row.change) for row in old} ^ {
            (r.shape, r.status, r.change) for r in rows
        }
        self.reshaped |= {shape for shape, _, _ in shapes}
        self.waiting.take(rows, (row.id for row in old))

    def _opened(self, folder: str, path: str) -> tuple[DocumentStore, Document]:
        if (store := self.document_stores.get(folder)) is None:
            raise Refused(f"{path} is in {folder}, which is not open here.")
        return store, store.document(path) or store.absent(path)

    def put_up_for_review(self, folder: str, path: str, name: str) -> None:
        tracked = self.tracked(folder, path)
        self._tracker.record(lambda: self._tracker.put_up_for_review(tracked, name))
        self.tracked(folder, path)

    def form_of(self, folder: str, path: str) -> Form:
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
                self._show()
