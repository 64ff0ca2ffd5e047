"""Pairs of accepted records that contradict each other."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

from reclaw_tui.model.changes import Change, Decision
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.detail import Alert, Block, Heading, Line, Section, SideBySide, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.guard import Guard
from reclaw_tui.model.items import Item
from reclaw_tui.model.records import Record, record_of
from reclaw_tui.recall.rivals import BOTH_VALID
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import KEEPS, Options, changed_on_disk, is_undecided
from reclaw_tui.review.kinds.blocks import kept_note
from reclaw_tui.review.records import record_fields, record_item
from reclaw_tui.review.source import Context
from reclaw_tui.signals.claims import claim_of
from reclaw_tui.signals.relation import Relation, compare
from reclaw_tui.sources.totalreclaw.kinds.base import TotalReClawKind
from reclaw_tui.sources.totalreclaw.kinds.drafts import DraftKind
from reclaw_tui.sources.totalreclaw.kinds.fields import edited_record
from reclaw_tui.sources.totalreclaw.pairs import Pair
from reclaw_tui.sources.totalreclaw.synced_lines import SyncedLines
from reclaw_tui.storage.review_state import SettledPair
from reclaw_tui.storage.totalreclaw import marks
from reclaw_tui.text.diff import differing_spans
from reclaw_tui.text.phrases import quoted, relative


def _side(name: str, record: Record, other: Record, said: float) -> Section:
    def compared(text: str, theirs: str) -> Line:
        return Line(text, marks=tuple(differing_spans(text, theirs)[0]))

    lines = [
        *([compared(record.summary, other.summary)] if record.summary != other.summary else []),
        compared(blocks.readable(record), blocks.readable(other)),
        *blocks.command_lines(record.commands),
        *(blocks.muted(path) for path in record.files),
        blocks.muted(f"{blocks.said(said)}, {record.trust}, confidence {record.confidence:.2g}"),
        blocks.muted(record.id),
    ]
    return Section(f"{name}, {relative(now() - said)}" if said else name, tuple(lines))


def _standing(pair: Pair) -> list[Block]:
    older, newer = pair.older, pair.newer
    for name, winner, loser in (("newer", newer, older), ("older", older, newer)):
        if loser.id in winner.supersedes:
            return [Alert(f"The plugin chose the {name} one, but the agent still recalls both.")]
    if older.id in newer.conflicts_with or newer.id in older.conflicts_with:
        return [Alert("Deferred earlier; the agent still recalls both.")]
    return []


class PairKind(TotalReClawKind):
    noun = "a conflict"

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

    def facts(self, item: Item) -> dict[str, object]:
        pair = self._as_it_was(item)
        return {
            "older": asdict(pair.older) if pair else None,
            "newer": asdict(pair.newer) if pair else None,
            "older_said_at": iso(pair.older_said) if pair and pair.older_said else None,
            "newer_said_at": iso(pair.newer_said) if pair and pair.newer_said else None,
            "merge_drafts": [draft.id for draft in self.conflicts.merge_drafts(item.key)],
        }

    def plain_text(self, item: Item) -> str:
        pair = self._as_it_was(item)
        return f"{pair.older.text}\n\n{pair.newer.text}" if pair else item.title

    def detail(self, item: Item, options: Options) -> list[Block]:
        pair = self._pair(item) if is_undecided(item) else self._as_it_was(item)
        if pair is None:
            return [Heading(item.title, item.members), Alert("One of its records is no longer stored.")]
        why = "paired by hand or by the plugin"
        with Guard() as guard:
            verdict = compare(claim_of(pair.older), claim_of(pair.newer))
            why = why if verdict.relation is Relation.INDEPENDENT else verdict.reason
        names = {"Older": pair.older, "Newer": pair.newer}
        if not is_undecided(item):
            names = {
                f"{name} ({'kept' if self.stores.records.get(record.id) else 'archived'})": record
                for name, record in names.items()
            }
        left, right = names
        sides = SideBySide(
            _side(left, pair.older, pair.newer, pair.older_said),
            _side(right, pair.newer, pair.older, pair.newer_said),
        )
        shown: list[Block] = [
            Heading(pair.title, (pair.newer.category, guard.failure or why, item.id)),
            sides,
        ]
        if not is_undecided(item):
            return shown
        for draft in self.conflicts.merge_drafts(item.key):
            record = record_of(self._drafts.stored(draft).value)
            shown += section(
                f"Pending merge, {draft.id}", blocks.readable(record), *blocks.command_lines(record.commands)
            )
        effect = section("", blocks.muted("If one is kept, the agent is given only that."))
        return [shown[0], *_standing(pair), *shown[1:], *effect]

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        if action not in KEEPS:
            raise Refused(
                f"{item.id} is a conflict: resolve it with keep-newer, keep-older, keep-both or merge."
            )
        pair, table, at = self._pair(item), self.stores.records, iso(now())
        changes: list[Change] = []
        note = ""
        if action == "keep-both":
            changes += table.update(pair.older, marks.unmarked(pair.older, pair.newer))
            changes += table.update(pair.newer, marks.unmarked(pair.newer, pair.older))
        else:
            winner, loser = (pair.newer, pair.older) if action == "keep-newer" else (pair.older, pair.newer)
            changes += table.update(winner, marks.as_winner(winner, loser, at))
            changes += table.archival(loser, "lost a conflict", winner.id)
            note = kept_note(action, pair.older_said, pair.newer_said)
        outcome = BOTH_VALID if action == "keep-both" else "resolved"
        changes += self.stores.review_state.settle(
            pair.key, SettledPair(pair.key, outcome, at, pair.title, pair.contents)
        )
        drafts, retired = self._drafts.supersession(self.conflicts.merge_drafts(item.key))
        subjects = (item.key, *drafts, *self.stored_keys(changes))
        decision = Decision(action, pair.title, subjects, (*changes, *retired), note)
        return SyncedLines(self.stores, self.history).leaving(decision)

    def defer(self, item: Item, options: Options) -> list[Change]:
        pair, table = self._pair(item), self.stores.records
        return [
            *table.update(pair.older, marks.as_deferred(pair.older, pair.newer)),
            *table.update(pair.newer, marks.as_deferred(pair.newer, pair.older)),
        ]

    def cannot(self, action: str) -> Refused:
        if action == "edit":
            return Refused("To rewrite the two sides of a conflict as one, merge them.")
        return super().cannot(action)

    def partners(self, item: Item) -> list[Item]:
        return [item]

    def _sides(self, items: Sequence[Item]) -> list[Item]:
        if len(items) > 1:
            raise Refused("Conflicts are merged one at a time.")
        pair = self._pair(items[0])
        return [record_item(pair.older), record_item(pair.newer)]

    def _pending(self, item: Item) -> Item | None:
        return next(iter(self.conflicts.merge_drafts(item.key)), None)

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
