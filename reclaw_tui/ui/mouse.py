"""What the mouse does, where it is turned on."""

from textual import events

from reclaw_tui.ui.view import View
from reclaw_tui.ui.workbench import Workbench


def click(event: events.Click, view: View, bench: Workbench) -> None:
    bench.touched = True
    if event.widget is view.rows and (offset := event.get_content_offset(view.rows)):
        bench.pane.move_to(bench.pane.top + offset.y)
    elif event.widget is view.header:
        start = view.size.width
        for name, tab in reversed(view.tabs.items()):
            if (start := start - tab.cell_len) <= event.screen_x:
                bench.go_to(name)
                break


def scroll(event: events.MouseEvent, step: int, view: View, bench: Workbench) -> None:
    if view.detail.region.contains(event.screen_x, event.screen_y):
        bench.pane.detail_top += step * 2
    else:
        bench.pane.move_to(bench.pane.cursor + step)
