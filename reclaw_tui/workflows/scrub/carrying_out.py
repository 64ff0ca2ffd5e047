"""Removing an item's secrets for good.

We keep no copy of a secret, so a scrub that stops must be able to learn it again. The places that
it was learnt from are therefore cleaned last, and the item is marked until all is done.
"""

from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from reclaw_tui.journal.recording import Step
from reclaw_tui.journal.scrub import Cell, Unfinished, set_unfinished, unfinished, unfinished_items
from reclaw_tui.journal.versions import version_on_disk
from reclaw_tui.model.changes import Decision
from reclaw_tui.model.detail import Block
from reclaw_tui.model.errors import ReadOnly, Refused, StoreError
from reclaw_tui.model.items import Item, Progress
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.entries.texts.ids import KIND
from reclaw_tui.review.finding.lookup import find
from reclaw_tui.storage.history.database import DEPARTED, TEXTS
from reclaw_tui.workflows.scrub.caches import clear_caches
from reclaw_tui.workflows.scrub.file_sweep import Spot
from reclaw_tui.workflows.scrub.plan import Holding, ScrubPlan, make_plan, places_of, secrets_of
from reclaw_tui.workflows.scrub.raw_bytes import any_bytes, database_files
from reclaw_tui.workflows.scrub.report import plan_blocks, report_blocks

__all__ = ["ScrubPlan", "ScrubReport", "find_for_scrub", "plan_blocks", "plan_scrub", "scrub"]

_HELD = "it is cleaned last, so that the next scrub can still find the secret"


@dataclass(repr=False)
class ScrubReport:
    """It is complete once `steps` has run out."""

    plan: ScrubPlan
    steps: Generator[Progress, None, None] = field(init=False)
    cleaned: list[Holding] = field(default_factory=list)
    failed: list[Spot] = field(default_factory=list)
    # Of the log. A scrub that finishes an earlier one has none of its own.
    entry: int | None = None
    # Whether everything within reach was cleaned.
    clean: bool = False

    @property
    def blocks(self) -> list[Block]:
        return report_blocks(self.plan, self.cleaned, self.failed)


def find_for_scrub(backend: Backend, typed: str) -> Item:
    try:
        return find(backend, typed)
    except Refused:
        stopped = unfinished_items(backend.stores.history)
        if typed and len(named := [item for item in stopped if item.id.startswith(typed)]) == 1:
            return named[0]
        raise


def plan_scrub(backend: Backend, items: Sequence[Item]) -> ScrubPlan:
    """Search the stores for the items' secrets. Those that have none are in the plan's `refused`."""
    if backend.read_only:
        raise ReadOnly
    with backend.lock:
        plan = make_plan(backend, items)
    for _ in backend.in_turns(plan.search()):
        pass
    return plan


def scrub(backend: Backend, plan: ScrubPlan) -> ScrubReport:
    """Nothing happens until the report's `steps` are run. They raise StoreError if it cannot begin."""
    if not plan.items:
        raise plan.refused[0][1]
    report = ScrubReport(plan)
    report.steps = _Scrub(backend, report).run()
    return report


class _Scrub:
    def __init__(self, backend: Backend, report: ScrubReport) -> None:
        self._backend = backend
        self._database = backend.stores.history
        self._databases = backend.stores.database, backend.stores.history
        self._report = report
        self._plan = report.plan

    def run(self) -> Generator[Progress, None, None]:
        backend, report = self._backend, self._report
        yield Progress("scrubbing", 0)
        with backend.lock:
            self._begin()
            # No decision may come between the stores and the journal's copies of them.
            with backend.stores.exclusive():
                self._rewrite()
        yield Progress("compacting the database", 0)
        for database in self._databases:
            with backend.lock, self._noting(database.path):
                database.compact()
        yield Progress("emptying the cache", 0)
        self._empty_caches()
        yield from backend.refresh()
        if not report.failed:
            yield from self._verify()
        if not report.failed:
            with backend.lock, backend.stores.exclusive():
                set_unfinished(self._database, self._plan.items, None)
            report.clean = True

    @contextmanager
    def _noting(self, where: object) -> Iterator[None]:
        """One place that fails does not keep the others from being cleaned."""
        try:
            yield
        except (Refused, StoreError) as error:
            self._report.failed.append(Spot(str(where), str(error)))

    def _begin(self) -> None:
        backend, step = self._backend, Step(self._backend.actor, "scrub")
        backend.journal.recover()
        for item in self._plan.items:
            if unfinished(self._database, item.key) is None:
                title = self._plan.eraser.erase(item.title)
                backend.journal.record_final(Decision("scrub", title, (item.key,), ()), step)
                with backend.stores.exclusive():
                    set_unfinished(self._database, [item], Unfinished())
        self._report.entry = step.id

    def _rewrite(self) -> None:
        plan, failed = self._plan, self._report.failed
        for _ in plan.search():
            pass
        sources = set(plan.sources.values())
        # An entry's earlier texts may be all that still tells its secret.
        is_of_entry = any(item.kind == KIND for item in plan.items)
        sources.update(
            (cell.table, cell.rowid) for cell in plan.cells if is_of_entry and cell.table in (TEXTS, DEPARTED)
        )
        last_cells = [cell for cell in plan.cells if (cell.table, cell.rowid) in sources]
        holding = plan.files.holding
        last_files = [path for path in holding if path in sources]
        self._clean_cells([cell for cell in plan.cells if (cell.table, cell.rowid) not in sources])
        rows_done = not failed
        stuck = [path for path in holding if path not in last_files and not self._clean_file(path)]
        failed += plan.files.problems
        if not rows_done or plan.files.unsearched or (stuck and not self._can_resume_from(stuck)):
            held = (*(place.where for place in places_of(last_cells)), *map(str, last_files))
            failed += [Spot(where, _HELD) for where in held]
            return
        self._clean_cells(last_cells)
        for path in last_files:
            self._clean_file(path)

    def _can_resume_from(self, stuck: Sequence[Path]) -> bool:
        """If the files that could not be cleaned tell every secret, the item need not keep them."""
        with suppress(Refused, StoreError):
            told = secrets_of(self._backend, [version for path in stuck for version in version_on_disk(path)])
            if {secret.value for secret in told} >= {secret.value for secret in self._plan.sources}:
                masks = tuple(secret.masked for secret in self._plan.sources)
                set_unfinished(self._database, self._plan.items, Unfinished(tuple(map(str, stuck)), masks))
                return True
        return False

    def _clean_cells(self, cells: Sequence[Cell]) -> None:
        for database, sweep in zip(self._databases, self._plan.rows, strict=True):
            with self._noting(database.path):
                sweep.clean(own := [cell for cell in cells if cell.database is database])
                self._report.cleaned += places_of(own)

    def _clean_file(self, path: Path) -> bool:
        with self._noting(path):
            self._plan.files.clean(path)
            self._report.cleaned.append(Holding(self._plan.files.holding[path], str(path)))
            return True
        return False

    def _empty_caches(self) -> None:
        backend = self._backend
        folder = backend.cache.folder or backend.places.cache
        with backend.lock:
            with self._noting(folder):
                backend.rebuild_cache()
            # A file that could not be emptied is no longer the cache's path, and is deleted with the rest.
            self._report.failed += clear_caches(folder, backend.cache.path, self._plan.eraser.holds)
            with self._noting(backend.unsaved.folder):
                backend.unsaved.erase(self._plan.eraser.erase)

    def _verify(self) -> Iterator[Progress]:
        plan, failed = self._plan, self._report.failed
        yield from self._backend.in_turns(plan.search())
        failed += [Spot(place.where, "the secret was written there again") for place in plan.places]
        failed += plan.files.problems
        for database in filter(None, (*(one.path for one in self._databases), self._backend.cache.path)):
            for path in database_files(database):
                yield Progress("verifying", 0)
                with self._noting(path):
                    if any_bytes(path, plan.eraser.holds):
                        raise Refused(
                            "the secret is still in its bytes: in an id, or in a page that is in use"
                        )
