"""What each action of the table does."""

from collections.abc import Awaitable, Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from reclaw_tui.model.errors import Refused, UsageError
from reclaw_tui.model.items import MEMORY
from reclaw_tui.review.overview import Holdings
from reclaw_tui.text.phrases import listed
from reclaw_tui.text.safe import visible
from reclaw_tui.ui.dialogs.help import help_dialog
from reclaw_tui.ui.dialogs.palette import Palette
from reclaw_tui.ui.dialogs.prompt import Prompt
from reclaw_tui.ui.input.actions import ACTIONS, EVERYWHERE, PANES, Action
from reclaw_tui.ui.input.decision_actions import DecisionActions, Stage
from reclaw_tui.ui.input.editing import Editing
from reclaw_tui.ui.input.filtering import Filtering
from reclaw_tui.ui.input.job_actions import JobActions
from reclaw_tui.ui.render.panels import DETAIL, LIST
from reclaw_tui.ui.state.console_state import ConsoleState
from reclaw_tui.ui.terminal.shell import Shell
from reclaw_tui.workflows.hosts import open_console

if TYPE_CHECKING:
    from reclaw_tui.ui.input.arrange_actions import ArrangeActions
    from reclaw_tui.ui.input.past_actions import PastActions
    from reclaw_tui.ui.input.trace_actions import TraceActions
    from reclaw_tui.ui.input.truth_actions import TruthActions

# The actions that are one decision of the same name, on the marks or the current row.
_DECISIONS = """accept promote reject defer reopen keep_newer keep_older keep_both revalidate close
    quarantine demote archive"""
# What a conflict, which has two sides, has other keys for.
_ON_ONE_SIDE = ("accept", "promote", "reject", "reject_with_reason")

# These run a job of their own, and there is only ever one.
_READING = ("open", "episode", "blame", "versions", "transcript", "recalls", "ask_again", "prompt")

Handler = Callable[[], Awaitable[None] | None]


class Handlers:
    def __init__(
        self, app: Shell, stage: Stage, state: ConsoleState, editing: Editing, filtering: Filtering
    ) -> None:
        self._app, self._stage, self._state = app, stage, state
        deciding = DecisionActions(state, stage)
        jobs = JobActions(state, stage, deciding)
        self._deciding = deciding
        self.table: dict[str, Handler] = {
            **{name: partial(deciding.decide, name.replace("_", "-")) for name in _DECISIONS.split()},
            "reject_with_reason": deciding.reject_with_reason,
            "defer_until": deciding.defer_until,
            "merge": lambda: editing.merge(deciding.targets()),
            "edit": lambda: self._edit(editing, outside=False),
            "edit_in_editor": lambda: self._edit(editing, outside=True),
            "undo": deciding.undo,
            "redo": deciding.redo,
            "capture": editing.capture,
            "episode": jobs.episode,
            "sync": jobs.sync,
            "mine": jobs.mine,
            "scrub": jobs.scrub,
            "move": lambda: self._arranging.move(jobs.move),
            "copy_to": lambda: self._arranging.copy(),
            "move_up": lambda: self._arranging.step(down=False),
            "move_down": lambda: self._arranging.step(down=True),
            "add": lambda: self._arranging.add(editing),
            "fit": lambda: self._arranging.fit(),
            "outdated": lambda: self._checking.outdated(),
            "rename": lambda: self._checking.rename(),
            "proofread": lambda: self._checking.proofread(),
            "tidy": deciding.tidy,
            "triage": deciding.triage,
            "mute": deciding.mute,
            "keep_one": deciding.keep_one,
            "later_notes": lambda: deciding.later_notes(self.run),
            "blame": lambda: self._tracing.blame(),
            "versions": lambda: self._past.versions(),
            "rewind": lambda: self._past.rewind(),
            "transcript": lambda: self._tracing.transcript(),
            "recalls": lambda: self._tracing.recalls(),
            "ask_again": lambda: self._tracing.ask_again(),
            "open": lambda: self._enter() if state.pane is state.overview else deciding.open_row(),
            "prompt": self._show_prompts,
            "widen": state.widen,
            "sort": state.sort,
            "zoom_detail": partial(self._zoom, DETAIL),
            "zoom_list": partial(self._zoom, LIST),
            "operator": self._name_operator,
            "mark": self._mark,
            "mark_all": self._mark_all,
            "filter": filtering.start,
            "clear": self._clear,
            "down": lambda: self._move(1),
            "up": lambda: self._move(-1),
            "top": lambda: state.pane.move_to(0),
            "bottom": self._to_bottom,
            "page_down": lambda: self._move(max(app.view.areas.rows.height, 1)),
            "page_up": lambda: self._move(-max(app.view.areas.rows.height, 1)),
            "detail_down": lambda: self._scroll_detail(1),
            "detail_up": lambda: self._scroll_detail(-1),
            **{f"pane_{name}": partial(state.go_to, name) for name in EVERYWHERE},
            "next_pane": lambda: self._turn(1),
            "previous_pane": lambda: self._turn(-1),
            "copy": self._copy,
            "palette": self._palette,
            "help": lambda: stage.open_dialog(help_dialog(state.keymap, state.pane.name)),
            "quit": app.exit,
        }

    @cached_property
    def _tracing(self) -> "TraceActions":
        """Starting the console does not pay for it."""
        from reclaw_tui.ui.input.trace_actions import TraceActions

        return TraceActions(self._state, self._stage, self._deciding)

    @cached_property
    def _past(self) -> "PastActions":
        from reclaw_tui.ui.input.past_actions import PastActions

        return PastActions(self._state, self._stage, self._deciding)

    @cached_property
    def _arranging(self) -> "ArrangeActions":
        from reclaw_tui.ui.input.arrange_actions import ArrangeActions

        return ArrangeActions(self._state, self._stage, self._deciding)

    @cached_property
    def _checking(self) -> "TruthActions":
        from reclaw_tui.ui.input.truth_actions import TruthActions

        return TruthActions(self._state, self._stage, self._deciding)

    async def _edit(self, editing: Editing, outside: bool) -> None:
        pane = self._state.pane
        branch = pane.current.branch if pane.current and not pane.marks else None
        is_of_many = branch and branch.file and branch.is_open is not None
        if is_of_many and (outside or pane.name == MEMORY):
            await self._arranging.edit(outside)
        else:
            await editing.edit(self._deciding.targets(), outside)

    def _mark_all(self) -> None:
        self._state.reach_all()
        self._state.pane.toggle_all()

    def _to_bottom(self) -> None:
        self._state.reach_all()
        self._state.pane.move_to(len(self._state.pane.rows))

    async def _show_prompts(self) -> None:
        from reclaw_tui.ui.input.prompt_actions import show_prompts

        await show_prompts(self._state, self._stage)

    async def paste(self, text: str) -> None:
        """Where no field has the keys, it is taken for something that an agent said."""
        if self._must_wait(ACTIONS["recalls"]):
            raise Refused("Nothing was done: that must wait until this has ended.")
        await self._tracing.pasted(text)

    async def press(self, key: str) -> None:
        keymap, pane = self._state.keymap, self._state.pane.name
        if action := keymap.action(pane, key):
            await self.run(action)
        elif key == "ctrl+c":
            self._app.exit()
        elif other := keymap.elsewhere(key):
            raise Refused(self._why_not(other, key))
        else:
            raise Refused(f"{key} does nothing here. {keymap.key('help')} lists the keys.")

    async def run(self, action: Action) -> None:
        if action.writes and self._state.backend.read_only:
            raise Refused("Nothing can be changed with --read-only.")
        if self._must_wait(action):
            raise Refused("Nothing was done: that must wait until this has ended.")
        if (pending := self.table[action.name]()) is not None:
            await pending

    def _must_wait(self, action: Action) -> bool:
        return bool(self._state.progress) and (action.writes or action.name in _READING)

    def _why_not(self, action: Action, pressed: str) -> str:
        key = self._state.keymap.key
        if self._state.pane.name == "conflicts" and action.name in _ON_ONE_SIDE:
            keeps = (
                f"{key('keep_newer')} keeps the newer, {key('keep_older')} the older, {key('keep_both')} both"
            )
            return f"In a conflict, {keeps}, and {key('merge')} merges."
        return f"{pressed} works in {listed(pane.capitalize() for pane in action.panes)}."

    def _move(self, step: int) -> None:
        self._state.last_decided = []
        self._state.pane.move_to(self._state.pane.cursor + step)

    def _scroll_detail(self, direction: int) -> None:
        pane = self._state.pane
        pane.detail_top = max(
            0, pane.detail_top + direction * max(self._app.view.areas.detail.height // 2, 1)
        )

    def _turn(self, step: int) -> None:
        name = self._state.pane.name
        self._state.go_to(PANES[((PANES.index(name) if name in PANES else -(step > 0)) + step) % len(PANES)])

    def _zoom(self, panel: str) -> None:
        self._state.zoom = "" if self._state.zoom == panel else panel

    def _enter(self) -> None:
        state, overview = self._state, self._state.overview
        if overview.current is None:
            raise Refused("There is nothing here to open.")
        if isinstance(subject := overview.subject_of(overview.current), Holdings):
            state.go_to_agent(subject.agent, subject.waiting)
            return
        try:
            self._stage.outside(
                partial(open_console, subject.name, state.backend.actor, state.backend.read_only)
            )
        finally:
            overview.hosts.ask(again=subject.name)

    async def _name_operator(self) -> None:
        backend = self._state.backend

        async def rename(name: str) -> None:
            backend.rename_operator(name)
            self._state.say(
                f"Decisions are now logged as {backend.actor}'s, until this console quits.", "good"
            )

        def preview(name: str) -> str:
            if not name:
                raise UsageError(f"It is {backend.actor} now. RECLAW_OPERATOR sets it for a whole login.")
            return "The log gets this name, and undo keeps to its decisions."

        await self._stage.open_dialog(Prompt("Who is deciding?", "use it", preview, rename))

    def _mark(self) -> None:
        self._state.pane.toggle_mark()
        self._move(1)

    def _clear(self) -> None:
        if self._state.zoom:
            self._state.zoom = ""
        elif self._state.pane.marks:
            self._state.pane.marks = {}
        else:
            self._state.clear_filter()

    def _copy(self) -> None:
        if not (items := self._state.pane.targets):
            raise Refused("There is nothing here to copy.")
        self._app.copy_to_clipboard(visible("\n\n".join(map(self._state.plain_text, items))))
        self._state.say("Sent to the terminal's clipboard. tmux needs: set -g set-clipboard on")

    async def _palette(self) -> None:
        state = self._state
        here = (
            action
            for action in ACTIONS.values()
            if state.pane.name in action.panes and action.name != "palette" and not self._must_wait(action)
        )
        usable = [action for action in here if not (action.writes and state.backend.read_only)]
        await self._stage.open_dialog(Palette(usable, state.keymap, self.run))
