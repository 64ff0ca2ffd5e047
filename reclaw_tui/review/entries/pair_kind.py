"""Pairs of entries of an agent's files that contradict each other."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from reclaw_tui.model.changes import Change, Decision, TextChange
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.detail import Block, Heading, Line, Section, SideBySide, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.model.statements import APART
from reclaw_tui.recall.rivals import BOTH_VALID
from reclaw_tui.review.entries.conflicts import EntryPair
from reclaw_tui.review.entries.ids import key_of
from reclaw_tui.review.entries.kind import EntryKind
from reclaw_tui.review.entries.rows import EntryRow
from reclaw_tui.review.evidence import where as place_of
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import KEEPS, Kind, Options, changed_on_disk, is_undecided
from reclaw_tui.storage.review_state import SettledPair
from reclaw_tui.text.diff import differing_spans
from reclaw_tui.text.phrases import relative


def _side(name: str, row: EntryRow, other: EntryRow) -> Section:
    text = Line(row.text, marks=tuple(differing_spans(row.text, other.text)[0]))
    where = blocks.muted(APART.join(filter(None, (place_of(row.item()), row.heading)))), blocks.muted(row.id)
    return Section(f"{name}, {relative(now() - row.created)}", (text, *where))


class EntryPairKind(Kind):
    noun = "a conflict"

    @cached_property
    def _entries(self) -> EntryKind:
        return EntryKind(self.context)

    def _as_it_is(self, item: Item) -> EntryPair | None:
        rows = [row for name in item.members if (row := self.queues.entries.table.get(name))]
        return EntryPair.of(*rows) if len(rows) == 2 else None

    def _pair(self, item: Item) -> EntryPair:
        self.queues.entries.reread([item.key])
        if (pair := self._as_it_is(item)) is None or pair.contents != item.version:
            raise changed_on_disk(item)
        return pair

    def detail(self, item: Item, options: Options) -> list[Block]:
        if (pair := self._as_it_is(item)) is None:
            return [Heading(item.title, item.members)]
        sides = SideBySide(_side("Older", *pair), _side("Newer", pair.newer, pair.older))
        links = self.queues.statements.links_of(key_of(pair.older.id))
        reasons = (link.reason for link in links if link.key == key_of(pair.newer.id))
        effect = "If one is kept, the lines of the other leave their file." if is_undecided(item) else ""
        return [Heading(item.title, (*reasons, item.id)), sides, *section("", effect)]

    def facts(self, item: Item) -> dict[str, object]:
        def side(row: EntryRow) -> dict[str, object]:
            return {"id": row.id, **self._entries.row_facts(row.item()), "created_at": iso(row.created)}

        pair = self._as_it_is(item)
        return {"older": pair and side(pair.older), "newer": pair and side(pair.newer), "merge_drafts": []}

    def plain_text(self, item: Item) -> str:
        return "\n\n".join(row.text for row in pair) if (pair := self._as_it_is(item)) else item.title

    def defer(self, item: Item, options: Options) -> list[Change]:
        """It changes nothing, and tells the log which files it is about."""
        return [TextChange(*place) for place in {(row.folder, row.path): None for row in self._pair(item)}]

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        if action not in KEEPS:
            raise Refused(
                f"{item.id} is a conflict: resolve it with keep-newer, keep-older, keep-both or merge."
            )
        pair = self._pair(item)
        if action == "keep-both":
            return self._settling(
                item, pair, Decision(action, item.title, (), (*self.defer(item, options),)), BOTH_VALID
            )
        loser = pair.older if action == "keep-newer" else pair.newer
        forgetting = self._entries.decide("forget", loser.item(), options)
        note = f"The other has left {loser.path}."
        return self._settling(
            item, pair, replace(forgetting, action=action, title=item.title, note=note), "resolved"
        )

    def _settling(self, item: Item, pair: EntryPair, decision: Decision, outcome: str) -> Decision:
        settled = SettledPair(item.key, outcome, iso(now()), item.title, pair.contents)
        changes = (*decision.changes, *self.stores.review_state.settle(item.key, settled))
        return replace(decision, subjects=(item.key, *decision.subjects), changes=changes)

    def cannot(self, action: str) -> Refused:
        if action == "edit":
            return Refused("To rewrite the two sides of a conflict as one, merge them.")
        return super().cannot(action)

    def partners(self, item: Item) -> list[Item]:
        return [item]

    def _sides(self, items: Sequence[Item]) -> list[Item]:
        if len(items) > 1:
            raise Refused("Conflicts are merged one at a time.")
        return [row.item() for row in self._pair(items[0])]

    def merge_form(self, items: Sequence[Item]) -> Form:
        return self._entries.merge_form(self._sides(items))

    def merge(self, items: Sequence[Item], values: Values | None, options: Options) -> Decision:
        merging = self._entries.merge(self._sides(items), values, options)
        return self._settling(items[0], self._pair(items[0]), merging, "merged")
