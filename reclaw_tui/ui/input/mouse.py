"""What the mouse does, where it is turned on."""

from textual import events

from reclaw_tui.ui.render.view import View
from reclaw_tui.ui.state.console_state import ConsoleState


def click(event: events.Click, view: View, state: ConsoleState) -> None:
    state.touched = True
    if event.widget is view.rows and (offset := event.get_content_offset(view.rows)):
        state.pane.move_to(state.pane.top + offset.y)
    elif event.widget is view.header:
        start = view.size.width
        for name, tab in reversed(view.tabs.items()):
            if (start := start - tab.cell_len) <= event.screen_x:
                state.go_to(name)
                break


def scroll(event: events.MouseEvent, step: int, view: View, state: ConsoleState) -> None:
    if view.detail.region.contains(event.screen_x, event.screen_y):
        state.pane.detail_top += step * 2
    else:
        state.pane.move_to(state.pane.cursor + step)
