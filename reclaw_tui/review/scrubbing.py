"""Removing an item's secrets for good.

We keep no copy of a secret, so a scrub that stops must be able to learn it again. The places that
it was learnt from are therefore cleaned last, and the item is marked until all is done.
"""

from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from reclaw_tui.journal.scrub import Cell, Unfinished, set_unfinished, unfinished, unfinished_items
from reclaw_tui.journal.versions import version_on_disk
from reclaw_tui.journal.writer import Step
from reclaw_tui.model.changes import Decision
from reclaw_tui.model.detail import Block
from reclaw_tui.model.errors import ReadOnly, Refused, StoreError
from reclaw_tui.model.items import Item, Progress
from reclaw_tui.review.desk import Desk
from reclaw_tui.review.lookup import find
from reclaw_tui.review.scrub_plan import Place, ScrubPlan, make_plan, places_of, secrets_of
from reclaw_tui.review.scrub_text import plan_blocks, report_blocks
from reclaw_tui.stores.scrub.caches import clear_caches
from reclaw_tui.stores.scrub.file_sweep import Spot
from reclaw_tui.stores.scrub.raw_bytes import any_bytes, database_files

__all__ = ["ScrubPlan", "ScrubReport", "find_for_scrub", "plan_blocks", "plan_scrub", "scrub"]

_HELD = "it is cleaned last, so that the next scrub can still find the secret"


@dataclass(repr=False)
class ScrubReport:
    """It is complete once `steps` has run out."""

    plan: ScrubPlan
    steps: Generator[Progress, None, None] = field(init=False)
    cleaned: list[Place] = field(default_factory=list)
    failed: list[Spot] = field(default_factory=list)
    # Of the log. A scrub that finishes an earlier one has none of its own.
    entry: int | None = None
    # Whether everything within reach was cleaned.
    clean: bool = False

    @property
    def blocks(self) -> list[Block]:
        return report_blocks(self.plan, self.cleaned, self.failed)


def find_for_scrub(desk: Desk, typed: str) -> Item:
    try:
        return find(desk, typed)
    except Refused:
        stopped = unfinished_items(desk.stores.database)
        if typed and len(named := [item for item in stopped if item.id.startswith(typed)]) == 1:
            return named[0]
        raise


def plan_scrub(desk: Desk, items: Sequence[Item]) -> ScrubPlan:
    """Search the stores for the items' secrets. Those that have none are in the plan's `refused`."""
    if desk.read_only:
        raise ReadOnly
    with desk.lock:
        plan = make_plan(desk, items)
    for _ in desk.in_turns(plan.search()):
        pass
    return plan


def scrub(desk: Desk, plan: ScrubPlan) -> ScrubReport:
    """Nothing happens until the report's `steps` are run. They raise StoreError if it cannot begin."""
    if not plan.items:
        raise plan.refused[0][1]
    report = ScrubReport(plan)
    report.steps = _Scrub(desk, report).run()
    return report


class _Scrub:
    def __init__(self, desk: Desk, report: ScrubReport) -> None:
        self._desk = desk
        self._database = desk.stores.database
        self._report = report
        self._plan = report.plan

    def run(self) -> Generator[Progress, None, None]:
        desk, report = self._desk, self._report
        yield Progress("scrubbing", 0)
        with desk.lock:
            self._begin()
            # No decision may come between the stores and the journal's copies of them.
            with self._database.exclusive():
                self._rewrite()
        yield Progress("compacting the database", 0)
        with desk.lock, self._noting(self._database.path):
            self._database.compact()
        yield Progress("emptying the cache", 0)
        self._empty_caches()
        yield from desk.refresh()
        if not report.failed:
            yield from self._verify()
        if not report.failed:
            with desk.lock, self._database.exclusive():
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
        desk, step = self._desk, Step(self._desk.actor, "scrub")
        desk.journal.recover()
        for item in self._plan.items:
            if unfinished(self._database, item.key) is None:
                title = self._plan.eraser.erase(item.title)
                desk.journal.record_final(Decision("scrub", title, (item.key,), ()), step)
                with self._database.exclusive():
                    set_unfinished(self._database, [item], Unfinished())
        self._report.entry = step.id

    def _rewrite(self) -> None:
        plan, failed = self._plan, self._report.failed
        for _ in plan.search():
            pass
        sources = set(plan.sources.values())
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
            told = secrets_of(self._desk, [version for path in stuck for version in version_on_disk(path)])
            if {secret.value for secret in told} >= {secret.value for secret in self._plan.sources}:
                masks = tuple(secret.masked for secret in self._plan.sources)
                set_unfinished(self._database, self._plan.items, Unfinished(tuple(map(str, stuck)), masks))
                return True
        return False

    def _clean_cells(self, cells: Sequence[Cell]) -> None:
        with self._noting(self._database.path):
            self._plan.rows.clean(cells)
            self._report.cleaned += places_of(cells)

    def _clean_file(self, path: Path) -> bool:
        with self._noting(path):
            self._plan.files.clean(path)
            self._report.cleaned.append(Place(self._plan.files.holding[path], str(path)))
            return True
        return False

    def _empty_caches(self) -> None:
        desk = self._desk
        folder = desk.cache.folder or desk.places.cache
        with desk.lock:
            with self._noting(folder):
                desk.rebuild_cache()
            # A file that could not be emptied is no longer the cache's path, and is deleted with the rest.
            self._report.failed += clear_caches(folder, desk.cache.path, self._plan.eraser.holds)
            with self._noting(desk.unsaved.folder):
                desk.unsaved.erase(self._plan.eraser.erase)

    def _verify(self) -> Iterator[Progress]:
        plan, failed = self._plan, self._report.failed
        yield from self._desk.in_turns(plan.search())
        failed += [Spot(place.where, "the secret was written there again") for place in plan.places]
        failed += plan.files.problems
        for database in filter(None, (self._database.path, self._desk.cache.path)):
            for path in database_files(database):
                yield Progress("verifying", 0)
                with self._noting(path):
                    if any_bytes(path, plan.eraser.holds):
                        raise Refused(
                            "the secret is still in its bytes: in an id, or in a page that is in use"
                        )
