"""Accepted records."""

from dataclasses import asdict

from reclaw_tui.model.detail import Block, Heading, section
from reclaw_tui.model.items import Item, searchable
from reclaw_tui.model.records import Record
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Kind, Options, changed_on_disk
from reclaw_tui.stores.folder import version_of
from reclaw_tui.text.safe import shorten


def record_item(record: Record, status: str = "accepted") -> Item:
    return Item(
        key=f"record:{record.id}",
        id=record.id,
        kind="record",
        pane="memory",
        title=shorten(record.summary or record.details, 200),
        status=status,
        created=record.last_seen,
        version=version_of(repr(record).encode()),
        category=record.category,
        source=record.source,
        text=searchable(record.id, record.text),
    )


class RecordKind(Kind):
    noun = "an accepted record"

    def _record(self, item: Item) -> Record:
        record = self.stores.records.get(item.id) or self.stores.records.archived(item.id)
        if record is None:
            raise changed_on_disk(item)
        return record

    def detail(self, item: Item, options: Options) -> list[Block]:
        record = self._record(item)
        origin = f"{record.id}, stored {blocks.ago(record.created_at)}"
        return [
            Heading(record.summary, blocks.record_facts(record)),
            *blocks.record_body(record),
            *section("", *map(blocks.muted, filter(None, (origin, record.resolution_note)))),
        ]

    def facts(self, item: Item) -> dict[str, object]:
        return {"content": asdict(self._record(item))}
