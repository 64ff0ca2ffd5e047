"""The flags, applied to what was already accepted."""

from collections.abc import Callable, Iterator, Mapping

from reclaw_tui.model.items import Item, Progress
from reclaw_tui.model.records import Record
from reclaw_tui.review.entries.old_source import Source
from reclaw_tui.review.flagging import flags_of, in_order
from reclaw_tui.review.queues import Queues
from reclaw_tui.sources.totalreclaw.kinds.records import record_item
from reclaw_tui.sources.totalreclaw.source import TotalReClawSource

_AT_ONCE = 50
_LISTINGS = (("records", 1), ("summaries", -1))


class Audit:
    """A record's own flags are cached, and worked out only once somebody asks for an audit."""

    def __init__(self, queues: Queues, sources: Mapping[str, Source]) -> None:
        self._queues = queues
        self._cache = queues.cache
        self._sources = sources
        # The other sources' items are few enough to remember here, by their version.
        self._text_flags: dict[tuple[str, str], tuple[str, ...]] = {}

    def refresh(self) -> Iterator[Progress]:
        for listing, sign in _LISTINGS:
            docs = [doc for (doc,) in self._cache.run(f"SELECT doc FROM {listing} WHERE flags IS NULL")]
            for start in range(0, len(docs), _AT_ONCE):
                with self._cache.writing():
                    rows = [(self._own_flags(sign * doc), doc) for doc in docs[start : start + _AT_ONCE]]
                    self._cache.run_many(f"UPDATE {listing} SET flags = ? WHERE doc = ?", rows)
                yield Progress(f"Auditing {listing}", start, len(docs))
            self._queues.revision += bool(docs)

    def _own_flags(self, doc: int) -> str:
        value = self._queues.index.stored(doc)
        return " ".join(flags_of(self._queues.flagger.of_content(value))) if value else ""

    def with_flags(self, item: Item) -> Item:
        """One row of the Memory pane, flagged as far as that is quick."""
        if item.status != "accepted" or item.kind not in ("record", "summary"):
            return item if item.kind == "note" else self._queues.forgotten.flagged(item)
        listing = "records" if item.kind == "record" else "summaries"
        rows = self._cache.run(f"SELECT flags FROM {listing} WHERE id = ?", [item.id])
        flags = {flag for (cached,) in rows for flag in (cached or "").split()}
        if item.kind == "record":
            relational = {
                "conflict": self._queues.is_paired(item.id),
                "duplicate": self._queues.index.links.original_of(item.id),
                "stale": self._queues.flagger.is_stale(item.category, item.created),
            }
            flags.update(flag for flag, holds in relational.items() if holds)
        return item._replace(flags=in_order(flags - self._queues.flagger.rules.off))

    def findings(self, wanted: frozenset[str] | None = None) -> Iterator[tuple[str, Item]]:
        """Each flagged item with its source's name, the gravest kinds first. `wanted` only spares work."""
        seen = set()
        for item in map(self.with_flags, self._suspects(wanted)):
            if item.flags and item.key not in seen:
                seen.add(item.key)
                yield TotalReClawSource.name, item
        for source in self._sources.values():
            if not source.is_memory or source.name == TotalReClawSource.name:
                continue
            if (flagged := source.flagged()) is not None:
                yield from ((source.name, item) for item in flagged)
                continue
            for item, text in source.everything():
                if (known := (item.key, item.version or text)) not in self._text_flags:
                    self._text_flags[known] = flags_of(self._queues.flagger.of_text(text))
                if flags := in_order({*self.with_flags(item).flags, *self._text_flags[known]}):
                    yield source.name, item._replace(flags=flags)

    def _suspects(self, wanted: frozenset[str] | None) -> Iterator[Item]:
        index, accepted = self._queues.index, self._sources[TotalReClawSource.name]
        for listing, sign in _LISTINGS:
            rows = self._cache.run(f"SELECT doc, flags FROM {listing} WHERE flags > '' ORDER BY seen DESC")
            docs = (sign * doc for doc, flags in rows if wanted is None or wanted.intersection(flags.split()))
            yield from map(record_item, filter(None, map(index.stored, docs)))
        related: dict[str, Callable[[], list[str]]] = {
            "conflict": lambda: [name for pair in sorted(index.links.pairs()) for name in pair],
            "duplicate": lambda: list(index.links.repeats()),
        }
        for flag, names in related.items():
            keys = (f"record:{name}" for name in (names() if wanted is None or flag in wanted else ()))
            yield from filter(None, map(accepted.get, keys))
        if wanted is None or "stale" in wanted:
            old = index.latest(before=self._queues.flagger.stale_before())
            yield from (record_item(value) for value in old if isinstance(value, Record))
