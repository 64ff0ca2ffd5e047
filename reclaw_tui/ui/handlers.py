"""What each action of the table does."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

from reclaw_tui.model.errors import Refused
from reclaw_tui.text.phrases import listed
from reclaw_tui.text.safe import visible
from reclaw_tui.ui.actions import ACTIONS, PANES, Action
from reclaw_tui.ui.dialogs.help import help_dialog
from reclaw_tui.ui.dialogs.palette import Palette
from reclaw_tui.ui.errands import Errands
from reclaw_tui.ui.flows import Flows

if TYPE_CHECKING:
    from reclaw_tui.ui.controller import Controller

# The actions that are one decision of the same name, on the marks or the current row.
_DECISIONS = """accept promote reject defer reopen keep_newer keep_older keep_both revalidate close
    quarantine demote archive"""
# What a conflict, which has two sides, has other keys for.
_ON_ONE_SIDE = ("accept", "promote", "reject", "reject_with_reason")

Handler = Callable[[], Awaitable[None] | None]


class Handlers:
    def __init__(self, stage: "Controller") -> None:
        self._stage = stage
        self._app = app = stage.app
        self._bench = bench = stage.bench
        flows, editing = Flows(bench, stage), stage.editing
        errands = Errands(bench, stage, flows)
        self.table: dict[str, Handler] = {
            **{name: partial(flows.decide, name.replace("_", "-")) for name in _DECISIONS.split()},
            "reject_with_reason": flows.reject_with_reason,
            "defer_until": flows.defer_until,
            "merge": lambda: editing.merge(flows.targets()),
            "edit": lambda: editing.edit(flows.targets()),
            "edit_in_editor": lambda: editing.edit(flows.targets(), outside=True),
            "undo": flows.undo,
            "redo": flows.redo,
            "capture": editing.capture,
            "episode": errands.episode,
            "sync": errands.sync,
            "mine": errands.mine,
            "scrub": errands.scrub,
            "tidy": flows.tidy,
            "triage": flows.triage,
            "open": flows.open_row,
            "mark": self._mark,
            "mark_all": lambda: bench.pane.toggle_all(),
            "filter": stage.filtering.start,
            "clear": self._clear,
            "down": lambda: self._move(1),
            "up": lambda: self._move(-1),
            "top": lambda: bench.pane.move_to(0),
            "bottom": lambda: bench.pane.move_to(len(bench.pane.rows)),
            "page_down": lambda: self._move(app.view.rows.size.height),
            "page_up": lambda: self._move(-app.view.rows.size.height),
            "detail_down": lambda: self._scroll_detail(1),
            "detail_up": lambda: self._scroll_detail(-1),
            **{f"pane_{name}": partial(bench.go_to, name) for name in PANES},
            "next_pane": lambda: self._turn(1),
            "previous_pane": lambda: self._turn(-1),
            "copy": self._copy,
            "palette": self._palette,
            "help": lambda: stage.open_dialog(help_dialog(bench.keymap, bench.pane.name)),
            "quit": app.exit,
        }

    async def press(self, key: str) -> None:
        keymap, pane = self._bench.keymap, self._bench.pane.name
        if action := keymap.action(pane, key):
            await self.run(action)
        elif key == "ctrl+c":
            self._app.exit()
        elif other := keymap.elsewhere(key):
            raise Refused(self._why_not(other, key))
        else:
            raise Refused(f"{key} does nothing here. {keymap.key('help')} lists the keys.")

    async def run(self, action: Action) -> None:
        if action.writes and self._bench.desk.read_only:
            raise Refused("Nothing can be changed with --read-only.")
        if self._must_wait(action):
            raise Refused("Nothing was done: that must wait until this has ended.")
        if (pending := self.table[action.name]()) is not None:
            await pending

    def _must_wait(self, action: Action) -> bool:
        return bool(self._bench.progress) and (action.writes or action.name in ("open", "episode"))

    def _why_not(self, action: Action, pressed: str) -> str:
        key = self._bench.keymap.key
        if self._bench.pane.name == "conflicts" and action.name in _ON_ONE_SIDE:
            keeps = (
                f"{key('keep_newer')} keeps the newer, {key('keep_older')} the older, {key('keep_both')} both"
            )
            return f"In a conflict, {keeps}, and {key('merge')} merges."
        return f"{pressed} works in {listed(pane.capitalize() for pane in action.panes)}."

    def _move(self, step: int) -> None:
        self._bench.pane.move_to(self._bench.pane.cursor + step)

    def _scroll_detail(self, direction: int) -> None:
        pane = self._bench.pane
        pane.detail_top = max(0, pane.detail_top + direction * max(self._app.view.detail.size.height // 2, 1))

    def _turn(self, step: int) -> None:
        self._bench.go_to(PANES[(PANES.index(self._bench.pane.name) + step) % len(PANES)])

    def _mark(self) -> None:
        self._bench.pane.toggle_mark()
        self._move(1)

    def _clear(self) -> None:
        if self._bench.pane.marks:
            self._bench.pane.marks = {}
        else:
            self._bench.clear_filter()

    def _copy(self) -> None:
        if not (items := self._bench.pane.targets):
            raise Refused("There is nothing here to copy.")
        self._app.copy_to_clipboard(visible("\n\n".join(map(self._bench.plain_text, items))))
        self._bench.say("Sent to the terminal's clipboard. tmux needs: set -g set-clipboard on")

    async def _palette(self) -> None:
        bench = self._bench
        here = (
            action
            for action in ACTIONS.values()
            if bench.pane.name in action.panes and action.name != "palette" and not self._must_wait(action)
        )
        usable = [action for action in here if not (action.writes and bench.desk.read_only)]
        await self._stage.open_dialog(Palette(usable, bench.keymap, self.run))
