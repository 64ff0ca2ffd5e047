"""Drafts of one record."""

from collections.abc import Sequence
from dataclasses import replace

from reclaw_tui.model.changes import Change, Decision
from reclaw_tui.model.clock import iso, now
from reclaw_tui.model.detail import Alert, Block, Heading, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.model.records import CATEGORIES, Draft, Record, record_of
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Options, changed_on_disk, is_undecided
from reclaw_tui.review.records import record_fields, record_item
from reclaw_tui.sources.totalreclaw import synced
from reclaw_tui.sources.totalreclaw.kinds.draft_files import DraftFileKind
from reclaw_tui.sources.totalreclaw.kinds.fields import edited_record
from reclaw_tui.sources.totalreclaw.kinds.records import partners_of_record
from reclaw_tui.sources.totalreclaw.kinds.unions import union_of_records
from reclaw_tui.sources.totalreclaw.said import says_otherwise
from reclaw_tui.storage.totalreclaw.drafts import new_draft_id
from reclaw_tui.text.phrases import listed, quoted
from reclaw_tui.text.safe import shorten


def _complete(record: Record) -> Record:
    """Fill what a draft made by hand may lack, as the plugin's capture would."""
    return replace(
        record,
        category=record.category or "procedure",
        summary=record.summary or shorten(record.details, 180),
    )


class DraftKind(DraftFileKind):
    noun = "a draft"

    def detail(self, item: Item, options: Options) -> list[Block]:
        draft = self.stored(item).value
        record = record_of(draft)
        shown: list[Block] = [Heading(draft.title, blocks.record_facts(record)), *self.standing(item)]
        shown += blocks.record_body(record)
        shown += synced.origin_blocks(self.stores, draft)
        if is_undecided(item):
            shown += blocks.alerts(
                self.concerns(item, draft), blocks.readable(record), self.conflicts.said.of
            )
            if record.category not in CATEGORIES:
                found = (
                    f"The category {quoted(record.category)} is not"
                    if record.category
                    else "It has no category"
                )
                shown.append(Alert(f"{found} of the plugin's: {', '.join(CATEGORIES)}."))
            shown += self._effect(draft)
        origin = f"{draft.id}, drafted {blocks.ago(draft.created_at)}"
        if draft.said_at or "conflict" in item.flags:
            origin += f", {blocks.said(draft.said)}"
        session = record.session_id and f"in the session {record.session_id}"
        return shown + section("", *map(blocks.muted, filter(None, (origin, session, *draft.notes))))

    def _effect(self, draft: Draft) -> list[Block]:
        if (twin := self.stores.records.identical_to(record_of(draft))) and twin.id not in draft.merged_from:
            return section("", "The same record is stored already, so this can only be rejected.")
        retired = f"It takes the place of {listed(draft.merged_from)}." if draft.merged_from else ""
        return self.effect(draft, lambda redacted: _complete(record_of(redacted)), retired)

    def storing(self, draft: Draft, at: str, options: Options) -> Decision:
        records, payload = self.stores.records, _complete(record_of(draft))
        if (twin := records.identical_to(payload)) and twin.id not in draft.merged_from:
            raise Refused(f"{quoted(draft.title)} is stored already, as {twin.id}. Reject it instead.")
        name = records.new_id(payload, at)
        while records.get(name):
            name = records.new_id(payload, name)
        record = replace(payload, id=name, created_at=at, validated_at=at)
        notes, said = synced.note_changes(self.stores, draft)
        return Decision("accept", draft.title, (), (records.insertion(record), *notes), said, made=name)

    def unstoring(self, draft: Draft) -> list[Change]:
        content = draft.content
        record = self.stores.records.identical_to(_complete(content)) if isinstance(content, Record) else None
        return [*self.stores.records.archival(record, "withdrawn")] if record else []

    def form(self, item: Item) -> Form:
        return Form("Edit the draft", "save", record_fields(record_of(self.stored(item).value)))

    def edit(self, item: Item, values: Values) -> Decision:
        stored = self.stored(item)
        before = record_of(stored.value)
        after, note = edited_record(before, values)
        said_at = iso(now()) if says_otherwise(before, after) else stored.value.said_at
        return self.revised(item, stored, replace(stored.value, content=after, said_at=said_at), note)

    def partners(self, item: Item) -> list[Item]:
        drafts = [other for other in self.queues.pending.waiting(item.pane) if other.kind == item.kind]
        return partners_of_record(self, item, record_of(self.stored(item).value), drafts)

    def _union(self, items: Sequence[Item]) -> Record:
        return union_of_records(
            [self._source(item) for item in sorted(items, key=lambda item: -self._said(item))]
        )

    def _said(self, item: Item) -> float:
        return (
            self.stored(item).value.said
            if item.kind == "draft"
            else self.conflicts.said.of(self._source(item))
        )

    def _source(self, item: Item) -> Record:
        if item.kind == "draft":
            return record_of(self.stored(item).value)
        record = self.stores.records.get(item.id)
        if record is None or record_item(record).version != item.version:
            raise changed_on_disk(item)
        return record

    def merge_form(self, items: Sequence[Item]) -> Form:
        names = [quoted(item.title) + (" (accepted)" if item.kind == "record" else "") for item in items]
        title = f"Merge {' with '.join(names)}" if len(items) == 2 else f"Merge {len(items)} drafts"
        return Form(title, "merge and accept", record_fields(self._union(items)))

    def merge(self, items: Sequence[Item], values: Values | None, options: Options) -> Decision:
        record, _ = edited_record(self._union(items), values or {})
        # A source that is itself a pending merge hands on its own sources.
        sources = dict.fromkeys(name for item in items for name in (item.id, *item.members))
        said = max(map(self._said, items))
        draft = Draft(
            new_draft_id(),
            record,
            excerpt=shorten(record.details, 500),
            merged_from=tuple(sources),
            said_at=iso(said) if said else "",
        )
        return self.new_merge(draft, values is not None, options)
