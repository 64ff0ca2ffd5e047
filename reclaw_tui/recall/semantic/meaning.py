"""Search by meaning, as the rest of reclaw uses it. When the model fails, the answer is the text's alone."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.model.items import Progress
from reclaw_tui.model.records import Record
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.recall.ranking import Nearby
from reclaw_tui.recall.semantic.choice import Endpoint, Folder, choose, is_configured
from reclaw_tui.storage.settings import Settings
from reclaw_tui.text.safe import well_formed

if TYPE_CHECKING:
    from reclaw_tui.recall.index.record_index import RecordIndex
    from reclaw_tui.recall.semantic.embedders import Embedder, Matrix
    from reclaw_tui.recall.semantic.vectors import Space, Vectors

_QUERY_SECONDS = 10
# For a key that cannot go on without the answer.
_KEY_SECONDS = 1.5
_REST_SECONDS = 30
_LONGEST_QUERY = 2000
_REMEMBERED = 64
_NO_LOCK = nullcontext()


class _Nearby:
    def __init__(self, vectors: "Vectors", query: "Matrix", floor: float) -> None:
        self._vectors = vectors
        self._query = query
        self._floor = floor

    def best(self, limit: int) -> dict[int, float]:
        return self._vectors.nearest(self._query, limit, self._floor)[0]

    def of(self, docs: Iterable[int]) -> dict[int, float]:
        return self._vectors.nearness(self._query, docs, self._floor)


class Meaning:
    def __init__(self, cache: Cache, index: "RecordIndex", settings: Settings) -> None:
        self._cache = cache
        self._index = index
        self._settings = settings
        self._embedder: Embedder | None = None
        self._loading = Lock()
        self._queries: dict[str, Matrix] = {}
        self._rest_until = 0.0
        # Why the model last failed, until it works again.
        self.problem = ""
        # If set, a query is never waited for: it is handed to this, and someone else calls `learn`.
        self.postpone: Callable[[str], None] | None = None

    @cached_property
    def choice(self) -> Folder | Endpoint | str:
        return choose(self._settings)

    @property
    def is_on(self) -> bool:
        return not isinstance(self.choice, str)

    @property
    def is_resting(self) -> bool:
        """After a failure the model is left alone for a while, so that not every query waits for it."""
        return time.monotonic() < self._rest_until

    @property
    def hint(self) -> str:
        """How to turn it on, unless the operator has turned it off."""
        return self.choice if isinstance(self.choice, str) and self._settings["semantic.enabled"] else ""

    @property
    def warning(self) -> str:
        """Why it does not work, though the operator has set it up."""
        problem = self.problem or (self.hint if is_configured(self._settings) else "")
        return problem and f"{problem} Searching by text alone."

    @cached_property
    def vectors(self) -> "Vectors":
        from reclaw_tui.recall.semantic.vectors import Vectors

        return Vectors(self._cache)

    def embedder(self) -> "Embedder":
        if isinstance(self.choice, str):
            raise ReclawError(self.choice)
        from reclaw_tui.recall.semantic.embedders import embedder_for

        with self._loading:
            self._embedder = self._embedder or embedder_for(self.choice)
            return self._embedder

    def fail(self, error: ReclawError) -> None:
        self.problem, self._rest_until = str(error), time.monotonic() + _REST_SECONDS

    def _space(self) -> "Space | None":
        """That of the vectors in the cache, if the loaded model made them."""
        space = self.vectors.space
        return space if space and self._embedder and space.signature == self._embedder.signature else None

    def missing(self) -> int:
        """How many records and summaries have no vector from this model. It loads the model."""
        self.embedder()
        return self._index.unembedded() if self._space() else self._index.texts.size()

    def build(self, lock: AbstractContextManager[object] = _NO_LOCK) -> Iterator[Progress]:
        """Make the vectors that are missing. Raises ReclawError if the model fails."""
        embedder = self.embedder()
        from reclaw_tui.recall.semantic.building import Builder

        for progress in Builder(self._cache, self._index, self.vectors, embedder, lock).steps():
            if progress.total:
                self.problem = ""
            yield progress

    def link_repeats(self, lock: AbstractContextManager[object]) -> Iterator[Progress]:
        """Only a model on this host is given drafts and notes. Raises ReclawError if it fails."""
        if isinstance(self.choice, Folder):
            from reclaw_tui.recall.semantic.repeats import link_repeats

            yield from link_repeats(self._cache, self._index.statements, self.embedder(), lock)

    def learn(self, query: str, seconds: float = _QUERY_SECONDS) -> "Matrix | None":
        """A query's vector. This never touches the cache, so it needs no lock."""
        if (known := self._queries.get(query)) is not None or self.is_resting:
            return known
        try:
            vector = self.embedder().embed([well_formed(query[:_LONGEST_QUERY])], seconds)
        except ReclawError as error:
            self.fail(error)
            return None
        # Replaced whole, since another thread may be reading it.
        self._queries = dict([*self._queries.items(), (query, vector)][-_REMEMBERED:])
        self.problem = ""
        return vector

    def nearby(self, query: str) -> Nearby | None:
        """Among the vectors that there are; it makes none."""
        if not self.is_on or not query.strip() or not self._cache.run("SELECT 1 FROM vectors LIMIT 1"):
            return None
        if self.postpone and query not in self._queries:
            self.postpone(query)
            return None
        return self._around(self.learn(query))

    def _around(self, vector: "Matrix | None") -> Nearby | None:
        if vector is None or (space := self._space()) is None:
            return None
        if vector.shape[1] != space.dimensions:
            self.problem = "The model has changed under the same name; run `reclaw model build --afresh`."
            return None
        while not self.postpone and self.vectors.load_more():
            pass
        return _Nearby(self.vectors, vector, space.floor)

    def related(self, record: Record, limit: int = 3) -> list[Record]:
        """The accepted records that mean much the same as this one, nearest first."""
        if not self.is_on or not self._cache.run("SELECT 1 FROM vectors LIMIT 1"):
            return []
        from reclaw_tui.recall.semantic.building import RELATED, passages

        nearby = self._around(self.learn(passages(record)[0], _KEY_SECONDS))
        found = nearby.best(limit + 1) if nearby else {}
        values = (self._index.stored(doc) for doc, nearness in found.items() if nearness >= RELATED)
        return [value for value in values if isinstance(value, Record) and value.id != record.id][:limit]
