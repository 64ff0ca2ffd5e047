"""Whole items that an agent has stored by itself since the first look. They wait in Changes as added.

One is reviewed once any decision of a person's is about it, so the journal is all the state there is.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from reclaw_tui.model.changes import Decision, RowChange
from reclaw_tui.model.errors import Refused, StoreError
from reclaw_tui.model.items import CHANGES, Item, Progress
from reclaw_tui.review.abilities import Arriving
from reclaw_tui.review.judging.flagging import flags_of, in_order
from reclaw_tui.review.kinds.base import Kind
from reclaw_tui.review.source import Context, Source

KIND = "arrival"
_AT_ONCE = 50


def arrival_key(key: str) -> str:
    return f"{KIND}:{key}"


class Arrivals:
    def __init__(self, context: Context, kinds: Mapping[str, Kind]) -> None:
        self._context, self._kinds = context, kinds
        self._queues = context.queues
        # Only what lists changes records a first look, so that other commands write nothing.
        self.may_record = False
        self._baselines: dict[str, set[str]] = {}
        # By their keys, the items that are not in a baseline.
        self._new: dict[str, Source] = {}
        self._imported: set[str] = set()
        self._last_import = 0
        self._seen: object = None

    def refresh(self) -> Iterator[Progress]:
        state = (self._queues.outside_revision, self.may_record)
        if state == self._seen:
            return
        yield Progress("Looking for changes", 0)
        new: dict[str, Source] = {}
        unchanged: dict[str, Source] = {}
        for source in self._context.able(Arriving):
            if source.name in self._baselines and (added := source.added_keys()) is not None:
                unchanged |= {key: owner for key, owner in self._new.items() if owner is source}
                new |= {key: source for key in self._beyond_baseline(source, added) if key not in unchanged}
            else:
                new |= dict.fromkeys(self._new_in(source), source)
        keys, self._new = [*new, *self._new.keys() - new.keys() - unchanged.keys()], new | unchanged
        for start in range(0, len(keys), _AT_ONCE):
            self._place(keys[start : start + _AT_ONCE])
            yield Progress("Looking for changes", 0)
        self._seen = state

    def _new_in(self, source: Arriving) -> list[str]:
        known, records = (
            self._context.stores.known,
            self.may_record and not self._context.stores.history.read_only,
        )
        if source.name not in self._baselines and (baseline := known.baseline(source.name)) is not None:
            self._baselines[source.name] = baseline
        if not (records or source.name in self._baselines):
            return []
        stored = source.stored_keys()
        if source.name not in self._baselines:
            # A host that has nothing yet is not worth making a history for.
            if (names := [name for name, _ in stored]) or self._context.stores.places.any_store:
                with suppress(StoreError):
                    known.set_baseline(source.name, names)
            return []
        return self._beyond_baseline(source, stored)

    def _beyond_baseline(self, source: Source, stored: Iterable[tuple[str, str]]) -> list[str]:
        new = [(name, key) for name, key in stored if name not in self._baselines[source.name]]
        imported = self._imports() if new else set()
        return [key for name, key in new if name not in imported]

    def _imports(self) -> set[str]:
        """An import names no subjects."""
        history = self._context.history
        for entry in history.imports(self._last_import):
            changes = history.readable_changes(entry.id) or []
            self._imported.update(change.key for change in changes if isinstance(change, RowChange))
            self._last_import = entry.id
        return self._imported

    def absorb(self, decision: Decision) -> None:
        if keys := [key for key in decision.subjects if key in self._new]:
            self._place(keys)

    def _place(self, keys: Iterable[str]) -> None:
        reviewed = self._context.history.decided_by_people(keys := list(keys))
        for key in keys:
            if key in self._new and key not in reviewed and (row := self._row(self._new[key], key)):
                self._queues.pending.put(row)
            else:
                self._queues.pending.drop(arrival_key(key))

    def _row(self, source: Source, key: str) -> Item | None:
        if (item := source.get(key)) is None or item.status not in ("accepted", "active"):
            return None
        flags = set(source.with_flags(item).flags)
        with suppress(Refused):
            flags.update(flags_of(self._queues.flagger.of_text(self._kinds[item.kind].plain_text(item))))
        waiting = item._replace(key=arrival_key(key), kind=KIND, pane=CHANGES, status="pending", members=())
        return waiting._replace(
            source=source.name,
            agent=source.name,
            owner=source.name,
            category="added",
            change="added",
            flags=in_order(flags),
        )
