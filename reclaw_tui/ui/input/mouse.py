"""What the mouse does, where it is turned on."""

from textual import events

from reclaw_tui.ui.render.view import View
from reclaw_tui.ui.state.console_state import ConsoleState


def click(event: events.Click, view: View, state: ConsoleState) -> None:
    state.touched = True
    if view.areas.rows.contains(event.screen_x, event.screen_y):
        state.pane.move_to(
            state.pane.top + event.screen_y - view.areas.rows.y - (state.pane is state.overview)
        )
    elif event.screen_y == 0:
        end = 1
        for name, tab in view.tabs.items():
            if (end := end + tab.cell_len) > event.screen_x:
                state.go_to(name)
                break


def scroll(event: events.MouseEvent, step: int, view: View, state: ConsoleState) -> None:
    if view.areas.detail.contains(event.screen_x, event.screen_y):
        state.pane.detail_top += step * 2
    else:
        state.pane.move_to(state.pane.cursor + step)
