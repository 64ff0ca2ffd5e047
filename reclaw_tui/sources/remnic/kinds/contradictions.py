"""Pairs of Remnic's memories that it has found to contradict each other."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from reclaw_tui.model.changes import Change, Decision
from reclaw_tui.model.clock import iso, now, parse_time
from reclaw_tui.model.detail import Alert, Block, Heading, Line, Section, SideBySide, section
from reclaw_tui.model.errors import Refused, Unreadable
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.model.memories import Contradiction, Memory
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import KEEPS, Options, changed_on_disk, is_undecided
from reclaw_tui.review.kinds.blocks import kept_note
from reclaw_tui.sources.remnic.files.contradictions import BOTH_VALID
from reclaw_tui.sources.remnic.items import Dispute
from reclaw_tui.sources.remnic.kinds.base import RemnicKind
from reclaw_tui.sources.remnic.kinds.memories import MemoryKind
from reclaw_tui.sources.remnic.kinds.procedures import ProcedureKind
from reclaw_tui.storage.folder import Stored, version_of
from reclaw_tui.text.diff import differing_spans
from reclaw_tui.text.phrases import quoted, relative

_SOURCE = "contradiction-resolution"


def _side(name: str, memory: Memory, other: Memory) -> Section:
    standing = "" if memory.status == "active" else f" ({memory.status})"
    lines = (
        Line(memory.body, marks=tuple(differing_spans(memory.body, other.body)[0])),
        blocks.muted(blocks.said(memory.said)),
        blocks.muted(f"from {memory.source}, confidence {memory.confidence:.2g}"),
        blocks.muted(memory.id),
    )
    return Section(name + standing + (f", {relative(now() - memory.said)}" if memory.said else ""), lines)


class ContradictionKind(RemnicKind):
    noun = "a conflict"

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

    def _pending_merges(self, item: Item) -> list[Item]:
        pending = self.queues.pending
        rows = (
            row
            for pane in ("drafts", "procedures")
            for row in (*pending.waiting(pane), *pending.deferred(pane))
        )
        return [row for row in rows if row.members and set(row.members) == set(item.members)]

    def facts(self, item: Item) -> dict[str, object]:
        stored, dispute = self._read(item)
        older, newer, *_ = (*(asdict(side.value) for side in dispute.present), None, None)
        times = (iso(side.value.said) if side.value.said else None for side in dispute.present)
        older_said, newer_said, *_ = (*times, None, None)
        return {
            "older": older,
            "newer": newer,
            "older_said_at": older_said,
            "newer_said_at": newer_said,
            "merge_drafts": [draft.id for draft in self._pending_merges(item)],
            "verdict": stored.value.verdict,
            "rationale": stored.value.rationale,
        }

    def plain_text(self, item: Item) -> str:
        return "\n\n".join(side.value.body for side in self._read(item)[1].present) or item.title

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
        older, newer = (side.value for side in dispute.present)
        shown: list[Block] = [heading, SideBySide(_side("Older", older, newer), _side("Newer", newer, older))]
        if not is_undecided(item):
            return shown
        if item.status == "pending" and (parse_time(pair.deferred_until) or 0) > now():
            shown.append(Alert("Deferred earlier; the agent still recalls both."))
        for draft in self._pending_merges(item):
            shown += section(f"Pending merge, {draft.id}", draft.title)
        return shown + section("", blocks.muted("Keeping one supersedes the other. A merge replaces both."))

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        if action not in KEEPS:
            raise Refused(f"{item.id} is a conflict: resolve it with {', '.join(KEEPS)} or merge.")
        stored, dispute = self._read(item)
        folder, memories = self.remnic.contradictions, self.remnic.memories
        if action == "keep-both":
            changes = [folder.resolution(stored, BOTH_VALID, dispute.contents)]
            winner = note = ""
        else:
            kept, lost = dispute.present if action == "keep-older" else dispute.present[::-1]
            winner = kept.value.id
            verdict = "keep-a" if kept is dispute.sides[0] else "keep-b"
            changes = [folder.resolution(stored, verdict), memories.supersession(lost, winner)]
            note = kept_note(action, *(side.value.said for side in dispute.present))
        changes += (memories.supersession(self.load(memories, d), winner) for d in self._pending_merges(item))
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

    def partners(self, item: Item) -> list[Item]:
        return [item]

    def _sides(self, items: Sequence[Item]) -> list[Item]:
        """The newer first, since it leads the merge."""
        if len(items) > 1:
            raise Refused("Conflicts are merged one at a time.")
        keys = [self.remnic.memories.key(side.path) for side in self._read(items[0])[1].present[::-1]]
        self.queues.reread(keys)
        return list(filter(None, map(self.queues.get, keys)))

    def _rules(self, sides: Sequence[Item]) -> MemoryKind:
        kind = ProcedureKind if {side.kind for side in sides} == {"procedure"} else MemoryKind
        return kind(self.context)

    def merge_form(self, items: Sequence[Item]) -> Form:
        sides, pending = self._sides(items), self._pending_merges(items[0])
        rules = self._rules(sides)
        form = rules.merge_form(sides)
        fields = rules.form(pending[0]).fields if pending else form.fields
        return Form(f"Merge the two sides of {quoted(items[0].title)}", form.verb, fields)

    def merge(self, items: Sequence[Item], values: Values | None, options: Options) -> Decision:
        sides, pending = self._sides(items), self._pending_merges(items[0])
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
