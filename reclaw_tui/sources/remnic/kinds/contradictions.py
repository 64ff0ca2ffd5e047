"""Pairs of Remnic's memories that it has found to contradict each other."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from reclaw_tui.model.changes import Change, Decision
from reclaw_tui.model.clock import now, parse_time
from reclaw_tui.model.detail import Alert, Block, Heading, section
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.model.memories import Contradiction, Memory
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Options, changed_on_disk, is_undecided
from reclaw_tui.review.kinds.conflict import ConflictKind, Side, only
from reclaw_tui.sources.remnic.files.contradictions import BOTH_VALID
from reclaw_tui.sources.remnic.items import Dispute
from reclaw_tui.sources.remnic.kinds.base import RemnicKind
from reclaw_tui.sources.remnic.kinds.memories import MemoryKind
from reclaw_tui.sources.remnic.kinds.procedures import ProcedureKind
from reclaw_tui.storage.disk.folder import Stored, version_of
from reclaw_tui.text.phrases import quoted

_SOURCE = "contradiction-resolution"


class ContradictionKind(ConflictKind, RemnicKind):
    def _read(self, item: Item) -> tuple[Stored[Contradiction], Dispute]:
        folder = self.remnic.contradictions
        try:
            stored = folder.load(item.path)
        except Unreadable:
            stored = None
        if stored is None:
            raise changed_on_disk(item)
        dispute = Dispute(stored.value, folder.sides(stored.value))
        if is_undecided(item) and dispute.version(version_of(stored.content)) != item.version:
            raise changed_on_disk(item)
        return stored, dispute

    def merge_drafts(self, item: Item) -> list[Item]:
        pending = self.queues.pending
        rows = (
            row
            for pane in ("drafts", "procedures")
            for row in (*pending.waiting(pane), *pending.deferred(pane))
        )
        return [row for row in rows if row.members and set(row.members) == set(item.members)]

    def sides(self, item: Item) -> list[Side]:
        def side(memory: Memory) -> Side:
            facts = blocks.said(memory.said), f"from {memory.source}, confidence {memory.confidence:.2g}"
            more, standing = list(map(blocks.muted, facts)), memory.status * (memory.status != "active")
            return Side(memory.id, (memory.body,), memory.said, more, asdict(memory), standing)

        return [side(stored.value) for stored in self._read(item)[1].present]

    def facts(self, item: Item) -> dict[str, object]:
        pair = self._read(item)[0].value
        return {**super().facts(item), "verdict": pair.verdict, "rationale": pair.rationale}

    def detail(self, item: Item, options: Options) -> list[Block]:
        _, dispute = self._read(item)
        pair = dispute.pair
        facts = (
            item.category,
            f"Remnic: {pair.rationale or pair.verdict}",
            f"confidence {pair.confidence:.2g}",
        )
        heading = Heading(item.title, (*facts, pair.namespace and f"namespace {pair.namespace}", item.id))
        if len(dispute.present) < 2:
            return [heading, Alert("One of its memories is no longer stored.")]
        shown = [heading, self.side_by_side(item, self.sides(item))]
        if not is_undecided(item):
            return shown
        if item.status == "pending" and (parse_time(pair.deferred_until) or 0) > now():
            shown.append(Alert("Deferred earlier; the agent still recalls both."))
        for draft in self.merge_drafts(item):
            shown += section(f"Pending merge, {draft.id}", draft.title)
        return shown + section("", blocks.muted("Keeping one supersedes the other. A merge replaces both."))

    def settling(self, action: str, item: Item, kept: int | None, options: Options) -> Decision:
        stored, dispute = self._read(item)
        folder, memories = self.remnic.contradictions, self.remnic.memories
        if kept is None:
            changes = [folder.resolution(stored, BOTH_VALID, dispute.contents)]
            winner = note = ""
        else:
            winner, lost = dispute.present[kept].value.id, dispute.present[1 - kept]
            verdict = "keep-a" if dispute.present[kept] is dispute.sides[0] else "keep-b"
            changes = [folder.resolution(stored, verdict), memories.supersession(lost, winner)]
            note = self.kept_note(item, kept)
        changes += (memories.supersession(self.load(memories, d), winner) for d in self.merge_drafts(item))
        return self._rules([]).decision(action, item, changes, note)

    def defer(self, item: Item, options: Options) -> list[Change]:
        return [self.remnic.contradictions.deferral(self._read(item)[0], options.until)]

    def expiry_warning(self, item: Item, until: float) -> str:
        ends = (parse_time(side.value.expires_at) for side in self._read(item)[1].present)
        expiring = any(end and end < until for end in ends)
        return "Remnic will delete one of the two before then, as it expires." if expiring else ""

    def reopen(self, item: Item) -> Decision:
        stored, dispute = self._read(item)
        if Dispute(replace(stored.value, resolution=""), dispute.sides).status != "pending":
            raise Refused(
                f"The two sides of {quoted(item.title)} no longer conflict; restore the one that lost."
            )
        return Decision(
            "reopen", item.title, (item.key,), (self.remnic.contradictions.resolution(stored, None),)
        )

    def _sides(self, items: Sequence[Item]) -> list[Item]:
        """The newer first, since it leads the merge."""
        keys = [self.remnic.memories.key(side.path) for side in self._read(only(items))[1].present[::-1]]
        self.queues.reread(keys)
        return list(filter(None, map(self.queues.get, keys)))

    def _rules(self, sides: Sequence[Item]) -> MemoryKind:
        kind = ProcedureKind if {side.kind for side in sides} == {"procedure"} else MemoryKind
        return kind(self.context)

    def merge_form(self, items: Sequence[Item]) -> Form:
        sides, pending = self._sides(items), self.merge_drafts(items[0])
        rules = self._rules(sides)
        form = rules.merge_form(sides)
        fields = rules.form(pending[0]).fields if pending else form.fields
        return Form(f"Merge the two sides of {quoted(items[0].title)}", form.verb, fields)

    def merge(self, items: Sequence[Item], values: Values | None, options: Options) -> Decision:
        sides, pending = self._sides(items), self.merge_drafts(items[0])
        if pending and values is None:
            raise Refused(f"Its merge is pending already, as {pending[0].id}.")
        rules = self._rules(sides)
        if values is not None:
            values = {**{field.label: field.value for field in self.merge_form(items).fields}, **values}
        lowest = min(rules.stored(side).value.confidence for side in sides)
        merged = replace(
            rules.merged(sides, values), source=_SOURCE, tags=(_SOURCE, "merge"), confidence=lowest
        )
        return rules.merger(merged, [*sides, *pending], options)
