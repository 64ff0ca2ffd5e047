"""Drawing the workbench on the view."""

from collections.abc import Sequence

from rich.text import Text

from reclaw_tui.model.items import MEMORY, Progress
from reclaw_tui.review.follower import Follower
from reclaw_tui.text.phrases import counted
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui.background import SAVING
from reclaw_tui.ui.emptiness import emptiness
from reclaw_tui.ui.footer import footer
from reclaw_tui.ui.layout import lay_out
from reclaw_tui.ui.row_text import row_text
from reclaw_tui.ui.styled import joined, spread, styled, wrapped
from reclaw_tui.ui.view import View
from reclaw_tui.ui.workbench import Workbench

_LONGEST_TEXT = 6000
_MESSAGE_LINES = 4


def _progress(progress: Progress) -> str:
    extent = f"{progress.done:,} of {progress.total:,}" if progress.total else "…"
    return one_line(f"{progress.what[:1].upper()}{progress.what[1:]} {extent}")


class Painter:
    def __init__(self, view: View, bench: Workbench, follower: Follower) -> None:
        self._view = view
        self._bench = bench
        self._follower = follower
        # For each pane, its last detail and what that depended on.
        self._laid_out: dict[str, tuple[object, list[Text]]] = {}

    def draw(self) -> None:
        view, bench, width = self._view, self._bench, self._view.app.size.width
        view.set_class(bench.filtering, "filtering")
        counts = bench.desk.counts()
        view.show_header(counts, bench.pane.name)
        self._draw_rows()
        self._draw_rules(more=self._draw_detail())
        view.status.fit(self._status_lines(width, sum(counts.values())))
        view.footer.show([footer(bench.keymap, bench.pane, bench.desk, width)])

    def _draw_rows(self) -> None:
        pane, (width, height) = self._bench.pane, self._view.rows.size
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
        bench, item = self._bench, self._bench.pane.current
        if item is None:
            return lay_out(emptiness(bench.desk, bench.pane, bench.keymap, self._follower.loading), width)
        # In Memory the detail says how the item answers what is typed.
        query = bench.pane.filter_text if bench.pane.name == MEMORY else ""
        state = (item, width, bench.desk.revision, query, bench.options([item]))
        made_for, lines = self._laid_out.get(bench.pane.name, (None, []))
        if made_for != state:
            lines = lay_out(bench.detail(item), width, _LONGEST_TEXT)
            self._laid_out[bench.pane.name] = (state, lines)
        return lines

    def _draw_detail(self) -> int:
        """Returns how many lines are out of view below."""
        pane, (width, height) = self._bench.pane, self._view.detail.size
        lines = self._detail_lines(width) if width else []
        pane.detail_top = max(0, min(pane.detail_top, len(lines) - height))
        self._view.detail.show(lines[pane.detail_top : pane.detail_top + height])
        return max(0, len(lines) - pane.detail_top - height)

    def _draw_rules(self, more: int) -> None:
        bench, pane = self._bench, self._bench.pane
        place = f"{min(pane.cursor + 1, pane.count):,} of {pane.count:,}{'+' * pane.cut_short}"
        notes = (place if pane.count else "", f"{len(pane.marks):,} marked" if pane.marks else "")
        narrowed = one_line(f"{'search' if pane.name == MEMORY else 'filter'}: {pane.filter_text}")
        self._view.show_rules(
            narrowed if pane.filter_text else "",
            " · ".join(filter(None, (one_line(bench.overview), "read-only" * bench.desk.read_only))),
            ", ".join(filter(None, notes)),
            f"{counted(more, 'more line')}: {bench.keymap.key('detail_down')}" if more else "",
        )

    def _status_lines(self, width: int, waiting: int) -> Sequence[Text]:
        bench, follower = self._bench, self._follower
        text, tone = (
            (follower.problem, "danger") if follower.problem and not bench.message[0] else bench.message
        )
        said = message = styled(one_line(text), tone)
        undo = None
        if bench.progress:
            running = (
                joined("The job has ended. Its result follows when you leave this.")
                if bench.result_waits
                else styled("Saving…", "warning")
                if bench.progress is SAVING
                else joined(f"{_progress(bench.progress)}  ", styled("esc", "accent"), " to stop")
            )
            message = joined(running, "  ", message) if tone == "warning" else running
        elif bench.undoable:
            undo = joined(styled(bench.keymap.key("undo"), "accent"), " to undo")
            message = joined(said, "  ", undo)
        tally = f"{bench.decided:,} decided, {waiting:,} to go" if bench.decided else f"{waiting:,} to go"
        right = styled(f" {_progress(follower.progress) if follower.progress else tally} ", "muted")
        if message.cell_len + right.cell_len < width:
            return [spread(joined(" ", message), right, width)]
        lines = wrapped(said if undo else message, width - 2)[:_MESSAGE_LINES]
        if undo:
            # The hint is neither split nor cut off.
            last = joined(lines[-1], "  ", undo)
            lines = [*lines[:-1], last] if last.cell_len <= width - 2 else [*lines, undo]
        return [joined(" ", line) for line in lines]
