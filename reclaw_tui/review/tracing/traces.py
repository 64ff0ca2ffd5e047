"""The logs of every source, kept indexed, and what they say about use."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import Protocol, runtime_checkable

from reclaw_tui.model.items import Item, Progress
from reclaw_tui.model.logs.traces import Log, LogLine, LogPosition, Recall, Use
from reclaw_tui.recall.index.trace_index import TraceIndex, Unexplained
from reclaw_tui.review.queues import Queues
from reclaw_tui.review.tracing.own_log import OwnLog
from reclaw_tui.storage.recall_log import RecallLog
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores

# An idle console looks for new lines no more often than this, nor for over one part in so many of its time.
_POLL_SECONDS, _POLL_SHARE = 2.0, 200
_REST_SHARE, _LONGEST_REST = 10, 30.0
_SAME_TURN = 120
_LINES_AT_ONCE = 20


@runtime_checkable
class HasLogs(Protocol):
    name: str

    def logs(self) -> Iterable[Log]: ...

    def log_lines(self, name: str, start: int) -> Iterator[LogLine]: ...


class Traces:
    def __init__(
        self,
        stores: Stores,
        queues: Queues,
        settings: Settings,
        sources: Mapping[str, object],
        source_of: Callable[[Item], str],
    ) -> None:
        self._stores, self._queues, self._source_of = stores, queues, source_of
        self._own = RecallLog(stores.places, settings)
        self._readers = {name: source for name, source in sources.items() if isinstance(source, HasLogs)}
        self._readers[OwnLog.name] = OwnLog(self._own)
        self._next_poll = 0.0
        # Whether the logs have been read through.
        self.is_ready = False
        # Goes up whenever more may be known of the writes.
        self.revision = 0
        self._last_recalls: dict[str, float] | None = None

    @cached_property
    def index(self) -> TraceIndex:
        cache, patterns = self._queues.cache, self._queues.flagger.rules.secret
        return TraceIndex(cache.path.parent if cache.path else None, ascii([one.pattern for one in patterns]))

    def close(self) -> None:
        """It may be used again."""
        if index := vars(self).pop("index", None):
            index.cache.close()
        self._last_recalls, self._next_poll, self.is_ready = None, 0.0, False

    def refresh(self, due_only: bool = False) -> Iterator[Progress]:
        if due_only and time.monotonic() < self._next_poll:
            return
        if not self._stores.database.read_only:
            self._own.prune()
        started, index = time.thread_time(), self.index
        changed, gone = [], list[int]()
        for name, reader in self._readers.items():
            known = index.known(name)
            for log in reader.logs():
                if (before := known.pop(log.name, None)) is None or before.version != log.version:
                    has_grown = before and before.identity == log.identity and before.version <= log.version
                    changed.append((reader, log, before.resume if before and has_grown else 0))
            gone += (one.id for one in known.values())
        self._next_poll = time.monotonic() + max(_POLL_SECONDS, (time.thread_time() - started) * _POLL_SHARE)
        if gone:
            index.drop(gone)
        yield from self._read(changed)
        for session, writes in index.unexplained().items() if self.index is index else ():
            yield from self._explain(*session, writes)
        # Some logs can only be read again from their start, and a busy agent's change all the time.
        rest = min((time.thread_time() - started) * _REST_SHARE, _LONGEST_REST)
        self._next_poll = max(self._next_poll, time.monotonic() + rest)
        if changed or gone or index.cache.changed_by_others() or not self.is_ready:
            self._last_recalls, self.is_ready = None, True
            self.revision += 1
            self._queues.changed()

    def _read(self, changed: list[tuple[HasLogs, Log, int]]) -> Iterator[Progress]:
        if not changed:
            return
        from reclaw_tui.review.tracing.indexing import Indexing

        # What a log names must be known by now.
        yield from self._queues.entries.refresh()
        indexing = Indexing(index := self.index, self._queues.entries, self._queues.flagger.rules.secret)
        for done, (reader, log, start) in enumerate(changed):
            progress = Progress("Reading the transcripts", done, len(changed))
            for _ in chain(indexing.read(reader.name, log, start, reader.log_lines(log.name, start)), [None]):
                yield progress
                if self.index is not index:
                    # A scrub has removed it.
                    return

    def _explain(self, source: str, session: str, writes: list[Unexplained]) -> Iterator[Progress]:
        """A subagent has a log of its own, so all those of the session are read."""
        from reclaw_tui.capture.session_secrets import SessionSecrets
        from reclaw_tui.review.tracing.basis import Inquiry, hearings, tell
        from reclaw_tui.signals.outside import Reach

        if (reader := self._readers.get(source)) is None:
            return
        index, secrets = self.index, SessionSecrets(self._queues.flagger.rules.secret)
        inquiries = [(write, Inquiry(write.text, write.former)) for write in writes]
        others = (name for owner, name in index.logs_of(session) if owner == source)
        logs = list(dict.fromkeys((*(write.log for write in writes), *others)))
        for told, log in ((told, log) for told in hearings([one for _, one in inquiries]) for log in logs):
            reach, asked = Reach(), [(write, one) for write, one in inquiries if one in told]
            for number, line in enumerate(map(secrets.note, reader.log_lines(log, 0))):
                later = [
                    inquiry
                    for write, inquiry in asked
                    if (line.position < write.position if write.log == log else line.at <= write.at)
                ]
                tell(later, line, reach)
                if number % _LINES_AT_ONCE == 0:
                    yield Progress("Reading the transcripts", 0)
                    if self.index is not index:
                        return
        index.explain((write, inquiry.grounds().redacted(secrets)) for write, inquiry in inquiries)
        self.revision += 1

    def lines(self, place: LogPosition) -> Iterator[LogLine]:
        """Of the whole log that has that place."""
        reader = self._readers.get(place.source)
        return reader.log_lines(place.log, 0) if reader else iter(())

    def recalls(self, since: float = 0.0, item: str = "") -> list[Recall]:
        """Newest first. An agent's log of searches repeats those that its transcripts have."""
        found = self.index.recalls(since, item)
        in_sessions = [one for one in found if one.session]
        oldest = self._own.oldest

        def is_told(one: Recall) -> bool:
            if one.place.source == OwnLog.name:
                return one.at >= oldest
            near = (other for other in in_sessions if abs(other.at - one.at) < _SAME_TURN)
            return bool(one.session) or not any(set(one.ids) <= set(other.ids) for other in near)

        return list(filter(is_told, found))

    def use_of(self, item: Item) -> Use | None:
        """None where there is no record. It was never given only if others of its store have been since."""
        if (use := self.index.use(item.id)).times:
            return use
        if self._last_recalls is None:
            self._last_recalls = self.index.last_recalls()
        entries = self._queues.entries
        row = entries.table.get(item.id) if item.line else None
        store = entries.document_stores.get(row.folder) if row else None
        if row and not (store and store.is_logged(row.path)):
            return None
        holder = row.folder if row else item.agent or self._source_of(item)
        return use if self._last_recalls.get(holder, 0.0) > (row or item).created else None
