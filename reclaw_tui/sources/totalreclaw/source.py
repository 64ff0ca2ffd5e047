"""TotalReClaw's drafts and open sessions, and the records and summaries that were accepted."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from math import inf
from typing import ClassVar

from reclaw_tui.model.audience import Audience
from reclaw_tui.model.items import Item, Progress
from reclaw_tui.model.records import Buffer, Draft, Record
from reclaw_tui.recall.answers import excerpt_of
from reclaw_tui.recall.rivals import pair_key
from reclaw_tui.review.abilities import Arriving
from reclaw_tui.review.item_cache import Described
from reclaw_tui.review.judging.flagging import in_order, without_weaker
from reclaw_tui.review.records import RECORDS, archived_status, record_item
from reclaw_tui.review.source import Findings, Hit, Search, Trust
from reclaw_tui.sources.totalreclaw import reach
from reclaw_tui.sources.totalreclaw.conflicts import Conflicts
from reclaw_tui.sources.totalreclaw.items import Rows
from reclaw_tui.sources.totalreclaw.pairs import settled_item
from reclaw_tui.storage.review_state import SettledPair
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores
from reclaw_tui.storage.totalreclaw.tables import Records, Summaries


class TotalReClawSource(Arriving):
    name = RECORDS
    trust = Trust.REVIEWED
    kinds: ClassVar = {
        "draft": f"{__package__}.kinds.drafts:DraftKind",
        "session": f"{__package__}.kinds.sessions:SessionKind",
        "buffer": f"{__package__}.kinds.buffers:BufferKind",
        "pair": f"{__package__}.kinds.conflicts:PairKind",
        "record": f"{__package__}.kinds.records:RecordKind",
        "summary": f"{__package__}.kinds.records:SummaryKind",
    }

    def __init__(self, stores: Stores, settings: Settings) -> None:
        super().__init__(stores, settings)
        self.folders = stores.drafts, stores.buffers
        self._listed_at = -1

    @cached_property
    def conflicts(self) -> Conflicts:
        return Conflicts(self.stores, self.queues)

    def describe(self, key: str, path: str, value: Draft | Buffer, version: str) -> Described:
        return Rows(self.queues.verdicts, self.stores).describe(key, value, version)

    def put_in_place(self) -> list[str]:
        known = self.stores, self.queues.item_cache
        return self.move_files(
            self.stores.drafts, [*reach.drafts_in_place(*known), *reach.drafts_left_aside(*known)]
        )

    def place(self, key: str, item: Item | None) -> bool:
        return self.conflicts.place(key, item)

    def hidden_keys(self) -> list[str]:
        return list(self.conflicts.merges)

    def follow_records(self, ids: set[str] | None) -> Iterator[Progress]:
        return self.conflicts.follow(ids)

    def settled_item(self, settled: SettledPair) -> Item | None:
        return settled_item(settled) if settled.item.startswith("pair:") else None

    def pair_of(self, first: Item, second: Item) -> Item | None:
        pair = self.conflicts.pair(pair_key(first.id, second.id))
        return pair.item() if pair else None

    def with_flags(self, item: Item) -> Item:
        if item.status != "accepted":
            return item
        queues, flags = self.queues, set(self.queues.verdicts.on_stored(item.kind, item.id))
        if item.kind == "record":
            # A conflict between records may have been settled.
            flags |= queues.statements.flags_of([item.key]).get(item.key, set()) - {"conflict"}
            flags.update(["conflict"] * self.conflicts.is_paired(item.id))
            flags.update(["stale"] * queues.flagger.is_stale(item.category, item.created))
        return item._replace(flags=in_order(without_weaker(flags - queues.flagger.rules.off)))

    def flagged(self, wanted: frozenset[str] | None) -> Iterator[Item]:
        seen = set()
        for item in self._suspects(wanted):
            if item.key not in seen and (item := self.with_flags(item)).flags:
                seen.add(item.key)
                yield item

    def _suspects(self, wanted: frozenset[str] | None) -> Iterator[Item]:
        """The gravest kinds first."""
        queues, index = self.queues, self.queues.index
        yield from map(record_item, filter(None, map(index.stored, queues.verdicts.flagged_docs(wanted))))
        paired = (f"record:{name}" for pair in sorted(index.links.pairs()) for name in pair)
        yield from filter(None, map(self.get, (*paired, *queues.statements.flagged("record:"))))
        if wanted is None or "stale" in wanted:
            old = index.latest(before=queues.flagger.stale_before())
            yield from (record_item(value) for value in old if isinstance(value, Record))

    def added_keys(self) -> list[tuple[str, str]] | None:
        added = [(key.partition(":")[2], key) for key in self.queues.checks.inserted]
        return added if self._listed_at == self.queues.checks.count else None

    def stored_keys(self) -> Iterator[tuple[str, str]]:
        self._listed_at = self.queues.checks.count
        for kind, table in (("record", "records"), ("summary", "summaries")):
            sql = f"SELECT id, '{kind}:' || id FROM {table} WHERE id > ? ORDER BY id LIMIT 5000"
            rows = [("", "")]
            while rows := self.queues.cache.run(sql, [rows[-1][0]]):
                yield from rows

    def may_give(self, item: Item) -> bool:
        record = self.stores.records.get(item.id) if item.kind == "record" else None
        return not (record and self.queues.index.links.successor_of(record))

    def is_for(self, item: Item, audience: Audience) -> bool:
        value = self._tables[item.kind].get(item.id)
        return value is not None and self.context.answers.is_for(value, audience)

    def check(self, findings: Findings) -> None:
        drafts, cached = self.stores.drafts, self.queues.item_cache
        accepted = cached.paths_with(drafts.name, "accepted")
        findings.warnings += self.naming(
            "The plugin has accepted drafts that were turned down here; `reclaw reject` takes them back",
            [drafts.key(path) for path in accepted if reach.overruled(drafts, self.context.history, path)],
        )
        findings.warnings += self.naming(
            f"Until reclaw can write in {drafts.root}, the plugin can accept drafts that were turned down",
            [drafts.key(path) for path in reach.drafts_in_place(self.stores, cached)],
        )

    @property
    def _tables(self) -> dict[str, Records | Summaries]:
        return {"record": self.stores.records, "summary": self.stores.summaries}

    @property
    def notice(self) -> str:
        return self.context.answers.meaning.warning

    def search(self, search: Search) -> list[Hit]:
        """By the ranking of the agent's own recall."""
        if not search.text.strip():
            latest = islice(self.queues.index.latest(), search.limit)
            return [Hit(record_item(value), 0.0, excerpt_of(value)) for value in latest]
        answers = self.context.answers
        exact = (search.ranking or answers.ranking) == "plugin"
        return [
            Hit(record_item(match.document.value), share, excerpt_of(match.document.value, exact), match)
            for match in answers.rank(search.text, search.limit, search.ranking, search.unfinished)
            if (share := match.parts.retrieval_relevance)
        ]

    def count(self, before: float = inf) -> int:
        counts = (f"SELECT count(*) FROM {table} WHERE seen < ?" for table in ("records", "summaries"))
        return sum(self.queues.cache.run(sql, [before])[0][0] for sql in counts)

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
