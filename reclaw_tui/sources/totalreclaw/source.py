"""The accepted records and session summaries."""

from collections.abc import Iterator
from itertools import islice

from reclaw_tui.model.items import Item
from reclaw_tui.recall import ranking
from reclaw_tui.recall.answers import excerpt_of
from reclaw_tui.recall.synonyms import synonyms_for
from reclaw_tui.review.entries.old_source import Hit, Source
from reclaw_tui.sources.totalreclaw.kinds.records import archived_status, record_item
from reclaw_tui.storage.totalreclaw.tables import Records, Summaries


class TotalReClawSource(Source):
    name = "totalreclaw"

    @property
    def _tables(self) -> dict[str, Records | Summaries]:
        return {"record": self.stores.records, "summary": self.stores.summaries}

    @property
    def notice(self) -> str:
        return meaning.warning if (meaning := self.queues.index.meaning) else ""

    def search(self, query: str, limit: int, channel: str = "") -> list[Hit]:
        index = self.queues.index
        if not query.strip():
            return [
                Hit(record_item(value), 0.0, excerpt_of(value)) for value in islice(index.latest(), limit)
            ]
        ranked = ranking.rank(index, query, limit, synonyms_for(query, self.settings))
        return [
            Hit(
                record_item(match.document.value),
                match.parts.retrieval_relevance,
                excerpt_of(match.document.value),
            )
            for match in ranking.for_listing(ranked)[:limit]
        ]

    def everything(self) -> Iterator[tuple[Item, str]]:
        return ((record_item(value), value.text) for value in self.queues.index.latest())

    def archived(self) -> list[Item]:
        """What has left recall, most recently first."""
        entries = sorted(
            (e for t in self._tables.values() for e in t.archive()), key=lambda e: e.at, reverse=True
        )
        items: dict[str, Item] = {}
        for entry in entries:
            item = record_item(entry.value, archived_status(entry.cause))
            if not self._tables[item.kind].get(item.id):
                items.setdefault(item.key, item)
        return list(items.values())

    def get(self, key: str) -> Item | None:
        kind, _, name = key.partition(":")
        if (table := self._tables.get(kind)) is None:
            return None
        if value := table.get(name):
            return record_item(value)
        return next(
            (record_item(entry.value, archived_status(entry.cause)) for entry in table.archive(name)), None
        )

    def starting_with(self, prefix: str) -> list[Item]:
        live = [
            record_item(value) for table in self._tables.values() for value in table.starting_with(prefix)
        ]
        gone = (
            f"{kind}:{name}" for kind, table in self._tables.items() for name in table.archived_keys(prefix)
        )
        return [*live, *filter(None, map(self.get, gone))]
