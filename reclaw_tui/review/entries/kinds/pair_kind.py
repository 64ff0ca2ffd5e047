"""Pairs of entries of an agent's files that contradict each other."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import product

from reclaw_tui.model.changes import Change, Decision, TextChange
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.detail import Block, Heading, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.model.statements import APART, CONFLICT, Link
from reclaw_tui.recall.rivals import BOTH_VALID
from reclaw_tui.review.entries.conflicts import EntryPair
from reclaw_tui.review.entries.kinds.kind import EntryKind
from reclaw_tui.review.entries.rows import EntryRow
from reclaw_tui.review.entries.texts.ids import key_of
from reclaw_tui.review.judging.evidence import where
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Options, changed_on_disk, is_undecided
from reclaw_tui.review.kinds.conflict import ConflictKind, Side, only
from reclaw_tui.storage.review_state import SettledPair
from reclaw_tui.text.diff import differing_spans
from reclaw_tui.text.phrases import quoted
from reclaw_tui.text.safe import collapse

_BETWEEN_CLAUSES = re.compile(r"[.;!?]\s+|[.;!?]$|,\s+(?:and|but|so|which|because)\s+(?=\S+\s+\S+\s+\S)")


def _clauses(text: str) -> list[str]:
    return list(filter(None, _BETWEEN_CLAUSES.split(text))) or [text]


def _in_dispute(wrong: str, right: str) -> tuple[str, str]:
    """Of the clauses that only one of them has, the two that are most alike."""
    olds, news = _clauses(wrong), _clauses(right)
    pairs = product([one for one in olds if one not in news], [one for one in news if one not in olds])
    return max(
        pairs,
        key=lambda pair: SequenceMatcher(None, pair[0].split(), pair[1].split()).ratio(),
        default=(wrong, right),
    )


def _corrected(text: str, wrong: str, right: str) -> str:
    """A summary of the wrong statement may have only its value."""
    if (start := text.replace("\n", " ").find(wrong.replace("\n", " "))) >= 0:
        return text[:start] + right + text[start + len(wrong) :]
    olds, news = differing_spans(wrong, right)
    if not len(olds) == len(news) == 1:
        return text
    return re.sub(
        rf"(?<!\w){re.escape(wrong[slice(*olds[0])])}(?!\w)", lambda _: right[slice(*news[0])], text
    )


class EntryPairKind(ConflictKind):
    @cached_property
    def _entries(self) -> EntryKind:
        return EntryKind(self.context)

    def _as_it_is(self, item: Item) -> EntryPair | None:
        rows = [row for name in item.members if (row := self.queues.entries.table.get(name))]
        if len(rows) < 2:
            return None
        pair = EntryPair.of(*rows)
        return EntryPair.of(*(self._dated(row, self._link(pair, n).said) for n, row in enumerate(pair)))

    def _dated(self, row: EntryRow, said: str) -> EntryRow:
        """A sentence of a topic file is as old as the first version that had it, and kept it since."""
        if row.is_file:
            with suppress(Refused):
                file = self.queues.entries.tracked(row.folder, row.path).file
                own = (one for one in self.stores.files.texts.blocks_of(file.id) if one.id == row.id)
                for block in sorted(own, key=lambda block: -block.at):
                    if collapse(said) not in collapse(block.text):
                        break
                    if block.at and block.at < row.created:
                        row = row._replace(created=block.at, guessed=block.first_look)
        return row

    def _pair(self, item: Item) -> EntryPair:
        self.queues.entries.reread([item.key])
        if (pair := self._as_it_is(item)) is None or pair.contents != item.version:
            raise changed_on_disk(item)
        return pair

    def _link(self, pair: EntryPair, to: int) -> Link:
        """With the sentence of that side which is in dispute."""
        key, links = key_of(pair[to].id), self.queues.statements.links_of(key_of(pair[1 - to].id))
        return next((link for link in links if link.key == key), Link(key, CONFLICT, said=pair[to].text))

    def sides(self, item: Item) -> list[Side]:
        def side(pair: EntryPair, place: int) -> Side:
            row = pair[place]
            content = {"id": row.id, **self._entries.row_facts(row.item()), "created_at": iso(row.created)}
            more = [blocks.muted(APART.join(filter(None, (where(row.item()), row.heading))))]
            return Side(
                row.id, (self._link(pair, place).said,), row.created * (not row.guessed), more, content
            )

        return [side(pair, 0), side(pair, 1)] if (pair := self._as_it_is(item)) else []

    def is_ordered(self, item: Item) -> bool:
        return (pair := self._as_it_is(item)) is None or pair.is_ordered

    def _dispute(self, pair: EntryPair, kept: int) -> tuple[str, str]:
        """What the loser says, and what the winner says instead."""
        return _in_dispute(self._link(pair, 1 - kept).said, self._link(pair, kept).said)

    def _corrects(self, pair: EntryPair, kept: int) -> bool:
        """The loser stays if its agent is not given the winner, or if it says more than what was wrong."""
        loser = pair[1 - kept]
        wrong, _ = self._dispute(pair, kept)
        others = (one for one in _clauses(loser.text) if collapse(one) not in collapse(wrong))
        is_more = any(collapse(one) not in collapse(pair[kept].text) for one in others)
        return is_more or pair.older.reader != pair.newer.reader

    def detail(self, item: Item, options: Options) -> list[Block]:
        if (pair := self._as_it_is(item)) is None:
            return [Heading(item.title, item.members)]
        fates = ["is corrected" if self._corrects(pair, kept) else "leaves its file" for kept in (0, 1)]
        effect = f"If the left is kept, the right {fates[0]}. If the right is, the left {fates[1]}."
        effect = f"If one is kept, the other {fates[0]}." if fates[0] == fates[1] else effect
        heading = Heading(item.title, (self._link(pair, 0).reason, item.id))
        return [heading, self.side_by_side(item, self.sides(item)), *section("", effect * is_undecided(item))]

    def defer(self, item: Item, options: Options) -> list[Change]:
        """It changes nothing, and tells the log which files it is about."""
        return [TextChange(*place) for place in {(row.folder, row.path): None for row in self._pair(item)}]

    def settling(self, action: str, item: Item, kept: int | None, options: Options) -> Decision:
        pair = self._pair(item)
        if kept is None:
            both = Decision(action, item.title, (), (*self.defer(item, options),))
            return self._noted(item, pair, both, BOTH_VALID)
        loser = pair[1 - kept]
        if self._corrects(pair, kept):
            wrong, right = self._dispute(pair, kept)
            text, *fields = (
                (one.label, _corrected(one.value, wrong, right))
                for one in self._entries.form(loser.item()).fields
            )
            decision = self._entries.rewriting(action, [loser.item()], text[1], tuple(fields))
            note = f"{where(loser.item())} now says {quoted(right)}."
        else:
            decision = self._entries.decide("forget", loser.item(), options)
            note = f"The other has left {loser.path}."
        return self._noted(
            item, pair, replace(decision, action=action, title=item.title, note=note), "resolved"
        )

    def _noted(self, item: Item, pair: EntryPair, decision: Decision, outcome: str) -> Decision:
        settled = SettledPair(item.key, outcome, iso(now()), item.title, pair.contents)
        changes = (*decision.changes, *self.stores.review_state.settle(item.key, settled))
        return replace(decision, subjects=(item.key, *decision.subjects), changes=changes)

    def merge_form(self, items: Sequence[Item]) -> Form:
        return self._entries.merge_form([row.item() for row in self._pair(only(items))])

    def merge(self, items: Sequence[Item], values: Values | None, options: Options) -> Decision:
        pair = self._pair(only(items))
        return self._noted(
            items[0], pair, self._entries.merge([row.item() for row in pair], values, options), "merged"
        )
