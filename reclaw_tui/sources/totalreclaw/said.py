"""When a record's statement was made. Its own times say only when it was accepted and last validated."""

from contextlib import suppress
from dataclasses import replace

from reclaw_tui.journal.history import History
from reclaw_tui.model.changes import RowChange
from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.guard import Guard
from reclaw_tui.model.log import LogEntry
from reclaw_tui.model.records import Draft, Record
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.storage.disk.folder import version_of
from reclaw_tui.storage.stores import Stores


def stored_as(record: Record) -> str:
    """The `group_key` of an accepted draft, by which its record finds it."""
    return "stored " + version_of(ascii((record.category, record.summary, record.details)).encode())


def says_otherwise(before: Record, after: Record) -> bool:
    """Whether an edit makes a new statement, and does not only word the old one better."""
    from reclaw_tui.signals.pairs.claims import claim_of
    from reclaw_tui.signals.pairs.relation import Relation, compare

    with Guard():
        return compare(claim_of(before), claim_of(after)).relation is Relation.CONFLICT
    return False


class Said:
    def __init__(self, stores: Stores, cache: Cache) -> None:
        self._drafts = stores.drafts
        self._history = History(stores)
        self._cache = cache

    def of(self, record: Record) -> float:
        """Failing all else, when it was stored."""
        own = filter(None, map(parse_time, (record.created_at, record.validated_at)))
        stored = min(own, default=0.0)
        for entry in self._history.about(f"record:{record.id}"):
            if entry.action == "edit" and self._restates(entry, record):
                step = self._history.step(entry.step)
                return (parse_time(step.at) if step else None) or stored
            # A session's records have the time of the session already.
            draft = self._draft(entry.subjects[0]) if entry.action in ("accept", "merge") else None
            if draft and isinstance(draft.content, Record) and draft.said and self._makes(entry, record):
                return min(draft.said, stored)
        # The plugin accepted it, or it was imported without its journal.
        keys = self._cache.run("SELECT key FROM files WHERE group_key = ?", [stored_as(record)])
        times = (draft.said for (key,) in keys if (draft := self._draft(key)))
        return max((time for time in times if 0 < time <= stored), default=stored)

    def _draft(self, key: str) -> Draft | None:
        folder, _, path = key.partition(":")
        with suppress(Unreadable):
            if folder == self._drafts.name and (stored := self._drafts.load(path)):
                return stored.value
        return None

    def _rows(self, entry: LogEntry, record: Record) -> list[RowChange]:
        changes = self._history.readable_changes(entry.id) or []
        return [change for change in changes if isinstance(change, RowChange) and change.key == record.id]

    def _makes(self, entry: LogEntry, record: Record) -> bool:
        """An acceptance is also about the records that it replaces."""
        return any(row.before is None for row in self._rows(entry, record))

    def _restates(self, entry: LogEntry, record: Record) -> bool:
        for row in self._rows(entry, record):
            before, after = (
                replace(
                    record,
                    summary=str(side.get("summary", record.summary)),
                    details=str(side.get("details", record.details)),
                )
                for side in (row.before or {}, row.after or {})
            )
            if says_otherwise(before, after):
                return True
        return False
