"""Pairs of accepted records that contradict each other."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

from reclaw_tui.model.changes import Change, Decision
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.detail import Alert, Block, Heading, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.model.records import Record, record_of
from reclaw_tui.recall.rivals import BOTH_VALID
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Options, changed_on_disk, is_undecided
from reclaw_tui.review.kinds.conflict import ConflictKind, Side, only
from reclaw_tui.review.records import record_fields, record_item
from reclaw_tui.review.source import Context
from reclaw_tui.sources.totalreclaw.kinds.base import TotalReClawKind
from reclaw_tui.sources.totalreclaw.kinds.drafts import DraftKind
from reclaw_tui.sources.totalreclaw.kinds.fields import edited_record
from reclaw_tui.sources.totalreclaw.pairs import Pair
from reclaw_tui.sources.totalreclaw.synced_lines import SyncedLines
from reclaw_tui.storage.review_state import SettledPair
from reclaw_tui.storage.totalreclaw import marks
from reclaw_tui.text.phrases import quoted


def _standing(pair: Pair) -> list[Block]:
    older, newer = pair.older, pair.newer
    for name, winner, loser in (("newer", newer, older), ("older", older, newer)):
        if loser.id in winner.supersedes:
            return [Alert(f"The plugin chose the {name} one, but the agent still recalls both.")]
    if older.id in newer.conflicts_with or newer.id in older.conflicts_with:
        return [Alert("Deferred earlier; the agent still recalls both.")]
    return []


class PairKind(ConflictKind, TotalReClawKind):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._drafts = DraftKind(context)

    def _pair(self, item: Item) -> Pair:
        pair = self.conflicts.pair(item.key)
        if pair is None or pair.version != item.version:
            raise changed_on_disk(item)
        return pair

    def _as_it_was(self, item: Item) -> Pair | None:
        table = self.stores.records
        first, second = (table.get(name) or table.archived(name) for name in item.members)
        return Pair.of(first, second, self.conflicts.said) if first and second else None

    def sides(self, item: Item) -> list[Side]:
        if (pair := self._as_it_was(item)) is None:
            return []

        def side(record: Record, said: float) -> Side:
            title = (record.summary,) * (pair.older.summary != pair.newer.summary)
            facts = f"{blocks.said(said)}, {record.trust}, confidence {record.confidence:.2g}"
            more = [*blocks.command_lines(record.commands), *map(blocks.muted, (*record.files, facts))]
            standing = (
                "" if is_undecided(item) else "kept" if self.stores.records.get(record.id) else "archived"
            )
            return Side(record.id, (*title, blocks.readable(record)), said, more, asdict(record), standing)

        return [side(pair.older, pair.older_said), side(pair.newer, pair.newer_said)]

    def merge_drafts(self, item: Item) -> list[Item]:
        return self.conflicts.merge_drafts(item.key)

    def detail(self, item: Item, options: Options) -> list[Block]:
        pair = self._pair(item) if is_undecided(item) else self._as_it_was(item)
        if pair is None:
            return [Heading(item.title, item.members), Alert("One of its records is no longer stored.")]
        links = self.queues.statements.links_of(f"record:{pair.older.id}")
        reasons = (link.reason for link in links if link.key == f"record:{pair.newer.id}" and link.reason)
        why = next(reasons, "paired by hand or by the plugin" * is_undecided(item))
        heading = Heading(pair.title, (pair.newer.category, why, item.id))
        shown = [self.side_by_side(item, self.sides(item))]
        if not is_undecided(item):
            return [heading, *shown]
        for draft in self.merge_drafts(item):
            record = self._pending_record(draft)
            shown += section(
                f"Pending merge, {draft.id}", record.details, *blocks.command_lines(record.commands)
            )
        effect = section("", blocks.muted("If one is kept, the agent is given only that."))
        return [heading, *_standing(pair), *shown, *effect]

    def settling(self, action: str, item: Item, kept: int | None, options: Options) -> Decision:
        pair, table, at = self._pair(item), self.stores.records, iso(now())
        changes: list[Change] = []
        note = ""
        if kept is None:
            changes += table.update(pair.older, marks.unmarked(pair.older, pair.newer))
            changes += table.update(pair.newer, marks.unmarked(pair.newer, pair.older))
        else:
            winner, loser = (pair.newer, pair.older) if kept else (pair.older, pair.newer)
            changes += table.update(winner, marks.as_winner(winner, loser, at))
            changes += table.archival(loser, "lost a conflict", winner.id)
            note = self.kept_note(item, kept)
        outcome = BOTH_VALID if kept is None else "resolved"
        changes += self.stores.review_state.settle(
            pair.key, SettledPair(pair.key, outcome, at, pair.title, pair.contents)
        )
        drafts, retired = self._drafts.supersession(self.merge_drafts(item))
        subjects = (item.key, *drafts, *self.stored_keys(changes))
        decision = Decision(action, pair.title, subjects, (*changes, *retired), note)
        return SyncedLines(self.stores, self.history).leaving(decision)

    def defer(self, item: Item, options: Options) -> list[Change]:
        pair, table = self._pair(item), self.stores.records
        return [
            *table.update(pair.older, marks.as_deferred(pair.older, pair.newer)),
            *table.update(pair.newer, marks.as_deferred(pair.newer, pair.older)),
        ]

    def _sides(self, items: Sequence[Item]) -> list[Item]:
        pair = self._pair(only(items))
        return [record_item(pair.older), record_item(pair.newer)]

    def _pending(self, item: Item) -> Item | None:
        return next(iter(self.merge_drafts(item)), None)

    def _pending_record(self, draft: Item) -> Record:
        record = record_of(self._drafts.stored(draft).value)
        return replace(record, details=blocks.readable(record))

    def merge_form(self, items: Sequence[Item]) -> Form:
        form = self._drafts.merge_form(self._sides(items))
        draft = self._pending(items[0])
        fields = record_fields(self._pending_record(draft)) if draft else form.fields
        return replace(form, title=f"Merge the two sides of {quoted(items[0].title)}", fields=fields)

    def merge(self, items: Sequence[Item], values: Values | None, options: Options) -> Decision:
        sides, pending = self._sides(items), self._pending(items[0])
        if pending is None:
            return self._drafts.merge(sides, values, options)
        if values is None:
            raise Refused(f"Its merge is pending already, as {pending.id}.")
        stored = self._drafts.stored(pending)
        record, _ = edited_record(self._pending_record(pending), values)
        draft = replace(stored.value, content=record)
        return self._drafts.acceptance("merge", draft, partial(self.stores.drafts.revision, stored), options)
