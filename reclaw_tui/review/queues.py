"""Everything that waits, kept true to the stores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from reclaw_tui.journal.history import History
from reclaw_tui.model.changes import Decision, FileChange, RowChange
from reclaw_tui.model.errors import NotAnItem, Unreadable
from reclaw_tui.model.items import QUEUES, WAITING, Item, Progress
from reclaw_tui.model.log import ARRANGING, LogEntry
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.recall.index.record_index import RecordIndex
from reclaw_tui.recall.rivals import members_of, pair_id
from reclaw_tui.review.entries.conflicts import PAIR_KIND, settled_entry_pair
from reclaw_tui.review.entries.index import EntryIndex
from reclaw_tui.review.entries.texts.ids import name_in
from reclaw_tui.review.item_cache import TOP_ROWS, Described, ItemCache, newest_waiting, unreadable
from reclaw_tui.review.judging.comparing import Comparing
from reclaw_tui.review.judging.flagging import Flagger, in_order, with_links
from reclaw_tui.review.judging.forgotten import Forgotten
from reclaw_tui.review.judging.shapes import Shapes
from reclaw_tui.review.judging.verdicts import Verdicts
from reclaw_tui.review.pending_items import PendingItems
from reclaw_tui.review.queue_owner import QueueOwner
from reclaw_tui.review.record_checks import RecordChecks
from reclaw_tui.signals.rules import Rules
from reclaw_tui.storage.disk.folder import Folder, version_of
from reclaw_tui.storage.review_state import SettledPair
from reclaw_tui.storage.sqlite.schema import DEFERRALS
from reclaw_tui.storage.stores import Stores

_LOADED_AT_ONCE = 500
_LONG_QUEUE = 2000
_INDEXED_WITH_A_DECISION = 40
_COMPARED_WITH_A_DECISION = 10
_SCANNED = "scanned"
_PAIRS = ("pair:", f"{PAIR_KIND}:")


def _record_ids(keys: Iterable[str]) -> set[str]:
    return {key.removeprefix("record:") for key in keys if key.startswith("record:")}


class Queues:
    """Long jobs are generators: between their steps, a decision can be made."""

    def __init__(
        self, stores: Stores, cache: Cache, rules: Rules, stale_after: float, owners: Sequence[QueueOwner]
    ) -> None:
        self._stores = stores
        self._owners = owners
        self._owner_of = {folder.name: owner for owner in owners for folder in owner.folders}
        self.cache = cache
        self.pending = PendingItems()
        self.index = RecordIndex(cache, stores)
        self.flagger = Flagger(self.index, stores, rules, stale_after)
        self.verdicts = Verdicts(self.index, self.flagger)
        self.statements = self.index.statements
        self._comparing = Comparing(cache, self.statements, self.flagger.subjects)
        self.statements.is_open = lambda name: name in stores.writers or name in stores.queued
        self.shapes = Shapes(cache, History(stores), rules.off)
        self._reshaped: set[str] = set()
        self.item_cache = ItemCache(cache, self.statements, stores.queued, self._describe, self._place)
        self.forgotten = Forgotten(History(stores), rules)
        documents = [store for owner in owners for store in owner.document_stores]
        self.entries = EntryIndex(
            stores,
            cache,
            documents,
            self.verdicts,
            self.pending,
            self.forgotten,
            self.statements,
            self.shapes,
        )
        # Goes up whenever anything may have changed, decided items and the log included.
        self.revision = 0
        # Goes up when another program has changed a store.
        self.outside_revision = 0
        # Each is told of our own decisions.
        self.listeners: list[Callable[[Decision], None]] = []
        self.checks = RecordChecks(stores.database, self.index)
        self._documents_seen = -1
        self._history_seen: object = None
        self.is_partial = False
        # The groups that have a rejected member.
        self._rejected: set[str] = set()

    @property
    def is_cached(self) -> bool:
        return self.cache.get(_SCANNED) is not None

    def changed(self) -> None:
        """Have the console draw again."""
        self.revision += 1

    def load(self, top_first: bool = False) -> None:
        """Show what the cache holds, before anything is checked.

        With `top_first`, only the top of a long queue. The next refresh begins with the rest.
        """
        self.pending.set_deferrals(self._stores.review_state.deferrals())
        self.forgotten.reload()
        self.is_partial = top_first and any(
            one.has_waiting(_LONG_QUEUE) for one in (self.item_cache, self.entries)
        )
        for _ in self._load(top_only=self.is_partial):
            pass

    def _load(self, top_only: bool = False) -> Iterator[Progress]:
        self._rejected = self.item_cache.rejected_groups()
        self.shapes.reload()
        hidden = (key for owner in self._owners for key in owner.hidden_keys())
        shown = {key for key in (*self.pending.keys(), *hidden) if self.item_cache.can_hold(key)}
        if not shown:
            tops = (item for pane in QUEUES for item in newest_waiting(self.cache, pane, TOP_ROWS))
            self._take(self.item_cache.of_open(tops) if top_only else self.item_cache.waiting())
        keys = sorted(shown | self.item_cache.waiting_keys()) if shown else []
        for start in range(0, len(keys), _LOADED_AT_ONCE):
            batch = keys[start : start + _LOADED_AT_ONCE]
            waiting = self.item_cache.waiting_between(batch[0], batch[-1])
            for key in set(batch).difference(item.key for item in waiting):
                self._place(key, None)
            self._take(waiting)
            yield Progress("Reading the queues", start, len(keys) * self.is_partial)
        yield from self.entries.load(TOP_ROWS * top_only)
        self.revision += 1

    def _take(self, waiting: list[Item]) -> None:
        self.pending.put_all(self._judged([item for item in waiting if not item.members]))
        for item in waiting:
            if item.members:
                self._place(item.key, item)

    def read(self) -> Iterator[Progress]:
        """Only what a search needs: the rows of memory, and their text index."""
        yield from self.index.follow()
        for folder in self._stores.queued.values():
            yield from self.item_cache.scan(folder) if folder.holds_memory else ()
        yield from self.entries.read()

    def refresh(self, paths: Iterable[Path] | None = None) -> Iterator[Progress]:
        """Read and judge: every file, or those that a watcher saw change."""
        if self.is_partial:
            yield Progress("Reading the queues", 0, _LONG_QUEUE)
            yield from self._load()
            self.is_partial = False
        before = self.revision
        # The cache may have been emptied, here or by another process.
        if paths is None or self.cache.get(_SCANNED) is None:
            for folder in self._stores.queued.values():
                yield from self.item_cache.scan(folder)
            for owner in () if self._stores.database.read_only else self._owners:
                yield from self.item_cache.read_in_steps(owner.put_in_place(), "Moving files")
            if self.cache.get(_SCANNED) is None:
                self.checks.checked = None
                self.cache.set(_SCANNED, "yes")
        else:
            yield from self._read_paths(paths)
        yield from self._follow_database(may_put_off=paths is not None)
        yield from self._comparing.titles()
        yield from self.show_links()
        self.outside_revision += self.revision != before
        yield from self.entries.refresh(due_only=paths is not None)
        yield from self._follow_documents()
        yield from self._comparing.steps()
        yield from self.show_links()
        self.pending.wake()

    def _follow_database(self, may_put_off: bool) -> Iterator[Progress]:
        glance = self.checks.glance(may_put_off)
        if glance.needs_check:
            yield from self.index.follow()
        seen, self._history_seen = self._history_seen, self._stores.history.revision()
        if glance.has_moved or glance.needs_check or seen != self._history_seen:
            self.pending.set_deferrals(self._stores.review_state.deferrals())
            self.reflag(self.forgotten.reload())
            self.show_shapes(self.shapes.reload_mutes())
            self.revision += 1
        if refilled := self.cache.changed_by_others():
            yield from self._load()
        if glance.needs_check or refilled:
            self.checks.start_over()
            yield from self._follow_records(None)
        elif glance.inserted:
            yield from self._follow_records(_record_ids(glance.inserted))
        self.checks.conclude(glance)

    def _follow_documents(self) -> Iterator[Progress]:
        if self._documents_seen != self.entries.revision:
            self._documents_seen = self.entries.revision
            for folder in self._stores.queued.values():
                yield from self.item_cache.scan(folder) if folder.follows_documents else ()

    def _compare_newest(self, records: int = 0) -> None:
        """A first look may still have thousands to compare, which is the next refresh's work."""
        for _ in chain(self._comparing.steps(_COMPARED_WITH_A_DECISION + records), self.show_links()):
            pass

    def show_links(self) -> Iterator[Progress]:
        """Bring the rows up to date with what comparing and counting have found."""
        shapes, self._reshaped, self.entries.scanner.reshaped = (
            self._reshaped | self.entries.scanner.reshaped,
            set(),
            set(),
        )
        self.show_shapes(self.shapes.recount(shapes))
        if keys := self.statements.touched:
            self.statements.touched = set()
            self._show_again(filter(None, map(self.item_cache.get, filter(self.pending.get, keys))))
            self.entries.show_links(keys)
            self.revision += 1
            yield from self._follow_records(_record_ids(keys))

    def show_shapes(self, shapes: set[str]) -> None:
        self._show_again(item for shape in shapes for item in self.item_cache.waiting_with_shape(shape))
        self.entries.show_shapes(shapes)

    def _show_again(self, cached: Iterable[Item]) -> None:
        self.pending.put_all(self._judged([item for item in cached if not item.members]))

    def _read_paths(self, paths: Iterable[Path]) -> Iterator[Progress]:
        paths = list(paths)
        for folder in self._stores.queued.values():
            roots = {*folder.roots, *(root.resolve() for root in folder.roots)} if paths else ()
            inside = {str(p.relative_to(root)) for p in paths for root in roots if p.is_relative_to(root)}
            if any(path == "." or (folder.descends(path) and not Path(path).suffix) for path in inside):
                yield from self.item_cache.scan(folder)
            else:
                changed = self.item_cache.changed(folder, filter(folder.holds, map(folder.listed_as, inside)))
                yield from self.item_cache.read_in_steps(changed, f"Reading {folder.name}")
            for name in folder.dependents if inside else ():
                yield from self.item_cache.scan(self._stores.queued[name])

    def absorb(self, decision: Decision) -> None:
        """Show the effect of our own decisions, given as one, without looking at anything else."""
        files = [change for change in decision.changes if isinstance(change, FileChange)]
        keys = [
            self._stores.queued[change.folder].key(change.path)
            for change in files
            if change.folder in self._stores.queued and self._stores.queued[change.folder].holds(change.path)
        ]
        for row in decision.changes:
            if isinstance(row, RowChange) and row.table == DEFERRALS:
                self.pending.set_deferral(row.key, self._stores.review_state.deferred_until(row.key))
        summaries = self._stores.summaries.touched_by(decision.changes)
        records = self._stores.records.touched_by(decision.changes)
        if len(summaries) + len(records) > _INDEXED_WITH_A_DECISION:
            # An import. The next refresh indexes it, as it would the plugin's writes.
            summaries, records, self.checks.checked = set(), set(), None
        with self.cache.writing():
            self.index.update_summaries(summaries)
            self._reread([*keys, *decision.subjects], records)
            self.index.vouch(self.checks.checked)
        self.entries.absorb(decision)
        for _ in self._follow_documents():
            pass
        self._compare_newest(len(records))
        for listener in self.listeners:
            listener(decision)

    def reflag(self, digests: set[str]) -> None:
        """For statements that have been forgotten, or no longer are."""
        items = self.pending.stating(digests)
        self.entries.show_again(item.id for item in items if item.change)
        self._show_again(filter(None, (self.item_cache.get(item.key) for item in items if not item.change)))

    def reread(self, keys: Sequence[str], record_ids: Iterable[str] = ()) -> None:
        """Bring these items and records up to date."""
        self._reread(keys, record_ids)
        self._compare_newest()

    def _reread(self, keys: Sequence[str], record_ids: Iterable[str]) -> None:
        paired = {name for key in keys if key.startswith("pair:") for name in members_of(key)}
        with self.cache.writing():
            ids = self.index.update(sorted({*record_ids, *paired}))
            files = [key for key in keys if key.partition(":")[0] in self._stores.queued]
            self.item_cache.read(dict.fromkeys(files))
        for _ in self._follow_records(ids):
            pass
        self.revision += 1

    def _follow_records(self, ids: set[str] | None) -> Iterator[Progress]:
        return (progress for owner in self._owners for progress in owner.follow_records(ids))

    def get(self, key: str) -> Item | None:
        if item := self.pending.get(key):
            return item
        if key.startswith(_PAIRS):
            settled = self._stores.review_state.settled_pair(key)
            return self._settled_item(settled) if settled else None
        return self.item_cache.get(key)

    def public_id(self, item: Item) -> str:
        folder = self._stores.queued.get(item.key.partition(":")[0])
        shared = folder and folder.ids_repeat and len(self.item_cache.with_id(item.id)) > 1
        return item.path if shared else item.id

    def id_of(self, subjects: Sequence[str]) -> str:
        """The id of what a decision was about, which may no longer exist."""
        key = subjects[0] if subjects else ""
        if key.startswith(_PAIRS):
            return pair_id(key)
        item = self.item_cache.get(key)
        folder, _, path = key.partition(":")
        if item is None and folder in self._stores.queued:
            return self._stores.queued[folder].id_of(path)
        return self.public_id(item) if item else path

    def parts_of(self, entry: LogEntry) -> dict[str, tuple[str, str]]:
        """If one decision covered several entries of a file: by its key, the id and the title of each."""
        names = {key: name for key in entry.subjects if (name := name_in(key))}
        if len(names) < 2 or not name_in(entry.subjects[0]) or entry.action in ("merge", *ARRANGING):
            return {}
        rows = {key: self.entries.table.get(name) for key, name in names.items()}
        unnamed = f"one of {entry.title}"
        return {key: (names[key], row.item().title if row else unnamed) for key, row in rows.items()}

    def decided(self, pane: str) -> list[Item]:
        settled = self._stores.review_state.settled_pairs() if pane == "conflicts" else []
        return [
            *self.item_cache.decided(pane),
            *(self._settled_item(p) for p in settled if not self.pending.get(p.item)),
        ]

    def _settled_item(self, settled: SettledPair) -> Item:
        items = (owner.settled_item(settled) for owner in self._owners)
        return next(filter(None, items), None) or settled_entry_pair(settled)

    def _describe(self, folder: Folder[Any], path: str) -> Described | None:
        """None for a file that belongs in no pane."""
        content, owner = None, self._owner_of[folder.name]
        try:
            if (content := folder.read(path)) is None:
                return None
            found = owner.describe(folder.key(path), path, folder.parse(path, content), version_of(content))
        except NotAnItem:
            return None
        except Unreadable as error:
            found = unreadable(folder, path, error, version_of(content or b""))
        return found and found._replace(item=found.item._replace(agent=found.item.agent or owner.name))

    def _place(self, key: str, item: Item | None) -> None:
        self.revision += 1
        if item and item.group_key:
            self._note_rejections(item.group_key)
        self._reshaped.update(one.shape for one in (item, self.pending.get(key)) if one)
        item = self._judged([item])[0] if item and item.status in WAITING else None
        if self._owner_of[key.partition(":")[0]].place(key, item):
            return
        if item:
            self.pending.put(item)
        else:
            self.pending.drop(key)

    def _note_rejections(self, group_key: str) -> None:
        if self.item_cache.is_rejected(group_key) != (group_key in self._rejected):
            self._rejected ^= {group_key}
            self._show_again(self.item_cache.waiting_in(group_key))

    def linked(self, items: Sequence[Item]) -> list[Item]:
        """With the flags that comparing has found."""
        found = self.statements.flags_of([item.key for item in items])
        return [with_links(item, found.get(item.key, ()), self.flagger.rules.off) for item in items]

    def _judged(self, cached: Sequence[Item]) -> list[Item]:
        """With all that depends on other items and on past decisions."""
        return [self.shapes.applied(self._with_past(item)) for item in self.linked(cached)]

    def _with_past(self, item: Item) -> Item:
        """This flag changes with every rejection, so it is not cached with the others."""
        item = self.forgotten.flagged(item)
        flagged = item.group_key in self._rejected and "rejected-before" not in self.flagger.rules.off
        if flagged == ("rejected-before" in item.flags):
            return item
        return item._replace(flags=in_order(set(item.flags) ^ {"rejected-before"}))
