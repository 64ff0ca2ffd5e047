"""Looking at one document: reading it, setting it against its history, and recording what is new."""

from collections.abc import Callable
from typing import NamedTuple

from reclaw_tui.model.clock import now
from reclaw_tui.model.entries import Document
from reclaw_tui.model.errors import Stale, StoreError
from reclaw_tui.recall.cache import Cache
from reclaw_tui.review.entries.describing import Flags
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.known import known_from
from reclaw_tui.review.entries.tracking import Tracked, observe
from reclaw_tui.review.flagging import Flagger
from reclaw_tui.storage.stores import Stores

_ATTEMPTS = 5


class Look(NamedTuple):
    tracked: Tracked
    flags: Flags
    # Of the history that it rests on.
    stamp: str
    recorded: bool


class Tracker:
    def __init__(self, stores: Stores, cache: Cache, flagger: Flagger) -> None:
        self._history = stores.entries
        self._database = stores.database
        self._cache = cache
        self._flagger = flagger
        # Why nothing can be recorded, once that has failed.
        self.problem = ""

    @property
    def records(self) -> bool:
        return not (self._database.read_only or self.problem)

    def has_looked(self, store: DocumentStore) -> bool:
        return bool(self._cache.get(f"found empty {store.key}")) or self._history.has_looked(store.key)

    def end_first_look(self, store: DocumentStore, found_any: bool) -> None:
        """An empty folder is not worth making a database for."""
        if not self.records or self._history.has_looked(store.key):
            return
        if found_any:
            self._try(lambda: self._history.end_first_look(store.key))
        elif not self.has_looked(store):
            self._cache.set(f"found empty {store.key}", "yes")

    def look(self, store: DocumentStore, document: Document) -> Look:
        """Raises Unreadable with the cause."""
        for _ in range(_ATTEMPTS):
            if look := self._look(store, document):
                return look
        raise Stale(f"{document.path} keeps changing; try again.")

    def _look(self, store: DocumentStore, document: Document) -> Look | None:
        """The history is read before the file, so that an old content is never recorded over a newer."""
        place = store.key, document.path
        stamp = self._history.stamps(*place).get(document.path, "")
        history, content = self._history.of_document(*place), store.read(document.path)
        first_look = not history.revision and not self.has_looked(store)
        sql = "SELECT digest, own_flags FROM entries WHERE folder = ? AND path = ?"
        flags = Flags(self._flagger, document, content, dict(self._cache.run(sql, place)))

        def is_baseline(number: int) -> bool:
            quiet = first_look and (document.authored or not document.loaded)
            return (quiet or not content.entries[number].role.is_content) and not flags.of(number)

        known, moment = known_from(history, store.words), min(document.modified or now(), now())
        tracked, versions = observe(store, document, content, known, moment, first_look, is_baseline)
        # What a decision of ours has just added was reviewed before it was first seen.
        for name in (tracked.known.keys() - known.keys()) & history.reviewed.keys():
            tracked.known[name].reviewed = history.reviewed[name]
        gaps = {name: one.gap for name, one in tracked.known.items()}
        if not versions and list(gaps.items()) == list(history.gaps.items()):
            return Look(tracked, flags, stamp, recorded=True)
        if self.records and self._try(lambda: self._history.record(*place, history.revision, gaps, versions)):
            return Look(tracked, flags, self._history.following(stamp), recorded=True)
        return None if self.records else Look(tracked, flags, stamp, recorded=False)

    def _try(self, record: Callable[[], bool]) -> bool:
        try:
            return record()
        except StoreError as error:
            self.problem = f"Changes are shown, but what was seen cannot be recorded. {error}"
            return False
