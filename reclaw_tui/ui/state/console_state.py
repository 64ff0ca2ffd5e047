"""What the operator is looking at: the panes, the chosen one, and the last message."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from reclaw_tui.model.detail import Alert, Block, Heading
from reclaw_tui.model.errors import ReclawError, Refused, UsageError
from reclaw_tui.model.items import CHANGES, LOG, MEMORY, WAITING, WAITING_PANES, Item, Progress
from reclaw_tui.model.log import ARRANGING
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.deciding.outcome import Outcome
from reclaw_tui.review.finding.query import ORDERS, parse_query
from reclaw_tui.review.judging.flagging import STILL_ON_DISK
from reclaw_tui.review.kinds.base import Options
from reclaw_tui.review.source import Source
from reclaw_tui.ui.input.actions import OVERVIEW, PANES, USUAL_PANE
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.state.changes_pane import ChangesPane
from reclaw_tui.ui.state.focus import Focus
from reclaw_tui.ui.state.memory_pane import MemoryPane
from reclaw_tui.ui.state.overview_pane import OverviewPane
from reclaw_tui.ui.state.pane import ANSWER, GONE, Pane, Position

# After these, the item is still the one being worked on.
_STAYING = ("edit", "tidy", "close", "undo", "redo", *ARRANGING)
_NOT_COUNTED = ("edit", "tidy", "close", "reopen", *ARRANGING)
_NO_OPTIONS = Options()
_REVEALED_AMONG = 8


class ConsoleState:
    def __init__(self, backend: Backend, keymap: Keymap, started_in: Path | None = None) -> None:
        self.backend = backend
        self.keymap = keymap
        self.focus = Focus(backend, started_in)
        self.memory = MemoryPane(backend)
        self.changes = ChangesPane(backend)
        self.panes = {name: Pane(name) for name in PANES} | {MEMORY: self.memory, CHANGES: self.changes}
        self.overview = self.panes[OVERVIEW] = OverviewPane(backend)
        # The panel that has the whole screen, if one has.
        self.zoom = ""
        self.pane = self.panes[USUAL_PANE]
        self.message = ("", "")
        # Whether the message is about something that undo would take back.
        self.undoable = False
        self.decided = 0
        # Until the stores have been read through, it is not known that nothing waits.
        self.loading = True
        self.filtering = False
        # Of a bulk action, while it runs.
        self.progress: Progress | None = None
        self.is_deciding = False
        # Whether that has ended, while a filter or a dialog had the keys.
        self.result_waits = False
        # Until the first key, the cursor keeps to the top while rows arrive.
        self.touched = False
        # For each session draft, the linked records that are not to be stored.
        self.unticked: dict[str, set[str]] = {}
        # The key of an item whose secret the last message offers to scrub.
        self.leaked = ""
        # The ids of what the last decision was about, until the cursor is moved by hand.
        self.last_decided: list[str] = []
        self._edited = ""

    def say(self, text: str, tone: str = "", *, undoable: bool = False) -> None:
        self.message, self.undoable = (text, tone), undoable

    def _rows(self) -> list[Item]:
        self.pane.revision = self.backend.revision
        query = self.pane.ordered if self.pane.name == LOG else self.focus.narrowed(self.pane.ordered)
        try:
            if self.pane is self.memory:
                return self._with_edited(self.memory.fetch(query, self.filtering, self.focus.has))
            if self.pane is self.overview:
                return self.overview.fetch()
            if self.pane is self.changes:
                return self.changes.fetch(query, is_settled=self.touched)
            return self._with_edited(self.backend.items(self.pane.name, query))
        except ReclawError as error:
            self.say(str(error), "danger")
            return [row for row in self.pane.rows if row.status != GONE]

    @property
    def sources(self) -> list[Source]:
        """The sources that the current pane shows."""
        return self.backend.memory.sources_of(self.pane.query) if self.pane is self.memory else []

    @property
    def remark(self) -> str:
        """A line about the current pane as a whole."""
        outdated = self.outdated
        if self.pane.name == CHANGES:
            uses, problems = self.backend.files_report()
            short = (
                f"{store.owner}: {use.location.name} is {'left out' if use.left_out else 'cut'}"
                + f", {self.keymap.key('fit')} fits it" * use.is_over
                for store, use in uses
                if use.warning and self.focus.has(store.project)
            )
            return " · ".join(
                filter(
                    None, (outdated, *dict.fromkeys(short), f"{len(problems):,} not read" * bool(problems))
                )
            )
        is_listed = self.pane.name in (MEMORY, OVERVIEW) and not self.pane.query.flags
        return (is_listed and outdated) or self.backend.overview(self.pane.name)

    @property
    def outdated(self) -> str:
        count = len(self.backend.context.truth.gone)
        return (
            f"{count:,} outdated: {self.keymap.key('outdated')} lists {'them' if count > 1 else 'it'}"
            * bool(count)
        )

    def _with_edited(self, rows: list[Item]) -> list[Item]:
        """The row just edited stays under the cursor even if it no longer matches the filter."""
        pane = self.pane
        if (
            pane.current
            and not pane.current.branch
            and pane.current.key == self._edited
            and pane.index_of(self._edited, rows) is None
        ):
            item = self.backend.current(self._edited)
            if item and item.pane == pane.name and (item.status in WAITING or item.pane == MEMORY):
                rows.insert(min(pane.cursor, len(rows)), item)
        return rows

    def follow(self) -> None:
        """Take in what others have changed."""
        if self.pane.revision != self.backend.revision:
            if not self.touched and (self.pane is self.overview or not self.pane.rows):
                self._choose_pane()
            # What the operator's own bulk action has decided has not gone by surprise.
            take = self.pane.advance if self.is_deciding else self.pane.follow
            (take if self.touched else self.pane.restart)(self._rows())

    def _choose_pane(self) -> None:
        counts, was_shown = self.focus.tally.counts, self.pane.revision >= 0
        chosen = next((name for name in (USUAL_PANE, *WAITING_PANES) if counts[name]), "")
        has_any = chosen or self.overview.hosts.statuses or self.backend.places.any_store
        chosen = chosen or (OVERVIEW if has_any and not self.loading else self.pane.name)
        if chosen != self.pane.name:
            self.pane = self.panes[chosen]
            if was_shown:
                self.pane.note_change()

    def catch_up(self) -> None:
        """Take in what one of our own jobs changed."""
        self.pane.advance(self._rows())

    def fill(self) -> None:
        """Have enough rows below the cursor."""
        if self.pane is self.memory and self.memory.reach_further():
            self.catch_up()

    def reach_all(self) -> None:
        if self.pane is self.memory and self.memory.reach_all():
            self.catch_up()

    def go_to(self, name: str) -> None:
        self.pane, self.last_decided = self.panes[name], []
        self.zoom *= name != OVERVIEW
        (self.pane.restart if name == LOG else self.pane.advance)(self._rows())

    def set_filter(self, text: str) -> bool:
        """Whether it could be read. If not, the rows stay as they are."""
        try:
            query = parse_query(text)
        except UsageError as error:
            self.say(str(error), "warning")
            return False
        if text.strip() != self.pane.filter_text:
            self.pane.filter_text, self.pane.query, self._edited = text.strip(), query, ""
            self.pane.outside_group = None
            (self.pane.restart if text.strip() else self.pane.advance)(self._rows())
        return True

    def sort(self) -> None:
        """By the next order that means anything in this pane."""
        pane = self.pane
        orders = [
            "",
            *(
                order
                for order in ORDERS[1:]
                if pane.name in (CHANGES, MEMORY) or order in ("oldest", "flags")
            ),
        ]
        pane.order = orders[(orders.index(pane.order) + 1) % len(orders)]
        pane.restart(self._rows())

    def widen(self) -> None:
        if (project := self.focus.project) is None:
            raise Refused("Every project is shown: the console was not started inside one.")
        self.focus.is_on = not self.focus.is_on
        self.changes.tree.start_over()
        if not self.pane.rows and self.pane.name in WAITING_PANES:
            self._choose_pane()
        self.pane.restart(self._rows())
        self.say(f"Only {project.name} and global memory." if self.focus.is_on else "Every project.")

    def go_to_agent(self, name: str, waiting: Mapping[str, int]) -> None:
        """To what waits of it in any project, as the overview counts, or else to its memory."""
        self.focus.is_on = False
        self.go_to(next((pane for pane in (USUAL_PANE, *WAITING_PANES) if waiting.get(pane)), MEMORY))
        self.set_filter(f"agent:{name}")

    def toggle_branch(self, row: Item) -> None:
        if self.pane is self.memory:
            self.memory.toggle(row)
        else:
            self.changes.tree.toggle(row.key)
        self.catch_up()

    def enter_group(self, row: Item) -> None:
        pane = self.pane
        place = Position(pane.filter_text, row.key, pane.cursor, pane.top)
        self.set_filter(f"group:{row.group_key}")
        pane.outside_group = place

    def clear_filter(self) -> None:
        """From a group's members, this goes back to the list that the group was opened in."""
        pane, place = self.pane, self.pane.outside_group
        self.set_filter(place.filter_text if place else "")
        if place:
            index = pane.index_of(place.key)
            pane.move_to(place.cursor if index is None else index)
            pane.top = place.top

    def options(self, items: list[Item], options: Options = _NO_OPTIONS) -> Options:
        without = frozenset(name for item in items for name in self.unticked.get(item.key, ()))
        return replace(options, without=without)

    def detail(self, item: Item) -> list[Block]:
        if item.status == GONE:
            return [Heading(item.title), Alert("It was decided or removed elsewhere.")]
        try:
            if item.kind == ANSWER:
                return self.memory.answer_blocks()
            if item.branch and not item.branch.items:
                return self.memory.outline_blocks(item, self.keymap.key)
            item = item.branch.items[0] if item.branch and item.branch.is_open is None else item
            blocks = self.backend.detail(item, self.options([item]))
            return self.memory.with_score(item, blocks) if self.pane is self.memory else blocks
        except ReclawError as error:
            return [Heading(item.title), Alert(str(error), tone="danger")]

    def plain_text(self, item: Item) -> str:
        if item.branch:
            return "\n".join(
                map(self.backend.plain_text, item.branch.items or self.memory.entries_of([item]))
            )
        return self.memory.block if item.kind == ANSWER else self.backend.plain_text(item)

    def conclude(self, outcome: Outcome) -> None:
        """Show what came of an action, and move on from what it settled."""
        settled = [key for done in outcome.done for key in done.subjects]
        counted = sum(done.action not in _NOT_COUNTED or self.pane.name == CHANGES for done in outcome.done)
        self.decided = max(0, self.decided + (-counted if outcome.action == "undo" else counted))
        self._edited = settled[0] if settled and outcome.action in ("edit", "tidy") else ""
        rows = self._rows()
        if outcome.action not in _STAYING:
            # What was skipped stays marked, as it is now, for the operator to look at.
            left = self.pane.marks.keys() - set(settled)
            self.pane.marks = {row.key: row for row in rows if row.key in left}
        self.pane.advance(rows, () if outcome.action in _STAYING else settled)
        if outcome.action == "add" and settled and (index := self.pane.index_of(settled[0])) is not None:
            self.pane.move_to(index)
        if outcome.action in ("undo", "edit", "close") and self.pane.name != LOG:
            self.reveal(list(outcome.done[-1].subjects) if outcome.done else [])
        self.last_decided = [done.id for done in outcome.done[:_REVEALED_AMONG]]
        tone = "warning" if outcome.failed else "good"
        summary = outcome.summary
        if STILL_ON_DISK in summary:
            self.leaked = next(done.subjects[0] for done in outcome.done if STILL_ON_DISK in done.note)
            summary += f" {self.keymap.key('scrub')} scrubs it."
        self.say(summary, tone, undoable=bool(outcome.done) and outcome.action != "undo")

    def reveal(self, keys: list[str]) -> None:
        """Put the cursor on the first of these items that is waiting, in whichever pane."""
        for item in filter(None, map(self.backend.current, keys[:_REVEALED_AMONG])):
            if (
                item.pane in WAITING_PANES and item.status in WAITING
            ) or item.pane == self.pane.name == MEMORY:
                origin = self.pane.name
                self.go_to(item.pane)
                fold = (
                    self.backend.queues.pending.leader(item) if self.pane.index_of(item.key) is None else None
                )
                index = self.changes.holding(item.key) if self.pane is self.changes else None
                if (index := self.pane.index_of((fold or item).key) if index is None else index) is not None:
                    self.pane.move_to(index)
                    return
                self.go_to(origin)
