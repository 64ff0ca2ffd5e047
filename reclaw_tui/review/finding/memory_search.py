"""Looking through accepted memory, across its sources: the rows of the Memory pane, `search` and `list`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from heapq import merge
from itertools import islice

from reclaw_tui.model.errors import UsageError
from reclaw_tui.model.items import Item, Progress
from reclaw_tui.review.finding.ordering import arranged
from reclaw_tui.review.finding.query import Query, is_of
from reclaw_tui.review.source import Context, Found, Hit, Search, Source
from reclaw_tui.text.phrases import listed

_OUT_OF_RECALL = frozenset({"forgotten", "archived"})
_CHANNELS = "channels"
_SESSION = "session"
_ALL = 2**60
SCOPES = ("long-term", _SESSION, "all")


class MemorySearch:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.queues = context.queues
        self.sources = context.sources
        self.off = context.off

    def audit(self) -> Iterator[Progress]:
        """Work out the flags that are not cached yet."""
        for progress in self.queues.verdicts.judge_stored():
            self.queues.changed()
            yield progress

    def findings(self, wanted: frozenset[str] | None = None) -> Iterator[tuple[str, Item]]:
        """Each flagged item with its source's name. `wanted` only spares work."""
        return ((source.name, item) for source in self.chosen() for item in source.flagged(wanted))

    def chosen(self, names: Iterable[str] = (), channel: str = "") -> list[Source]:
        """The named sources; by default, those that the agent is given as memory."""
        names = list(names) or ([_CHANNELS] if channel else [])
        if absent := [name for name in names if name in self.off]:
            raise UsageError(self.off[absent[0]])
        if unknown := [name for name in names if name not in (*self.sources, "all")]:
            raise UsageError(f"There is no source {unknown[0]}. Use {listed([*self.sources, 'all'], 'or')}.")
        sources = self.sources.values()
        return [s for s in sources if s.name in names or "all" in names or (not names and s.is_memory)]

    def in_scope(self, scope: str, names: Iterable[str] = (), channel: str = "") -> list[Source]:
        """The long-term scope is what `chosen` gives; the session scope is the source of that name."""
        if scope == _SESSION:
            return self.chosen([_SESSION, *names])
        sources = self.chosen(names, channel)
        session = self.sources.get(_SESSION)
        return [*sources, session] if scope == "all" and session and session not in sources else sources

    def sources_of(self, query: Query, default: str = "") -> list[Source]:
        names = [name for name in query.sources if name in self.sources or name in self.off]
        names += (name for name, source in self.sources.items() if _has_agent(source, query.agents))
        return self.chosen(names or ([default] if default and not query.channel else []), query.channel)

    def refresh(self, sources: Iterable[Source]) -> Iterator[Progress]:
        for source in sources:
            for progress in source.refresh():
                if progress.total:
                    self.queues.changed()
                yield progress

    def search(
        self,
        text: str,
        limit: int,
        sources: Iterable[Source],
        channel: str = "",
        method: str = "",
        unfinished: bool = False,
        session: str = "",
    ) -> list[Found]:
        """Each source keeps its own order; they are interleaved by how much of the query each hit answers."""
        search = Search(text, limit, channel, session, method, unfinished)
        lists = [[Found(source.name, hit) for hit in source.search(search)] for source in sources]
        order = (lambda found: -found.hit.score) if text.strip() else (lambda found: -found.hit.item.created)
        return list(islice(merge(*lists, key=order), limit))

    def browse(self, query: Query, limit: int, unfinished: bool = False, default: str = "") -> list[Found]:
        """A filter's words are a search, and a `source:` that names a source chooses it."""
        if query.answer or query.recall:
            from reclaw_tui.review.tracing.suspects import suspects

            found = suspects(self.search, self.sources_of(query), self._context, query)
        elif query.needs_logs or query.order not in ("", "newest"):
            found = self._browse(query, limit if query.words else _ALL, unfinished, default)
        else:
            return self._browse(query, limit, unfinished, default)
        by_key = {one.hit.item.key: one for one in found}
        return [
            by_key[item.key] for item in arranged([one.item for one in found], query, self._context)[:limit]
        ]

    def _browse(self, query: Query, limit: int, unfinished: bool, default: str) -> list[Found]:
        by_name = any(name in self.sources for name in query.sources)
        narrowing = replace(query, sources=() if by_name else query.sources, statuses=None)
        sources = self.sources_of(query, default)
        if query.agents:
            sources = [source for source in sources if _has_agent(source, query.agents)]
            if all(source.name.startswith(query.agents) for source in sources):
                narrowing = replace(narrowing, agents=())
        statuses = query.statuses or {"accepted"}
        found: list[Found] = []
        if "accepted" in statuses:
            found += islice(self._accepted(narrowing, sources, limit, unfinished), limit)
        for source in sources if statuses & _OUT_OF_RECALL else ():
            gone = narrowing.apply(item for item in source.archived() if item.status in statuses)
            found += (_unranked(source.name, item) for item in gone)
        return found[:limit]

    def _accepted(self, query: Query, sources: list[Source], limit: int, unfinished: bool) -> Iterator[Found]:
        text, tests = " ".join(query.words), replace(query, words=())
        names = {source.name for source in sources}
        if query.flags:
            flagged = ((name, item) for name, item in self.findings(query.flags) if name in names)
            return (_unranked(name, item) for name, item in flagged if query.apply([item]))
        if tests.narrows and not text:
            every = ((s.name, item) for s in sources for item, _ in s.everything())
            flagged = ((name, self.sources[name].with_flags(item)) for name, item in every)
            return (_unranked(name, item) for name, item in flagged if tests.apply([item]))
        if text or query.channel:
            most = limit * (5 if tests.narrows else 1)
            hits: Iterable[Found] = self.search(text, most, sources, query.channel, unfinished=unfinished)
        else:
            lists = ([Found(s.name, hit) for hit in s.browse(limit, len(sources) == 1)] for s in sources)
            hits = merge(*lists, key=lambda found: -found.hit.item.created)
        rows = (
            replace(found, hit=replace(found.hit, item=self.sources[found.source].with_flags(found.hit.item)))
            for found in hits
        )
        return (found for found in rows if tests.apply([found.hit.item]))


def _has_agent(source: Source, names: tuple[str, ...]) -> bool:
    return any(
        is_of(source.name, owner, names) for owner in ("", *(one.owner for one in source.document_stores))
    )


def _unranked(source: str, item: Item) -> Found:
    return Found(source, Hit(item, 0.0, ""))
