"""Drafts of a session's summary, with their linked records."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from reclaw_tui.model.changes import Change, Decision
from reclaw_tui.model.detail import Block, Heading, Line, section
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.model.records import Draft, Record, Summary, summary_of
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Options, is_undecided
from reclaw_tui.review.records import summary_fields
from reclaw_tui.sources.totalreclaw.kinds.corrections import linked_following
from reclaw_tui.sources.totalreclaw.kinds.draft_files import DraftFileKind
from reclaw_tui.sources.totalreclaw.kinds.fields import edited_summary
from reclaw_tui.sources.totalreclaw.kinds.unions import union_of_summaries
from reclaw_tui.storage.totalreclaw.drafts import new_draft_id
from reclaw_tui.text.phrases import counted
from reclaw_tui.text.safe import shorten


def _same_text(first: Record, second: Record) -> bool:
    return (first.category, first.summary, first.details) == (second.category, second.summary, second.details)


def _with_summary(draft: Draft, summary: Summary) -> Draft:
    linked = tuple(linked_following(record, summary_of(draft), summary) for record in draft.linked)
    return replace(draft, content=summary, linked=linked)


class SessionKind(DraftFileKind):
    noun = "a session draft"

    def draft(self, item: Item) -> Draft:
        return self.stored(item).value

    def detail(self, item: Item, options: Options) -> list[Block]:
        draft = self.draft(item)
        summary = summary_of(draft)
        facts = (summary.session_key, summary.surface, f"ended {blocks.ago(summary.ended_at)}")
        origin = (f"{draft.id}, from {summary.source or 'an unknown source'}", *draft.notes)
        return [
            Heading(draft.title, facts),
            *self.standing(item),
            *self.body(draft, item, options),
            *section("", *map(blocks.muted, origin)),
        ]

    def body(self, draft: Draft, item: Item, options: Options) -> list[Block]:
        summary = summary_of(draft)
        linked = [
            Line(f"{record.category}: {shorten(record.details, 160)}", *self._tick(record, options))
            for record in draft.linked
        ]
        undecided = is_undecided(item)
        return [
            *(blocks.alerts(self.concerns(item, draft)) if undecided else []),
            *blocks.summary_body(summary),
            *section("Linked records", *linked),
            *(self._effect(draft, options) if undecided else []),
        ]

    @staticmethod
    def _tick(record: Record, options: Options) -> tuple[str, str]:
        return ("[ ]", "muted") if record.id in options.without else ("[x]", "")

    def _effect(self, draft: Draft, options: Options) -> list[Block]:
        kept = [record for record in draft.linked if record.id not in options.without]
        records = f"The agent can also recall {counted(len(kept), 'linked record')}." if kept else ""
        return self.effect(draft, summary_of, records, self._renaming(summary_of(draft))[1])

    def _renaming(self, summary: Summary) -> tuple[Summary, str]:
        """OpenClaw reuses ids and keys. The plugin would overwrite the earlier summary, or fail."""
        table = self.stores.summaries
        ids = (summary.session_id + (f"#{number}" if number > 1 else "") for number in count(1))
        keys = (summary.session_key + (f"#{number}" if number > 1 else "") for number in count(1))
        renamed = replace(
            summary,
            session_id=next(name for name in ids if not table.get(name)),
            session_key=next(key for key in keys if not table.with_key(key)),
        )
        if renamed.session_key != summary.session_key:
            return renamed, f"An earlier summary has its key, so it is kept as {renamed.session_key}."
        if renamed.session_id != summary.session_id:
            return renamed, f"An earlier summary has its id, so it is kept as {renamed.session_id}."
        return renamed, ""

    def storing(self, draft: Draft, at: str, options: Options) -> Decision:
        original, table = summary_of(draft), self.stores.records
        summary, note = self._renaming(original)
        linked: dict[str, Record] = {}
        changes = []
        for record in draft.linked:
            if record.id in options.without:
                continue
            name = record.id or table.new_id(record, at)
            while (holder := linked.get(name) or table.get(name)) and not _same_text(holder, record):
                name = table.new_id(record, name)
            own_session = record.session_id in ("", original.session_id)
            linked[name] = replace(
                record,
                id=name,
                session_id=summary.session_id if own_session else record.session_id,
                created_at=record.created_at or at,
                validated_at=record.validated_at or at,
            )
            changes += [] if holder else [table.insertion(linked[name])]
        summary = replace(
            summary, linked_ids=tuple(linked), summary_text=summary.summary_text or summary.composed_text()
        )
        changes.append(self.stores.summaries.insertion(summary))
        return Decision("accept", draft.title, (), tuple(changes), note, made=summary.session_id)

    def unstoring(self, draft: Draft) -> list[Change]:
        changes: list[Change] = []
        content = draft.content
        for summary in self.stores.summaries.made_from(content) if isinstance(content, Summary) else ():
            changes += self.stores.summaries.archival(summary, "withdrawn")
        for record in filter(None, map(self.stores.records.get, {record.id for record in draft.linked})):
            changes += self.stores.records.archival(record, "withdrawn")
        return changes

    def form(self, item: Item) -> Form:
        return Form("Edit the summary", "save", summary_fields(summary_of(self.draft(item))))

    def linked_records(self, item: Item) -> tuple[Record, ...]:
        return self.draft(item).linked

    def edited(self, draft: Draft, values: Values) -> Draft:
        return _with_summary(draft, edited_summary(summary_of(draft), values))

    def edit(self, item: Item, values: Values) -> Decision:
        stored = self.stored(item)
        return self.revised(item, stored, self.edited(stored.value, values))

    def partners(self, item: Item) -> list[Item]:
        return self.nearest(
            item, [other for other in self.queues.pending.waiting(item.pane) if other.kind == item.kind]
        )

    def _union(self, items: Sequence[Item]) -> Draft:
        drafts = [self.draft(item) for item in sorted(items, key=lambda item: -item.created)]
        return Draft(
            new_draft_id(),
            union_of_summaries([summary_of(draft) for draft in drafts]),
            linked=tuple(dict.fromkeys(record for draft in drafts for record in draft.linked)),
            merged_from=tuple(dict.fromkeys(name for item in items for name in (item.id, *item.members))),
        )

    def merge_form(self, items: Sequence[Item]) -> Form:
        fields = summary_fields(summary_of(self._union(items)))
        return Form(f"Merge {len(items)} session drafts", "merge and accept", fields)

    def merge(self, items: Sequence[Item], values: Values | None, options: Options) -> Decision:
        return self.new_merge(self.edited(self._union(items), values or {}), values is not None, options)
