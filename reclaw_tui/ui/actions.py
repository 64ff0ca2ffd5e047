"""The one table of actions. It drives the keys, the footer, the help, the palette and the docs."""

from dataclasses import dataclass

from reclaw_tui.model.items import LOG, QUEUES

PANES = (*QUEUES, LOG)
_DRAFTED = ("drafts", "sessions", "procedures")
_CONFLICTS = ("conflicts",)


@dataclass(frozen=True, slots=True)
class Action:
    # Public: the config file remaps keys by it.
    name: str
    keys: tuple[str, ...]
    help: str
    panes: tuple[str, ...] = PANES
    # Its word in the footer, if it has a place there, and the panes where it has not.
    label: str = ""
    unlisted: tuple[str, ...] = ()
    # It changes the store, so --read-only turns it off.
    writes: bool = False


def _writing(
    name: str, keys: str, help: str, panes: tuple[str, ...], label: str = "", unlisted: tuple[str, ...] = ()
) -> Action:
    return Action(name, tuple(keys.split()), help, panes, label, unlisted, writes=True)


GROUPS: dict[str, tuple[Action, ...]] = {
    "Decide": (
        _writing("accept", "a", "Accept; in Procedures, promote", _DRAFTED, "accept", ("procedures",)),
        _writing("promote", "p", "Promote the procedure", ("procedures",), "promote"),
        _writing("reject", "r", "Reject", _DRAFTED, "reject"),
        _writing("reject_with_reason", "R", "Reject with a reason", _DRAFTED),
        _writing("keep_newer", "n", "Keep the newer record and archive the older", _CONFLICTS, "newer"),
        _writing("keep_older", "o", "Keep the older record and archive the newer", _CONFLICTS, "older"),
        _writing("keep_both", "b", "Both are valid: keep them", _CONFLICTS, "both"),
        _writing(
            "merge", "m", "Merge the marks, a conflict, or this with its nearest match", QUEUES, "merge"
        ),
        _writing("defer", "d", "Defer for a day", QUEUES, "defer"),
        _writing("defer_until", "z", "Defer until a chosen time", QUEUES),
        _writing("edit", "e", "Edit in a form", QUEUES, "edit", _CONFLICTS),
        _writing("edit_in_editor", "E", "Edit in $VISUAL or $EDITOR", QUEUES),
        _writing("reopen", "x", "Reopen a decided or deferred item", QUEUES),
        _writing("undo", "u", "Undo my last decision; in the Log, the selected one", PANES, "undo", QUEUES),
        _writing("redo", "U", "Redo", PANES, "redo", QUEUES),
    ),
    "Choose": (
        Action("open", ("enter",), "Choose a session's linked records", ("sessions",), "records"),
        Action("mark", ("space",), "Mark; the next action applies to the marks", QUEUES, "mark"),
        Action("mark_all", ("*",), "Mark all that are shown, or none", QUEUES),
        Action("filter", ("/",), "Filter: words, status: category: flag: source: age:", label="filter"),
        Action("clear", ("escape",), "Clear the marks, then the filter"),
    ),
    "Move": (
        Action("down", ("j", "down"), "Next row"),
        Action("up", ("k", "up"), "Previous row"),
        Action("top", ("g", "home"), "First row"),
        Action("bottom", ("G", "end"), "Last row"),
        Action("page_down", ("pagedown",), "Next page"),
        Action("page_up", ("pageup",), "Previous page"),
        Action("detail_down", ("J",), "Scroll the detail down"),
        Action("detail_up", ("K",), "Scroll the detail up"),
        Action("pane_drafts", ("1",), "Go to Drafts"),
        Action("pane_sessions", ("2",), "Go to Sessions"),
        Action("pane_conflicts", ("3",), "Go to Conflicts"),
        Action("pane_procedures", ("4",), "Go to Procedures"),
        Action("pane_log", ("6",), "Go to the Log"),
        Action("next_pane", ("tab", "right"), "Next pane"),
        Action("previous_pane", ("shift+tab", "left"), "Previous pane"),
    ),
    "Other": (
        Action("copy", ("y",), "Copy the item's text (OSC 52)"),
        Action("palette", (":",), "Find an action by name"),
        Action("help", ("?",), "Help", label="help"),
        Action("quit", ("q", "ctrl+c"), "Quit"),
    ),
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}
