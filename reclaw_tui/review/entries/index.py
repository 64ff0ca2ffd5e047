"""The entries of every source, kept true to their files, and their rows in Changes and Conflicts."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from reclaw_tui.model.changes import Decision, TextChange
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.flags import EXTERNAL
from reclaw_tui.model.items import Item, Progress
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.recall.index.statements import Statements
from reclaw_tui.recall.rivals import BOTH_VALID
from reclaw_tui.review.entries.conflicts import PAIR_KIND, EntryPair
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.labelled import require_labels
from reclaw_tui.review.entries.notes import Notes
from reclaw_tui.review.entries.rows import ACCEPTED, EntryRow, newest_changes
from reclaw_tui.review.entries.scanning import Scanner
from reclaw_tui.review.entries.table import EntryTable
from reclaw_tui.review.entries.texts.editing import Edits
from reclaw_tui.review.entries.texts.ids import key_of, name_in
from reclaw_tui.review.entries.waiting import Waiting
from reclaw_tui.review.judging.flagging import in_order
from reclaw_tui.review.judging.forgotten import FLAG as FORGOTTEN_BEFORE
from reclaw_tui.review.judging.forgotten import Forgotten
from reclaw_tui.review.judging.shapes import Shapes, is_log
from reclaw_tui.review.judging.verdicts import Verdicts
from reclaw_tui.review.pending_items import PendingItems
from reclaw_tui.storage.stores import Stores

_LOADED_AT_ONCE = 500


class EntryIndex:
    def __init__(
        self,
        stores: Stores,
        cache: Cache,
        document_stores: Sequence[DocumentStore],
        verdicts: Verdicts,
        pending: PendingItems,
        forgotten: Forgotten,
        statements: Statements,
        shapes: Shapes,
    ) -> None:
        self._statements, self._shapes = statements, shapes
        self._forgotten = forgotten
        self._stores, self.files = stores, stores.files
        self._cache = cache
        self._flagger = verdicts.flagger
        self._pending = pending
        self.document_stores = {store.key: store for store in document_stores}
        self.table = EntryTable(cache, self.document_stores, statements)
        self.waiting = Waiting(pending, self._waiting_items)
        self.scanner = Scanner(
            stores, cache, self.document_stores, self.table, verdicts, self.waiting, self._show
        )
        self.tracked = self.scanner.tracked
        self.notes = Notes(self.tracked, self.scanner.form_of)
        # Goes up whenever an entry may have changed.
        self.revision = 0
        self.pairs: dict[str, EntryPair] = {}
        # The entries whose only conflicts were settled as both valid.
        self._settled: set[str] = set()
        # By a flag that does not follow from the text, the ids of the entries that have it.
        self.flagged: dict[str, set[str]] = {}

    def flag(self, flag: str, names: set[str]) -> None:
        if changed := names ^ self.flagged.get(flag, set()):
            self.flagged[flag] = names
            self.show_again(changed)
            self.revision += 1

    def broken_links(self, row: EntryRow) -> list[str]:
        """Only where its store would have listed the file. No text is ever used as a path."""
        sql, store = (
            "SELECT 1 FROM documents WHERE folder = ? AND path = ? AND stamp NOT LIKE ' %'",
            self.document_stores.get(row.folder),
        )
        return [
            paths[0]
            for paths in (store.links_in(row.path, row.text) if store and ".md" in row.text else ())
            if store
            and store.would_list(paths[0])
            and not any(self._cache.run(sql, [row.folder, path]) for path in paths)
        ]

    def flags_of(self, row: EntryRow, linked: Mapping[str, set[str]] | None = None) -> tuple[str, ...]:
        """`linked` spares a query for each of many rows."""
        key = key_of(row.id)
        linked = self._statements.flags_of([key] if row.origin else []) if linked is None else linked
        flags = {*row.flags.split(), *linked.get(key, ())}
        flags.update(flag for flag, names in self.flagged.items() if row.id in names and row.is_present)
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
        self._show(self.table.where("folder = ? AND change != ''", store.key))
        self.scanner.next_poll = 0.0

    def load(self, top: int = 0) -> Iterator[Progress]:
        """Show what the cache holds, which another process may have filled; or only the `top` of it."""
        if not self.document_stores:
            return
        self.scanner.forget()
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

    def _show(self, rows: Sequence[EntryRow] = (), gone: Iterable[str] = ()) -> None:
        self.waiting.take(rows, gone)
        self.waiting.show()
        self.revision += 1

    def _waiting_items(self, rows: Sequence[EntryRow]) -> Iterator[Item]:
        linked = self._statements.flags_of([key_of(row.id) for row in rows if row.origin])
        for row in rows:
            item = self._shapes.applied(row.waiting(self.flags_of(row, linked)))
            is_unfolded = FORGOTTEN_BEFORE in item.flags and not is_log(item)
            item = item._replace(group_key="") if is_unfolded else item
            yield item._replace(group_key="", grounds="") if EXTERNAL in item.flags else item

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
        sides = (self.table.where("id IN (?, ?)", name_in(one), name_in(other)) for one, other in links)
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

    def read(self, *, due_only: bool = False) -> Iterator[Progress]:
        """Enough to search. A store that has never been judged is only read."""
        return self._scan(judges=False, due_only=due_only)

    def refresh(self, *, due_only: bool = False) -> Iterator[Progress]:
        return self._scan(judges=True, due_only=due_only)

    def _scan(self, **how: bool) -> Iterator[Progress]:
        if (yield from self.scanner.scan(**how)):
            self._show_pairs()
            self.show_again(row.id for row in self.waiting.rows.values() if ".md" in row.text)
            self.revision += 1

    def edits(self, places: Iterable[tuple[str, str]] = ()) -> Edits:
        """These files are read first, and what waits of them is brought up to date."""
        edits = Edits(
            partial(self.tracked, show=False), self.files.texts.load, partial(require_labels, self._flagger)
        )
        with self._cache.writing():
            for place in places:
                with suppress(Refused):
                    edits.of(*place)
        self._show()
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
        """A sentence for each always-loaded file that the decision adds to, if not all of it is given."""
        for change in decision.changes:
            if isinstance(change, TextChange) and change.file:
                store, (before, after) = (
                    self.document_stores[change.folder],
                    (len(text.data or b"") for text in change.file),
                )
                with suppress(Unreadable):
                    use = store.prompt_use(store.read(change.path)) if store.load_of(change.path) else None
                    if use and use.blocked:
                        yield use.warning
                    elif use and use.is_over and after > before:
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
