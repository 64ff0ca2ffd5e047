"""Accepted records and session summaries."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from reclaw_tui.model.changes import Change, Decision
from reclaw_tui.model.clock import iso, local, now, parse_time
from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.forms import Form, Values
from reclaw_tui.model.items import Item
from reclaw_tui.model.log import past_tense
from reclaw_tui.model.logs.traces import NamedSession
from reclaw_tui.model.records import Draft, Record, Summary
from reclaw_tui.recall.rivals import rivals
from reclaw_tui.review.judging.flagging import STILL_ON_DISK
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Kind, Options, changed_on_disk
from reclaw_tui.review.records import record_fields, record_item, summary_fields
from reclaw_tui.signals.tidy import tidy_draft
from reclaw_tui.sources.totalreclaw.kinds.base import TotalReClawKind
from reclaw_tui.sources.totalreclaw.kinds.corrections import linked_following
from reclaw_tui.sources.totalreclaw.kinds.fields import edited_record, edited_summary
from reclaw_tui.sources.totalreclaw.kinds.origins import origin_of, said_in
from reclaw_tui.sources.totalreclaw.synced_lines import SyncedLines
from reclaw_tui.sources.totalreclaw.timeline import stored_timeline
from reclaw_tui.storage.totalreclaw import marks
from reclaw_tui.storage.totalreclaw.tables import Table
from reclaw_tui.text.phrases import counted, quoted
from reclaw_tui.text.safe import shorten
from reclaw_tui.text.secrets.finding import find_secrets

FORGOTTEN = "forgotten"
_EVENTS_SHOWN = 12


def partners_of_record(kind: Kind, item: Item, record: Record, drafts: Sequence[Item] = ()) -> list[Item]:
    """The item, and the record or draft that is most alike; failing that, a record on its subject."""
    index = kind.queues.index
    try:
        return kind.nearest(item, [*map(record_item, kind.queues.flagger.subjects.near(record)), *drafts])
    except Refused:
        if akin := [other for other in index.akin(record) if other.id not in item.members]:
            return [item, record_item(akin[0])]
        raise


class StoredKind(TotalReClawKind):
    """What records and summaries have in common."""

    after_decision: tuple[str, ...] = ("forget", "restore", "revalidate", "edit", "tidy")

    @property
    def table(self) -> Table[Any]:
        raise NotImplementedError

    @property
    def lines(self) -> SyncedLines:
        return SyncedLines(self.stores, self.history)

    def value(self, item: Item) -> Any:
        value = self.table.get(item.id) if item.status == "accepted" else self.table.archived(item.id)
        if value is None or record_item(value).version != item.version:
            raise changed_on_disk(item)
        return value

    def live(self, item: Item) -> Any:
        if item.status != "accepted":
            raise Refused(f"{quoted(item.title)} is {item.status}; restore it first.")
        return self.value(item)

    def facts(self, item: Item) -> dict[str, object]:
        return {"content": asdict(self.value(item))}

    def plain_text(self, item: Item) -> str:
        return str(self.value(item).text)

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        if action == "forget":
            return self.lines.leaving(
                self.changing(action, item, self.table.archival(self.live(item), FORGOTTEN))
            )
        if action == "tidy":
            before, after = self.tidying(item)
            tidied = self.changing(action, item, self.table.update(before.content, after.content))
            secrets = find_secrets(before.text, self.queues.flagger.rules.secret)
            tidied = replace(tidied, note=STILL_ON_DISK if secrets else "")
            if isinstance(before.content, Record) and isinstance(after.content, Record):
                return self.lines.rewording(tidied, before.content, after.content)
            return tidied
        if action != "restore":
            raise self.cannot(action)
        if item.status == "accepted" or self.table.get(item.id):
            raise Refused(f"{quoted(item.title)} is in the agent's memory already.")
        restored = self.changing(action, item, (*self.table.restoration(item.id), *self.on_restore(item)))
        return self.lines.returning(restored, item.id)

    def text_of(self, item: Item) -> str:
        return said_in(self.value(item))

    def origin(self, item: Item) -> NamedSession | None:
        return origin_of(self.value(item))

    def on_restore(self, item: Item) -> list[Change]:
        return []

    def tidying(self, item: Item) -> tuple[Draft, Draft]:
        draft = Draft(item.id, self.live(item))
        return draft, tidy_draft(draft, self.queues.flagger.rules)

    def changing(self, action: str, item: Item, changes: Sequence[Change]) -> Decision:
        if not changes:
            raise Refused(f"{quoted(item.title)} is unchanged.")
        return Decision(action, item.title, (item.key,), tuple(changes))

    def past(self, item: Item, value: Record | Summary, origin: str) -> list[Block]:
        """Its history, and its session's."""
        steps = [(entry, self.history.step(entry.step)) for entry in reversed(self.history.about(item.key))]
        decisions = [
            Line(
                f"{past_tense(entry.action).removesuffix(' of')} by {step.actor}"
                + (step.reason and f": {step.reason}"),
                _when(step.at),
            )
            for entry, step in steps
            if step
        ]
        events = stored_timeline(self.stores, value.session_id)[-_EVENTS_SHOWN:]
        timeline = [
            Line(
                f"{event.kind}: {shorten(event.text, 100)}",
                _when(event.at),
                "" if event.id == item.id else "muted",
            )
            for event in events
        ]
        return [
            *section("History", Line(f"{item.id} {origin}", _when(_began(value)), "muted"), *decisions),
            *(section(f"Session {value.session_id}", *timeline) if len(timeline) > 1 else []),
        ]

    def absence(self, item: Item) -> list[Block]:
        entries = self.table.archive(item.id) if item.status != "accepted" else []
        return [
            Alert(
                f"Out of recall: {entry.cause} {blocks.ago(entry.at)}"
                + (entry.replaced_by and f"; see {entry.replaced_by}")
                + "."
            )
            for entry in entries[:1]
        ]


def _began(value: Record | Summary) -> str:
    return value.created_at if isinstance(value, Record) else value.ended_at


def _when(stamp: str) -> str:
    moment = parse_time(stamp)
    return "unknown time    " if moment is None else local(moment)


class RecordKind(StoredKind):
    noun = "an accepted record"
    merged_by, mergeable_when = "draft", ("accepted",)

    @property
    def table(self) -> Table[Record]:
        return self.stores.records

    def detail(self, item: Item, options: Options) -> list[Block]:
        record: Record = self.value(item)
        live = item.status == "accepted"
        successor = self.queues.index.links.successor_of(record) if live else None
        concerns = (
            self.queues.flagger.of_stored(record, rivals(self.stores, self.queues.index, record))
            if live
            else []
        )
        return [
            Heading(
                record.title, (*blocks.record_facts(record), f"validated {blocks.ago(record.validated_at)}")
            ),
            *self.absence(item),
            *(
                [Alert(f"Superseded by {successor.id}. Only the plugin still recalls it.")]
                if successor
                else []
            ),
            *blocks.record_body(record),
            *blocks.alerts(concerns, blocks.readable(record), self.conflicts.said.of),
            *self.past(
                item, record, "was stored" + (record.resolution_note and f". {record.resolution_note}")
            ),
        ]

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        if action != "revalidate":
            return super().decide(action, item, options)
        record = self.live(item)
        return self.changing(
            action, item, self.table.update(record, replace(record, validated_at=iso(now())))
        )

    def partners(self, item: Item) -> list[Item]:
        return partners_of_record(self, item, self.live(item))

    def on_restore(self, item: Item) -> list[Change]:
        """While its winner says that it supersedes this one, recall would still leave it out."""
        record = self.value(item)
        winner = self.queues.index.links.successor_of(record)
        return [*self.table.update(winner, marks.unmarked(winner, record))] if winner else []

    def form(self, item: Item) -> Form:
        return Form("Edit the record", "save", record_fields(self.live(item)))

    def edit(self, item: Item, values: Values) -> Decision:
        record = self.live(item)
        edited, note = edited_record(record, values)
        # Whoever corrects a record has just checked it.
        checked = edited if edited == record else replace(edited, validated_at=iso(now()))
        decision = self.changing("edit", item, self.table.update(record, checked))
        return self.lines.rewording(replace(decision, note=note), record, checked)


class SummaryKind(StoredKind):
    noun = "a session summary"

    @property
    def table(self) -> Table[Summary]:
        return self.stores.summaries

    def detail(self, item: Item, options: Options) -> list[Block]:
        summary: Summary = self.value(item)
        concerns = self.queues.flagger.of_stored(summary, []) if item.status == "accepted" else []
        return [
            Heading(
                summary.title,
                ("session summary", summary.session_key, f"ended {blocks.ago(summary.ended_at)}"),
            ),
            *self.absence(item),
            *blocks.summary_body(summary),
            *blocks.alerts(concerns),
            *self.past(item, summary, "ended"),
        ]

    def form(self, item: Item) -> Form:
        return Form("Edit the summary", "save", summary_fields(self.live(item)))

    def edit(self, item: Item, values: Values) -> Decision:
        summary = self.live(item)
        edited, records = edited_summary(summary, values), self.stores.records
        linked = [
            change
            for record in filter(None, map(records.get, summary.linked_ids))
            for change in records.update(record, linked_following(record, summary, edited))
        ]
        decision = self.changing("edit", item, [*self.table.update(summary, edited), *linked])
        note = f"Its copy in {counted(len(linked), 'linked record')} was changed too." if linked else ""
        return replace(decision, subjects=(item.key, *self.stored_keys(linked)), note=note)
