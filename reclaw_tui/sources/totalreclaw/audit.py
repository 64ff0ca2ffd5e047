"""The flags, applied to what was already accepted."""

from collections.abc import Callable, Iterator

from reclaw_tui.model.items import Item, Progress
from reclaw_tui.model.records import Record
from reclaw_tui.review.flagging import flags_of, in_order, without_weaker
from reclaw_tui.review.queues import Queues
from reclaw_tui.review.records import record_item
from reclaw_tui.sources.totalreclaw.conflicts import Conflicts

_AT_ONCE = 50
_LISTINGS = (("records", 1), ("summaries", -1))


class Audit:
    """A record's own flags are cached, and worked out only once somebody asks for an audit."""

    def __init__(self, queues: Queues, conflicts: Conflicts, get: Callable[[str], Item | None]) -> None:
        self._conflicts, self._get = conflicts, get
        self._queues = queues
        self._cache = queues.cache

    def refresh(self) -> Iterator[Progress]:
        for listing, sign in _LISTINGS:
            docs = [doc for (doc,) in self._cache.run(f"SELECT doc FROM {listing} WHERE flags IS NULL")]
            for start in range(0, len(docs), _AT_ONCE):
                with self._cache.writing():
                    rows = [(self._own_flags(sign * doc), doc) for doc in docs[start : start + _AT_ONCE]]
                    self._cache.run_many(f"UPDATE {listing} SET flags = ? WHERE doc = ?", rows)
                yield Progress(f"Auditing {listing}", start, len(docs))
            if docs:
                self._queues.changed()

    def _own_flags(self, doc: int) -> str:
        value = self._queues.index.stored(doc)
        return " ".join(flags_of(self._queues.flagger.of_content(value))) if value else ""

    def with_flags(self, item: Item) -> Item:
        """One row of the Memory pane, flagged as far as that is quick."""
        if item.status != "accepted":
            return item
        listing = "records" if item.kind == "record" else "summaries"
        rows = self._cache.run(f"SELECT flags FROM {listing} WHERE id = ?", [item.id])
        flags = {flag for (cached,) in rows for flag in (cached or "").split()}
        if item.kind == "record":
            relational = {
                "conflict": self._conflicts.is_paired(item.id),
                "duplicate": self._queues.index.links.original_of(item.id),
                "stale": self._queues.flagger.is_stale(item.category, item.created),
            }
            flags.update(flag for flag, holds in relational.items() if holds)
            linked = self._queues.statements.flags_of([item.key]).get(item.key, set())
            # A conflict between records may have been settled.
            flags |= linked - {"conflict"}
        return item._replace(flags=in_order(without_weaker(flags - self._queues.flagger.rules.off)))

    def findings(self, wanted: frozenset[str] | None = None) -> Iterator[Item]:
        """Each flagged item, the gravest kinds first. `wanted` only spares work."""
        seen = set()
        for item in map(self.with_flags, self._suspects(wanted)):
            if item.flags and item.key not in seen:
                seen.add(item.key)
                yield item

    def _suspects(self, wanted: frozenset[str] | None) -> Iterator[Item]:
        index = self._queues.index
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
            yield from filter(None, map(self._get, keys))
        yield from filter(None, map(self._get, self._queues.statements.flagged("record:")))
        if wanted is None or "stale" in wanted:
            old = index.latest(before=self._queues.flagger.stale_before())
            yield from (record_item(value) for value in old if isinstance(value, Record))
