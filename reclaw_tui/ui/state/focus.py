"""Started inside a project, the console shows that project and global memory, until it is widened."""

from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.model.flags import DANGEROUS
from reclaw_tui.model.items import CHANGES, WAITING_PANES, Item
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.finding.query import Query


class Tally(NamedTuple):
    # Of what waits in view: by pane, and the files with changes.
    counts: dict[str, int]
    files: int
    elsewhere: int = 0
    dangerous: int = 0

    @property
    def in_words(self) -> str:
        """Of what waits elsewhere."""
        return f"{self.elsewhere:,} elsewhere, {self.dangerous or 'none'} dangerous" * bool(self.elsewhere)


@cache
def _are_kin(project: str, focus: Path) -> bool:
    """What is in a folder above a project is loaded in it too."""
    return not project.startswith("/") or focus.is_relative_to(project) or Path(project).is_relative_to(focus)


class Focus:
    def __init__(self, backend: Backend, started_in: Path | None) -> None:
        self._backend, self.started_in = backend, started_in
        self.project = backend.project_of(started_in) if started_in else None
        self.is_on = self.project is not None
        self._tally: tuple[int, Tally] | None = None

    def holds(self, item: Item) -> bool:
        return self.has(item.project)

    def has(self, project: str) -> bool:
        return not (self.is_on and self.project) or _are_kin(project, self.project)

    def narrowed(self, query: Query) -> Query:
        """A filter that names a project goes before it."""
        return (
            replace(query, tests=(*query.tests, self.holds))
            if self.is_on and not query.names_project
            else query
        )

    @property
    def tally(self) -> Tally:
        backend = self._backend
        if not self.is_on:
            return Tally(backend.counts(), backend.changed_files)
        with backend.lock:
            if self._tally is None or self._tally[0] != backend.revision:
                self._tally = backend.revision, self._count()
            return self._tally[1]

    def _count(self) -> Tally:
        pending = self._backend.queues.pending
        hidden = [item for pane in WAITING_PANES for item in pending.unfolded(pane) if not self.holds(item)]
        by_pane = Counter(item.pane for item in hidden)
        return Tally(
            {pane: count - by_pane[pane] for pane, count in self._backend.counts().items()},
            len({file for item in pending.unfolded(CHANGES) if self.holds(item) for file in item.files}),
            len(hidden),
            sum(not DANGEROUS.isdisjoint(item.flags) for item in hidden),
        )
