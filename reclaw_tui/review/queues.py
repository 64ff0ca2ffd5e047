"""Everything that waits, kept true to the stores."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from reclaw_tui.journal.history import History
from reclaw_tui.model.changes import Decision, FileChange, RowChange
from reclaw_tui.model.items import WAITING, Item, Progress
from reclaw_tui.model.log import LogEntry
from reclaw_tui.recall.cache import Cache
from reclaw_tui.recall.record_index import RecordIndex
from reclaw_tui.review.entries.conflicts import PAIR_KIND, settled_entry_pair
from reclaw_tui.review.entries.ids import name_in
from reclaw_tui.review.entries.index import EntryIndex
from reclaw_tui.review.flagging import Flagger, in_order
from reclaw_tui.review.forgotten import Forgotten
from reclaw_tui.review.item_cache import ItemCache
from reclaw_tui.review.pending_items import PendingItems
from reclaw_tui.review.source import Source
from reclaw_tui.signals.rules import Rules
from reclaw_tui.sources.totalreclaw.items import Rows
from reclaw_tui.sources.totalreclaw.pairs import (
    Pair,
    both_valid,
    members_of,
    pair_id,
    pair_key,
    settled_item,
    stored_pair,
)
from reclaw_tui.sources.totalreclaw.reach import put_in_place
from reclaw_tui.sources.totalreclaw.said import Said
from reclaw_tui.storage.flag_settings import signature_of
from reclaw_tui.storage.review_state import SettledPair
from reclaw_tui.storage.schema import DEFERRALS
from reclaw_tui.storage.stores import Stores

_PAIRS_AT_ONCE = 50
_LOADED_AT_ONCE = 500
_INDEXED_WITH_A_DECISION = 40
_SCANNED = "scanned"
_RULES = "rules"
_PAIRS = ("pair:", f"{PAIR_KIND}:")


def _settled_item(settled: SettledPair) -> Item:
    return settled_item(settled) if settled.item.startswith("pair:") else settled_entry_pair(settled)


class Queues:
    """Long jobs are generators: between their steps, a decision can be made."""

    def __init__(
        self, stores: Stores, cache: Cache, rules: Rules, stale_after: float, sources: Sequence[Source]
    ) -> None:
        self._stores = stores
        self.cache = cache
        self.pending = PendingItems()
        self.index = RecordIndex(cache, stores)
        self.flagger = Flagger(self.index, stores.records, rules, stale_after, stores.drafts)
        self.item_cache = ItemCache(cache, stores.queued, Rows(self.flagger, stores).describe, self._place)
        self.forgotten = Forgotten(History(stores.database), rules)
        self.entries = EntryIndex(stores, cache, sources, self.flagger, self.pending, self.forgotten)
        self.said = Said(stores, cache)
        # Goes up whenever anything may have changed, decided items and the log included.
        self.revision = 0
        self._database_seen: tuple[int, int] | None = None
        # Pending drafts that merge two things. Those of two records are shown with that pair.
        self._merges: dict[str, Item] = {}
        self._pairs: dict[str, set[str]] = {}
        # The groups that have a rejected member.
        self._rejected: set[str] = set()

    def load(self) -> None:
        """Show what the cache holds, before anything is checked."""
        self.pending.set_deferrals(self._stores.review_state.deferrals())
        self.forgotten.reload()
        for _ in self._load():
            pass

    def _load(self) -> Iterator[Progress]:
        self._rejected = self.item_cache.rejected_groups()
        shown = {key for key in (*self.pending.keys(), *self._merges) if self.item_cache.can_hold(key)}
        if not shown:
            self._take(self.item_cache.waiting())
        keys = sorted(shown | self.item_cache.waiting_keys()) if shown else []
        for start in range(0, len(keys), _LOADED_AT_ONCE):
            batch = keys[start : start + _LOADED_AT_ONCE]
            waiting = self.item_cache.waiting_between(batch[0], batch[-1])
            for key in set(batch).difference(item.key for item in waiting):
                self._place(key, None)
            self._take(waiting)
            yield Progress("Checking the queues", 0)
        self.entries.load()
        self.revision += 1

    def _take(self, waiting: list[Item]) -> None:
        self.pending.put_all(self._with_past(item) for item in waiting if not item.members)
        for item in waiting:
            if item.members:
                self._place(item.key, item)

    def adopt_rules(self) -> None:
        """New rules change the cached flags, and nothing else that is cached."""
        signature = signature_of(self.flagger.rules)
        if self.cache.get(_RULES) != signature:
            with self.cache.writing():
                self.cache.run("UPDATE files SET stamp = '' WHERE waiting = 1")
                self.cache.run("UPDATE records SET flags = NULL WHERE flags IS NOT NULL")
                self.cache.run("UPDATE summaries SET flags = NULL")
                self.cache.run("UPDATE documents SET stamp = ''")
                self.cache.run("UPDATE entries SET digest = ''")
                self.cache.set(_RULES, signature)

    def refresh(self, paths: Iterable[Path] | None = None) -> Iterator[Progress]:
        """Catch up with the stores: with every file, or with those that a watcher saw change."""
        # The cache may have been emptied, here or by another process.
        if paths is None or self.cache.get(_SCANNED) is None:
            for folder in self._stores.queued.values():
                yield from self.item_cache.scan(folder)
            yield from self.item_cache.read_in_steps(put_in_place(self._stores, self.cache), "Moving files")
            if self.cache.get(_SCANNED) is None:
                self._database_seen = None
                self.cache.set(_SCANNED, "yes")
        else:
            yield from self._read_paths(paths)
        revision = self._stores.database.revision()
        if moved := revision != self._database_seen:
            yield from self.index.follow()
            self.pending.set_deferrals(self._stores.review_state.deferrals())
            self.reflag(self.forgotten.reload())
            for merge in list(self._merges.values()):
                self._place(merge.key, merge)
            self.revision += 1
        if refilled := self.cache.changed_by_others():
            yield from self._load()
        if moved or refilled:
            yield from self._find_pairs()
        self._database_seen = revision
        yield from self.item_cache.read_in_steps(self.item_cache.outdated(), "Checking drafts against memory")
        yield from self.entries.refresh(due_only=paths is not None)
        self.pending.wake()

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
            if inside and folder is self._stores.memories:
                # The row of a contradiction is made from its two memories.
                yield from self.item_cache.scan(self._stores.contradictions)

    def absorb(self, decision: Decision) -> None:
        """Show the effect of one of our own decisions at once, without looking at anything else."""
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
            summaries, records, self._database_seen = set(), set(), None
        with self.cache.writing():
            self.index.update_summaries(summaries)
            self.reread([*keys, *decision.subjects], records)
            self.index.vouch(self._database_seen)
        self.entries.absorb(decision)

    def reflag(self, digests: set[str]) -> None:
        """For statements that have been forgotten, or no longer are."""
        items = self.pending.stating(digests)
        self.entries.show_again(item.id for item in items if item.change)
        self.pending.put_all(self._with_past(item) for item in items if not item.change)

    def reread(self, keys: Sequence[str], record_ids: Iterable[str] = ()) -> None:
        """Bring these items and records up to date."""
        paired = {name for key in keys if key.startswith("pair:") for name in members_of(key)}
        with self.cache.writing():
            ids = self.index.update(sorted({*record_ids, *paired}))
            files = [key for key in keys if key.partition(":")[0] in self._stores.queued]
            self.item_cache.read(dict.fromkeys([*files, *(self.item_cache.outdated()[:50] if ids else ())]))
        for item in list(self._merges.values()):
            if ids.intersection(item.members):
                self._place(item.key, item)
        known = {key for name in ids for key in self._pairs.get(name, ())}
        for key in known | {pair_key(*pair) for pair in self.index.links.pairs(ids)}:
            self._place_pair(key)
        self.revision += 1

    def get(self, key: str) -> Item | None:
        if item := self.pending.get(key):
            return item
        if key.startswith(_PAIRS):
            settled = self._stores.review_state.settled_pair(key)
            return _settled_item(settled) if settled else None
        return self.item_cache.get(key)

    def public_id(self, item: Item) -> str:
        """Remnic's ids can repeat. Where one does, the path stands for it."""
        shared = item.key.startswith("remnic:") and len(self.item_cache.with_id(item.id)) > 1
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
        if len(names) < 2 or entry.action == "merge":
            return {}
        rows = {key: self.entries.table.get(name) for key, name in names.items()}
        return {key: (names[key], row.item().title if row else entry.title) for key, row in rows.items()}

    def decided(self, pane: str) -> list[Item]:
        settled = self._stores.review_state.settled_pairs() if pane == "conflicts" else []
        return [
            *self.item_cache.decided(pane),
            *(_settled_item(p) for p in settled if not self.pending.get(p.item)),
        ]

    def merge_drafts(self, key: str) -> list[Item]:
        """The pending merge drafts of a pair, newest first."""
        drafts = (item for item in self._merges.values() if pair_key(*item.members) == key)
        return sorted(drafts, key=lambda item: (-item.created, item.key))

    def pair(self, key: str) -> Pair | None:
        return stored_pair(self._stores, self.said, *members_of(key))

    def is_paired(self, record_id: str) -> bool:
        return bool(self._pairs.get(record_id))

    def _place(self, key: str, item: Item | None) -> None:
        self.revision += 1
        affected = [old] if (old := self._merges.pop(key, None)) else []
        if item and item.group_key:
            self._note_rejections(item.group_key)
        if item is None or item.status not in WAITING:
            self.pending.drop(key)
        elif item.kind == "draft" and len(set(item.members)) == len(item.members) == 2:
            self._merges[key] = item
            affected.append(item)
            if self.pair(pair_key(*item.members)):
                self.pending.drop(key)
            else:
                self.pending.put(item)
        else:
            self.pending.put(self._with_past(item))
        for merge in affected:
            self._place_pair(pair_key(*merge.members))

    def _note_rejections(self, group_key: str) -> None:
        if self.item_cache.is_rejected(group_key) != (group_key in self._rejected):
            self._rejected ^= {group_key}
            for member in self.pending.group(group_key):
                self.pending.put(self._with_past(member))

    def _with_past(self, item: Item) -> Item:
        """This flag changes with every rejection, so it is not cached with the others."""
        item = self.forgotten.flagged(item)
        flagged = item.group_key in self._rejected and "rejected-before" not in self.flagger.rules.off
        if flagged == ("rejected-before" in item.flags):
            return item
        return item._replace(flags=in_order(set(item.flags) ^ {"rejected-before"}))

    def _find_pairs(self) -> Iterator[Progress]:
        known = {key for keys in self._pairs.values() for key in keys}
        keys = sorted(known | {pair_key(*pair) for pair in self.index.links.pairs()})
        for done, key in enumerate(keys, 1):
            self._place_pair(key)
            if done % _PAIRS_AT_ONCE == 0:
                yield Progress("Finding conflicts", done, len(keys))

    def _place_pair(self, key: str) -> None:
        members = members_of(key)
        pair = self.pair(key)
        if pair and (self.merge_drafts(key) or self._is_open(pair, members)):
            self.pending.put(pair.item())
            for name in members:
                self._pairs.setdefault(name, set()).add(key)
        else:
            self.pending.drop(key)
            for name in members:
                self._pairs.get(name, set()).discard(key)

    def _is_open(self, pair: Pair, members: tuple[str, str]) -> bool:
        return not both_valid(self._stores, pair) and members in self.index.links.pairs(members[:1])
