"""Drawing the console's state on the view."""

from collections.abc import Sequence

from rich.text import Text
from textual.geometry import Region

from reclaw_tui.model.items import CHANGES, LOG, MEMORY, WAITING_PANES, Progress
from reclaw_tui.review.store_watcher import StoreWatcher
from reclaw_tui.text.phrases import changes_in_words, counted
from reclaw_tui.text.safe import one_line, shorten
from reclaw_tui.ui.input.actions import OVERVIEW
from reclaw_tui.ui.input.background import SAVING
from reclaw_tui.ui.render import overview
from reclaw_tui.ui.render.detail_panel import Detail, detail_of
from reclaw_tui.ui.render.empty_states import empty_state
from reclaw_tui.ui.render.footer import footer
from reclaw_tui.ui.render.panels import Areas, Titles, areas_of
from reclaw_tui.ui.render.row_text import Columns, columns_for, row_text
from reclaw_tui.ui.render.styled import in_tones, joined, spread, styled, wrapped
from reclaw_tui.ui.render.view import View
from reclaw_tui.ui.state.console_state import ConsoleState

_MESSAGE_LINES = 4
# About as much as `1,234 of 10,000` takes in a frame.
_POSITION = 16


def _progress(progress: Progress) -> str:
    extent = f"{progress.done:,} of {progress.total:,}" if progress.total else "…"
    return one_line(f"{progress.what[:1].upper()}{progress.what[1:]} {extent}")


class Painter:
    def __init__(self, view: View, state: ConsoleState, watcher: StoreWatcher) -> None:
        self._view = view
        self._state = state
        self._watcher = watcher
        # For each pane, its last detail and its columns, each with what it depended on.
        self._details: dict[str, tuple[object, Detail]] = {}
        self._columns: dict[str, tuple[object, Columns]] = {}

    def draw(self) -> None:
        view, state, pane = self._view, self._state, self._state.pane
        view.set_class(state.filtering, "filtering")
        (width, height), counts = view.body.size, state.focus.tally.counts
        if not width:
            return
        rows = len(pane.rows) + (pane is state.overview and bool(pane.rows))
        # The widths do not depend on how the height is shared.
        areas = areas_of(width, height - 1, rows, 0, state.zoom)
        detail = self._detail(areas, width)
        view.areas = areas = areas_of(
            width, height - 1, rows, pane.detail_height(len(detail.lines)), state.zoom
        )
        pane.detail_top = max(0, min(pane.detail_top, len(detail.lines) - areas.detail.height))
        more = len(detail.lines) - pane.detail_top - areas.detail.height
        titles = Titles(
            view.tab_line(counts, state.focus.tally.files, pane.name),
            view.place,
            self._narrowing(width),
            self._position(),
            detail.title,
            detail.gauge,
            styled(f"{counted(more, 'more line')}: {state.keymap.key('detail_down')}" * (more > 0), "muted"),
        )
        status = self._status_lines(width, sum(counts.values()))
        view.show(titles, self._rows(areas.rows), detail.lines[pane.detail_top :], status)
        view.footer.show([footer(state.keymap, pane, state.backend, width)])

    def _columns_for(self, width: int) -> Columns:
        """They change with the list, but not as its rows are decided."""
        pane = self._state.pane
        made_for, columns = self._columns.get(pane.name, (None, Columns(0)))
        if made_for != (made_of := (width, pane.filter_text, pane.fetches)):
            self._columns[pane.name] = made_of, (columns := columns_for(pane.rows, width))
        return columns

    def _row(self, index: int, width: int) -> Text:
        pane = self._state.pane
        item, selected = pane.rows[index], index == pane.cursor
        if pane is self._state.overview:
            return overview.row(self._state.overview.subject_of(item), width, selected)
        return row_text(
            item, self._columns_for(width), pane.note(item), selected=selected, marked=item.key in pane.marks
        )

    def _rows(self, area: Region) -> list[Text]:
        header = [overview.header(area.width)] if self._state.pane is self._state.overview else []
        window = self._state.pane.window(max(area.height - len(header), 1)) if area else ()
        return [*header, *(self._row(index, area.width) for index in window)]

    def _detail(self, areas: Areas, whole_width: int) -> Detail:
        state, pane, width = self._state, self._state.pane, areas.detail.width
        if not width:
            return Detail(Text(), [], Text())
        if (item := pane.current) is None:
            return Detail(Text(), empty_state(state, self._watcher.loading, width), Text())
        if pane is state.overview:
            return overview.detail(state.overview.subject_of(item), state.keymap, width)
        # In Memory the detail says how the item answers what is typed.
        query = pane.filter_text if pane.name == MEMORY else ""
        room = (
            width - 4 - (self._narrowing(whole_width).cell_len + _POSITION) * (areas.detail.y != areas.rows.y)
        )
        made_of = (item, width, room, bool(areas.rows), state.backend.revision, query, state.options([item]))
        if (known := self._details.get(pane.name)) is None or known[0] != made_of:
            row = self._row(pane.cursor, areas.rows.width) if areas.rows else None
            self._details[pane.name] = known = made_of, detail_of(state.detail(item), item, row, width, room)
        return known[1]

    def _narrowing(self, width: int) -> Text:
        state, pane = self._state, self._state.pane
        deferred = state.backend.deferred_count(pane.name) if pane.name in WAITING_PANES else 0
        typed = shorten(one_line(pane.filter_text), max(width // 3, 8))
        project = state.focus.project if state.focus.is_on and pane.name not in (LOG, OVERVIEW) else None
        parts = (
            (f"only {shorten(one_line(project.name), 20)}" if project else "", "label"),
            (typed and f"{'search' if pane.name == MEMORY else 'filter'}: {typed}", "label"),
            (pane.order and f"sort: {pane.order}", "label"),
            (f"{len(pane.marks):,} marked" * bool(pane.marks), "accent"),
            (f"{deferred:,} deferred" * bool(deferred), "muted"),
        )
        shown = [part for part in parts if part[0]]
        return in_tones(
            [piece for n, part in enumerate(shown) for piece in ((" · " * bool(n), "muted"), part)]
        )

    def _position(self) -> Text:
        pane = self._state.pane
        place = f"{min(pane.cursor + 1, pane.count):,} of {pane.count:,}{'+' * pane.cut_short}"
        return styled(place if pane.count else "", "muted")

    def _status_lines(self, width: int, waiting: int) -> Sequence[Text]:
        state, watcher = self._state, self._watcher
        text, tone = (
            (watcher.problem, "danger") if watcher.problem and not state.message[0] else state.message
        )
        said = message = styled(one_line(text), tone)
        if not text and (remark := state.remark):
            said = message = styled(shorten(one_line(remark), max(width - 34, 8)), "muted")
        undo = None
        if state.progress:
            running = (
                joined("The job has ended. Its result follows when you leave this.")
                if state.result_waits
                else styled("Saving…", "warning")
                if state.progress is SAVING
                else joined(f"{_progress(state.progress)}  ", styled("esc", "accent"), " to stop")
            )
            message = joined(running, "  ", message) if tone == "warning" else running
        elif state.undoable:
            undo = joined(styled(state.keymap.key("undo"), "accent"), " to undo")
            message = joined(said, "  ", undo)
        tally = f"{state.decided:,} decided, {waiting:,} to go" if state.decided else f"{waiting:,} to go"
        if state.pane.name == CHANGES and (entries := state.focus.tally.counts[CHANGES]):
            changes = changes_in_words(entries, state.focus.tally.files)
            tally = f"{state.decided:,} decided, " * bool(state.decided) + changes
        count = styled(f" {_progress(watcher.progress) if watcher.progress else tally} ", "muted")
        if elsewhere := state.focus.tally.in_words:
            tone_of_rest = "danger" if state.focus.tally.dangerous else "muted"
            key = styled(state.keymap.key("widen"), "accent")
            count = joined(count, styled(f"· {elsewhere} ", tone_of_rest), key, styled(" widens ", "muted"))
        who = styled(one_line(f"{state.backend.actor}@{self._view.host} "), "label")
        mode = styled("read-only " * state.backend.read_only, "warning")
        for right in (joined(count, styled("· ", "muted"), mode, who), joined(count, mode), joined()):
            if message.cell_len + right.cell_len < width:
                return [spread(joined(" ", message), right, width)]
        lines = wrapped(said if undo else message, width - 2)[:_MESSAGE_LINES]
        if undo:
            # The hint is neither split nor cut off.
            last = joined(lines[-1], "  ", undo)
            lines = [*lines[:-1], last] if last.cell_len <= width - 2 else [*lines, undo]
        return [joined(" ", line) for line in lines]
