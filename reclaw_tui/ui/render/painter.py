"""Drawing the console's state on the view."""

from collections.abc import Sequence

from rich.text import Text

from reclaw_tui.model.items import MEMORY, Progress
from reclaw_tui.review.store_watcher import StoreWatcher
from reclaw_tui.text.phrases import counted
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui.input.background import SAVING
from reclaw_tui.ui.render.empty_states import empty_state
from reclaw_tui.ui.render.footer import footer
from reclaw_tui.ui.render.layout import lay_out
from reclaw_tui.ui.render.row_text import row_text
from reclaw_tui.ui.render.styled import joined, spread, styled, wrapped
from reclaw_tui.ui.render.view import View
from reclaw_tui.ui.state.console_state import ConsoleState

_LONGEST_TEXT = 6000
_MESSAGE_LINES = 4


def _progress(progress: Progress) -> str:
    extent = f"{progress.done:,} of {progress.total:,}" if progress.total else "…"
    return one_line(f"{progress.what[:1].upper()}{progress.what[1:]} {extent}")


class Painter:
    def __init__(self, view: View, state: ConsoleState, watcher: StoreWatcher) -> None:
        self._view = view
        self._state = state
        self._watcher = watcher
        # For each pane, its last detail and what that depended on.
        self._laid_out: dict[str, tuple[object, list[Text]]] = {}

    def draw(self) -> None:
        view, state, width = self._view, self._state, self._view.app.size.width
        view.set_class(state.filtering, "filtering")
        counts = state.backend.counts()
        view.show_header(counts, state.pane.name)
        self._draw_rows()
        self._draw_rules(more=self._draw_detail())
        view.status.fit(self._status_lines(width, sum(counts.values())))
        view.footer.show([footer(state.keymap, state.pane, state.backend, width)])

    def _draw_rows(self) -> None:
        pane, (width, height) = self._state.pane, self._view.rows.size
        rows = ((index, pane.rows[index]) for index in (pane.window(height) if height else ()))
        self._view.rows.show(
            [
                row_text(
                    item, width, pane.note(item), selected=at == pane.cursor, marked=item.key in pane.marks
                )
                for at, item in rows
            ]
        )

    def _detail_lines(self, width: int) -> list[Text]:
        state, item = self._state, self._state.pane.current
        if item is None:
            return lay_out(empty_state(state.backend, state.pane, state.keymap, self._watcher.loading), width)
        # In Memory the detail says how the item answers what is typed.
        query = state.pane.filter_text if state.pane.name == MEMORY else ""
        made_of = (item, width, state.backend.revision, query, state.options([item]))
        made_for, lines = self._laid_out.get(state.pane.name, (None, []))
        if made_for != made_of:
            lines = lay_out(state.detail(item), width, _LONGEST_TEXT)
            self._laid_out[state.pane.name] = (made_of, lines)
        return lines

    def _draw_detail(self) -> int:
        """Returns how many lines are out of view below."""
        pane, (width, height) = self._state.pane, self._view.detail.size
        lines = self._detail_lines(width) if width else []
        pane.detail_top = max(0, min(pane.detail_top, len(lines) - height))
        self._view.detail.show(lines[pane.detail_top : pane.detail_top + height])
        return max(0, len(lines) - pane.detail_top - height)

    def _draw_rules(self, more: int) -> None:
        state, pane = self._state, self._state.pane
        place = f"{min(pane.cursor + 1, pane.count):,} of {pane.count:,}{'+' * pane.cut_short}"
        notes = (place if pane.count else "", f"{len(pane.marks):,} marked" if pane.marks else "")
        narrowed = one_line(f"{'search' if pane.name == MEMORY else 'filter'}: {pane.filter_text}")
        self._view.show_rules(
            narrowed if pane.filter_text else "",
            " · ".join(filter(None, (one_line(state.overview), "read-only" * state.backend.read_only))),
            ", ".join(filter(None, notes)),
            f"{counted(more, 'more line')}: {state.keymap.key('detail_down')}" if more else "",
        )

    def _status_lines(self, width: int, waiting: int) -> Sequence[Text]:
        state, watcher = self._state, self._watcher
        text, tone = (
            (watcher.problem, "danger") if watcher.problem and not state.message[0] else state.message
        )
        said = message = styled(one_line(text), tone)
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
        right = styled(f" {_progress(watcher.progress) if watcher.progress else tally} ", "muted")
        if message.cell_len + right.cell_len < width:
            return [spread(joined(" ", message), right, width)]
        lines = wrapped(said if undo else message, width - 2)[:_MESSAGE_LINES]
        if undo:
            # The hint is neither split nor cut off.
            last = joined(lines[-1], "  ", undo)
            lines = [*lines[:-1], last] if last.cell_len <= width - 2 else [*lines, undo]
        return [joined(" ", line) for line in lines]
