"""Marking what a decision forgets, and taking its copies out in the same undo step."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from reclaw_tui.journal.history import History
from reclaw_tui.model.changes import Decision, Removal
from reclaw_tui.model.detail import Block, Line, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.items import Item
from reclaw_tui.model.log import LogEntry
from reclaw_tui.model.records import Record, Summary
from reclaw_tui.review.copies.finding import Copy, Finder, without
from reclaw_tui.review.copies.removals import of_entry, of_stored, removals_of
from reclaw_tui.review.entries.rows import ACCEPTED, EntryRow
from reclaw_tui.review.entries.texts.ids import key_of
from reclaw_tui.review.judging.forgotten import mark
from reclaw_tui.review.kinds.base import Kind, Options
from reclaw_tui.review.queues import Queues
from reclaw_tui.review.records import record_item
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.phrases import listed
from reclaw_tui.text.statements import as_said, digest_of

_NAMED = 4
# Before the key of the item that a copy went with, among the subjects of the copy's decision.
_WITH = "with:"


def _some(names: Sequence[str]) -> str:
    names = list(dict.fromkeys(names))
    return listed([*names[:_NAMED], f"{len(names) - _NAMED:,} more"] if names[_NAMED + 1 :] else names)


class Copies:
    def __init__(self, stores: Stores, queues: Queues, kinds: Mapping[str, Kind]) -> None:
        self._stores = stores
        self._queues = queues
        self._kinds = kinds
        self._history = History(stores)
        self._finder = Finder(stores, queues)

    def marked(self, decision: Decision) -> Decision:
        """With what it removes, and with the marks by which that is known if it comes back."""
        from reclaw_tui.text.secrets.finding import find_secrets

        if not (removals := removals_of(decision, self._stores, self._queues)):
            return decision
        leaving, marks = set(decision.subjects), []
        for number, removal in enumerate(removals):
            copies = self._finder.copies(removal, leaving)
            removals[number] = replace(removal, has_copies=bool(copies))
            is_repeat = any(copy.is_twin and copy.name.startswith(removal.path) for copy in copies)
            forgets = not (is_repeat or removal.reworded or decision.action.startswith("keep-"))
            # A scrub could not reach the digest of a secret.
            if forgets and not find_secrets(removal.text, self._queues.flagger.rules.secret):
                marks.append(mark(digest_of(removal.text, removal.topic), removal.key))
        return replace(decision, subjects=(*decision.subjects, *marks), removals=tuple(removals))

    def follow(self, decision: Decision, apply: Callable[[Decision], Decision], named: Set[str]) -> str:
        """Once it is applied. Returns what to say. `named` are the items that the same action decides."""
        removals, leaving = [one for one in decision.removals if one.has_copies], {*decision.subjects}
        taken: list[str] = []
        problems: list[str] = []
        staying: dict[str, str] = {}
        while removals:
            found = [
                (removal, copy)
                for removal in removals
                for copy in self._finder.copies(removal, leaving)
                if copy.key not in named
            ]
            staying |= {copy.key: copy.name for _, copy in found if not copy.follows}
            removals = []
            for pairs, plan in self._plans([pair for pair in found if pair[1].follows]):
                copies, origins = [copy for _, copy in pairs], (_WITH + removal.key for removal, _ in pairs)
                leaving.update(copy.key for copy in copies)
                try:
                    planned = plan()
                    done = apply(replace(planned, subjects=(*planned.subjects, *origins)))
                except Refused as error:
                    problems.append(f"A copy is still in {_some([copy.name for copy in copies])}: {error}")
                    continue
                taken += (
                    copy.name.rpartition(":")[0] if isinstance(copy.holder, EntryRow) else copy.name
                    for copy in copies
                )
                leaving.update(done.subjects)
                removals += done.removals
        names = [name for key, name in staying.items() if key not in leaving]
        texts = [as_said(removal.text) for removal in decision.removals]
        for source in self._queues.entries.document_stores.values() if texts else ():
            names += source.other_copies(texts)
        said = (
            f"Its copies have left {_some(taken)}." if taken else "",
            *problems,
            f"The same words are still in {_some(names)}." if names else "",
        )
        return " ".join(filter(None, said))

    def bring_back(
        self, decision: Decision, reverse: Callable[[LogEntry], Decision], named: Set[str]
    ) -> None:
        """Once items are restored, so are the copies that went with them and with nothing else."""
        back = set(decision.subjects)
        for key in (keys := list(decision.subjects)):
            steps = [entry.step for entry in self._history.about(key)[1:2]]
            for entry in self._history.about(_WITH + key):
                origins = {name.removeprefix(_WITH) for name in entry.subjects if name.startswith(_WITH)}
                is_new = entry.subjects[0] not in back and named.isdisjoint(entry.subjects)
                if entry.step in steps and origins <= back and is_new:
                    with suppress(Refused):
                        back.update(reverse(entry).subjects)
                        keys.append(entry.subjects[0])

    def _plans(
        self, found: Sequence[tuple[Removal, Copy]]
    ) -> Iterator[tuple[list[tuple[Removal, Copy]], Callable[[], Decision]]]:
        """One decision for each record, summary and file."""
        by_holder: dict[object, list[tuple[Removal, Copy]]] = defaultdict(list)
        for removal, copy in found:
            row = copy.holder
            by_holder[(row.folder, row.path) if isinstance(row, EntryRow) else copy.key].append(
                (removal, copy)
            )
        # A record takes its own lines out of the notes, so it goes first.
        for pairs in sorted(by_holder.values(), key=lambda pairs: isinstance(pairs[0][1].holder, EntryRow)):
            copies, holder = [copy for _, copy in pairs], pairs[0][1].holder
            if isinstance(holder, Record):
                yield pairs, partial(self._kinds["record"].decide, "forget", record_item(holder), Options())
            elif isinstance(holder, Summary):
                yield pairs, partial(self._trimming, holder, [removal.text for removal, _ in pairs])
            elif isinstance(holder, EntryRow) and (names := self._present(holder, copies)):
                yield pairs, partial(self._removing, holder, names)

    def _present(self, row: EntryRow, copies: Sequence[Copy]) -> list[str]:
        ids = self._queues.entries.tracked(row.folder, row.path).current.ids
        keys = {copy.key for copy in copies}
        return [name for name in ids if key_of(name) in keys]

    def _trimming(self, summary: Summary, texts: Sequence[str]) -> Decision:
        trimmed, item = summary, record_item(summary)
        for text in texts:
            fields: dict[str, Any] = without(trimmed, text)
            trimmed = replace(trimmed, **fields)
        changes = self._stores.summaries.update(
            summary, replace(trimmed, summary_text=trimmed.composed_text())
        )
        return Decision("edit", item.title, (item.key,), tuple(changes))

    def _removing(self, row: EntryRow, names: Sequence[str]) -> Decision:
        edit = self._queues.entries.edits().of(row.folder, row.path)
        current = edit.tracked.current
        for top in map(current.places.__getitem__, names):
            for place in (top, *current.under(top)):
                edit.remove(current.ids[place])
        return Decision("forget", row.item().title, tuple(map(key_of, names)), tuple(edit.changes()))

    def blocks(self, item: Item) -> list[Block]:
        """What would go with it, so that no key removes more than was shown."""
        removals: list[Removal] = []
        if item.kind == "note" and not item.copies:
            row = self._queues.entries.table.get(item.id)
            removals = [of_entry(row)] if row and row.status == ACCEPTED else []
        elif item.kind in ("record", "summary") and item.status == "accepted":
            value = (self._stores.records if item.kind == "record" else self._stores.summaries).get(item.id)
            removals = of_stored(value) if value else []
        copies = [copy for one in removals for copy in self._finder.copies(one, [item.key]) if copy.follows]
        return section("Copies that go with it", *([Line(_some([c.name for c in copies]))] if copies else []))
