"""The main screen: a list and the detail of its current row, between a header and a footer."""

import socket
from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical

from reclaw_tui.model.items import MEMORY, Progress
from reclaw_tui.review.follower import Follower
from reclaw_tui.text.phrases import counted
from reclaw_tui.text.safe import one_line
from reclaw_tui.ui import chrome, fields
from reclaw_tui.ui.layout import lay_out
from reclaw_tui.ui.lines import Lines
from reclaw_tui.ui.row_text import row_text
from reclaw_tui.ui.styled import joined, spread, styled, wrapped
from reclaw_tui.ui.workbench import Workbench

# Below this width the list stands above the detail.
_SIDE_BY_SIDE = 100
_LONGEST_TEXT = 6000
_MESSAGE_LINES = 4
_FILTER_HINT = "words, status: category: flag: source: age:"
_PROMPT_HINT = "a prompt, or flag:any source:notes channel:NAME status:forgotten"


def _progress(progress: Progress) -> str:
    extent = f"{progress.done:,} of {progress.total:,}" if progress.total else "…"
    return one_line(f"{progress.what[:1].upper()}{progress.what[1:]} {extent}")


class View(Vertical):
    def __init__(self, bench: Workbench, follower: Follower, host: str = "") -> None:
        super().__init__()
        self._bench = bench
        self._follower = follower
        self._host = host or socket.gethostname().partition(".")[0]
        self._header, self._top_rule, self._bottom_rule = (
            Lines("header"),
            Lines("top-rule"),
            Lines("bottom-rule"),
        )
        self.rows, self._divider, self.detail = Lines("rows"), Lines("divider"), Lines("detail")
        self._status, self._footer, self._slash = Lines("status"), Lines("footer"), Lines("slash")
        self.filter = fields.line_field()
        self._filter_line = Horizontal(self._slash, self.filter, id="filter")
        self._tabs: dict[str, Text] = {}
        self._laid_out: tuple[object, list[Text]] = (None, [])

    def compose(self) -> ComposeResult:
        yield self._header
        yield self._top_rule
        yield Container(self.rows, self._divider, self.detail, id="body")
        yield self._bottom_rule
        yield self._status
        yield self._footer
        yield self._filter_line

    def on_mount(self) -> None:
        self._slash.show([styled(" /", "accent")])
        self.draw()

    def on_lines_resized(self) -> None:
        self.draw()

    def on_click(self, event: events.Click) -> None:
        pane = self._bench.pane
        if event.widget is self.rows and (offset := event.get_content_offset(self.rows)):
            pane.move_to(pane.top + offset.y)
        elif event.widget is self._header:
            start = self.size.width
            for name, tab in reversed(self._tabs.items()):
                if (start := start - tab.cell_len) <= event.screen_x:
                    self._bench.go_to(name)
                    break
        self.draw()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._scroll(event, 1)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._scroll(event, -1)

    def _scroll(self, event: events.MouseEvent, step: int) -> None:
        pane = self._bench.pane
        if self.detail.region.contains(event.screen_x, event.screen_y):
            pane.detail_top += step * 2
        else:
            pane.move_to(pane.cursor + step)
        self.draw()

    def draw(self) -> None:
        bench, width = self._bench, self.app.size.width
        stacked = width < _SIDE_BY_SIDE
        self.set_class(stacked, "stacked")
        self.set_class(bench.filtering, "filtering")
        self.filter.placeholder = _PROMPT_HINT if bench.pane.name == MEMORY else _FILTER_HINT
        self._follower.watched_sources = bench.sources
        self._tabs = chrome.tabs(bench.keymap, bench.desk.counts(), bench.pane.name, width)
        self._header.show([chrome.header(self._tabs, self._host, one_line(bench.desk.location), width)])
        self._draw_rows()
        more = self._draw_detail()
        self._draw_rules(width, stacked, more)
        self._status.fit(self._status_lines(width))
        self._footer.show([chrome.footer(bench.keymap, bench.pane, bench.desk, width)])

    def _draw_rows(self) -> None:
        pane, size = self._bench.pane, self.rows.size
        if size.height:
            rows = ((index, pane.rows[index]) for index in pane.window(size.height))
            self.rows.show(
                [
                    row_text(
                        item,
                        size.width,
                        pane.note(item),
                        selected=index == pane.cursor,
                        marked=item.key in pane.marks,
                    )
                    for index, item in rows
                ]
            )

    def _detail_lines(self, width: int) -> list[Text]:
        bench, item = self._bench, self._bench.pane.current
        if item is None:
            return lay_out(
                chrome.emptiness(bench.desk, bench.pane, bench.keymap, self._follower.loading), width
            )
        state = (item, width, bench.desk.revision, bench.pane.filter_text, bench.options([item]))
        if self._laid_out[0] != state:
            self._laid_out = (state, lay_out(bench.detail(item), width, _LONGEST_TEXT))
        return self._laid_out[1]

    def _draw_detail(self) -> int:
        """Returns how many lines are out of view below."""
        pane, size = self._bench.pane, self.detail.size
        if not size.width:
            return 0
        lines = self._detail_lines(size.width)
        pane.detail_top = max(0, min(pane.detail_top, len(lines) - size.height))
        self.detail.show(lines[pane.detail_top : pane.detail_top + size.height])
        return max(0, len(lines) - pane.detail_top - size.height)

    def _draw_rules(self, width: int, stacked: bool, more: int) -> None:
        bench, pane, at = self._bench, self._bench.pane, self.rows.size.width
        notes = (
            f"{min(pane.cursor + 1, pane.count):,} of {pane.count:,}{'+' * pane.cut_short}"
            if pane.count
            else "",
            f"{len(pane.marks):,} marked" if pane.marks else "",
        )
        position = ", ".join(filter(None, notes))
        narrowed = (
            one_line(f"{'search' if pane.name == MEMORY else 'filter'}: {pane.filter_text}")
            if pane.filter_text
            else ""
        )
        mode = " · ".join(filter(None, (one_line(bench.overview), "read-only" * bench.desk.read_only)))
        below = f"{counted(more, 'more line')}: {bench.keymap.key('detail_down')}" if more else ""
        if stacked:
            self._top_rule.show([chrome.rule(width, left=narrowed, right=mode)])
            self._divider.show([chrome.rule(width, left=position)])
            self._bottom_rule.show([chrome.rule(width, right=below)])
        else:
            self._top_rule.show([chrome.rule(width, "┬", at, narrowed, mode)])
            self._divider.show([styled("│", "muted")] * self._divider.size.height)
            self._bottom_rule.show([chrome.rule(width, "┴", at, position, below)])

    def _status_lines(self, width: int) -> Sequence[Text]:
        bench, follower = self._bench, self._follower
        text, tone = (
            (follower.problem, "danger") if follower.problem and not bench.message[0] else bench.message
        )
        message = styled(one_line(text), tone)
        if bench.progress:
            message = joined(f"{_progress(bench.progress)}  ", styled("esc", "accent"), " to stop")
        elif bench.undoable:
            message = joined(message, "  ", styled(bench.keymap.key("undo"), "accent"), " to undo")
        to_go = f"{sum(bench.desk.counts().values()):,} to go"
        tally = f"{bench.decided:,} decided, {to_go}" if bench.decided else to_go
        right = styled(f" {_progress(follower.progress) if follower.progress else tally} ", "muted")
        if message.cell_len + right.cell_len < width:
            return [spread(joined(" ", message), right, width)]
        return [joined(" ", line) for line in wrapped(message, width - 2)[:_MESSAGE_LINES]]
