"""The one table of actions. It drives the keys, the footer, the help, the palette and the docs."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from reclaw_tui.model.items import CHANGES, LOG, MEMORY, WAITING_PANES

PANES = (*WAITING_PANES, MEMORY, LOG)
# It is a pane too, but not one of the numbered ones that tab goes through.
OVERVIEW = "overview"
EVERYWHERE = (*PANES, OVERVIEW)
USUAL_PANE = "drafts"
_ITEMS = (*WAITING_PANES, MEMORY)
_DRAFTS = (CHANGES, "drafts", "sessions")
_DRAFTED = (*_DRAFTS, "procedures")
_CONFLICTS = ("conflicts",)
_PROCEDURES = ("procedures",)
_REMNIC = ("procedures", MEMORY)
# What these actions decide in the Memory pane.
IN_MEMORY = {"reject": "forget", "reopen": "restore"}


@dataclass(frozen=True, slots=True)
class Action:
    # Public: the config file remaps keys by it.
    name: str
    keys: tuple[str, ...]
    help: str
    panes: tuple[str, ...] = EVERYWHERE
    # Its word in the footer, if it has a place there, and the panes where that differs.
    label: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)
    # It changes the store, so --read-only turns it off.
    writes: bool = False


def _writing(
    name: str, key: str, help: str, panes: tuple[str, ...], label: str = "", **labels: str
) -> Action:
    return Action(name, (key,), help, panes, label, labels, writes=True)


GROUPS: dict[str, tuple[Action, ...]] = {
    "Decide": (
        _writing(
            "accept",
            "a",
            "Accept; in Changes, keep; in Procedures, promote",
            _DRAFTED,
            "accept",
            changes="keep",
            procedures="",
        ),
        _writing("promote", "p", "Promote the procedure", _PROCEDURES, "promote"),
        _writing(
            "reject",
            "r",
            "Reject; in Changes, revert; in Memory, forget",
            (*_DRAFTED, MEMORY),
            "reject",
            changes="revert",
            memory="forget",
        ),
        _writing("reject_with_reason", "R", "Reject, revert or forget, with a reason", (*_DRAFTED, MEMORY)),
        _writing("mute", "i", "Mute: reject it, and suggest that for its shape", (CHANGES, "drafts", MEMORY)),
        _writing(
            "keep_one", "=", "Keep this wording, and retire the similar ones", (CHANGES, "drafts", MEMORY)
        ),
        _writing("keep_newer", "n", "Keep the newer record and archive the older", _CONFLICTS, "newer"),
        _writing("keep_older", "o", "Keep the older record and archive the newer", _CONFLICTS, "older"),
        _writing("keep_both", "b", "Both are valid: keep them", _CONFLICTS, "both"),
        _writing(
            "revalidate",
            "v",
            "Still true: confirm it, and lift that doubt",
            (CHANGES, MEMORY),
            "still true",
            changes="",
        ),
        _writing(
            "merge",
            "m",
            "Merge the marks, a conflict, or this with its nearest match",
            _ITEMS,
            "merge",
            memory="",
        ),
        _writing("defer", "d", "Defer for a day", WAITING_PANES, "defer"),
        _writing("defer_until", "z", "Defer until a chosen time", WAITING_PANES),
        _writing("edit", "e", "Edit in a form; rename a heading", _ITEMS, "edit", conflicts=""),
        _writing(
            "edit_in_editor", "E", "Edit it, or on a file's row all of that, in $VISUAL or $EDITOR", _ITEMS
        ),
        _writing("tidy", "t", "Tidy: strip wrappers and redact, showing the diff", (*_DRAFTS, MEMORY)),
        _writing(
            "triage", "s", "Choose among the suggestions for the rows shown", _DRAFTS, "suggest", changes=""
        ),
        _writing("close", "w", "Wrap up an open session into a draft", ("sessions",)),
        _writing("reopen", "x", "Reopen what was decided or deferred; in Memory, restore", _ITEMS),
        _writing("quarantine", "Q", "Quarantine it: kept, and never given to the agent", _REMNIC),
        _writing("demote", "<", "Demote it: back from active to pending", _REMNIC),
        _writing("archive", "Z", "Move it to Remnic's archive", _REMNIC),
        _writing("scrub", "X", "Scrub its secret from the disk, for good", _ITEMS),
        _writing(
            "rewind", "H", "Rewind its file, its agent or all memory to an earlier time", (CHANGES, MEMORY)
        ),
        _writing("undo", "u", "Undo my last decision; in the Log, the selected one", EVERYWHERE, log="undo"),
        _writing("redo", "U", "Redo", EVERYWHERE, log="redo"),
    ),
    "Arrange": (
        _writing("add", "a", "Add an entry where the cursor is", (MEMORY,)),
        _writing("move_up", "[", "Move it up", (MEMORY,)),
        _writing("move_down", "]", "Move it down", (MEMORY,)),
        _writing(
            "move",
            ">",
            "Move it to a heading, a file or an agent; on an agent's row or in Changes, move its project",
            (CHANGES, MEMORY),
        ),
        _writing(
            "copy_to", "C", "Copy it to another agent's file, or to every agent", (CHANGES, "drafts", MEMORY)
        ),
        _writing(
            "fit", "F", "Fit a file that is over its limit into the prompt", (CHANGES, MEMORY, OVERVIEW)
        ),
    ),
    "Check": (
        Action("outdated", ("O",), "List the entries that name what has left the code"),
        _writing(
            "rename", "N", "Give an outdated name its new one, in every entry that has it", (CHANGES, MEMORY)
        ),
        _writing(
            "proofread", "L", "Have your own model proofread this agent's or project's memory", EVERYWHERE
        ),
    ),
    "Gather": (
        _writing("capture", "c", "Capture a note as a draft", EVERYWHERE),
        _writing("sync", "S", "Sync: draft what was said on the channels", EVERYWHERE),
        _writing("mine", "M", "Mine procedures from what the agent did", _PROCEDURES, "mine"),
    ),
    "Trace": (
        Action("blame", ("B",), "Blame: each version, who wrote it, and on whose word", PANES),
        Action(
            "versions",
            ("V",),
            "The versions of its file, each with its diff and its writer",
            (CHANGES, MEMORY),
        ),
        Action(
            "transcript",
            ("T",),
            "Read the transcript behind this row",
            _ITEMS,
            "",
            {"sessions": "transcript"},
        ),
        Action("prompt", ("P",), "What each agent loads, in order, and where it is cut"),
        Action("recalls", ("W",), "Why did it say that? Paste the answer, or pick a recall"),
        Action(
            "ask_again", ("A",), "Ask its last prompt again: what was given then, and now", (CHANGES, MEMORY)
        ),
    ),
    "Choose": (
        Action(
            "open",
            ("enter",),
            "Open or close a row of the tree; open a group, linked records, an agent or a host",
            (*_DRAFTS, MEMORY, OVERVIEW),
            "",
            {CHANGES: "open", "sessions": "records", OVERVIEW: "open"},
        ),
        Action(
            "later_notes", ("l",), "Read the later notes on it, side by side", (CHANGES, "drafts", MEMORY)
        ),
        Action("episode", ("h",), "What else happened around this row's time", PANES),
        Action("mark", ("space",), "Mark; the next action applies to the marks", _ITEMS, "mark"),
        Action("mark_all", ("*",), "Mark all that are shown, or none", _ITEMS),
        Action(
            "filter",
            ("/",),
            "Filter; in Memory, search as the agent would",
            PANES,
            "filter",
            {MEMORY: "search"},
        ),
        Action("sort", (",",), "Sort: by age, by flag, by file or by use, in turn", _ITEMS),
        Action("widen", (".",), "Show every project, or again only the one that the console was started in"),
        Action("clear", ("escape",), "Clear the zoom, then the marks, then the filter"),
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
        *(Action(f"pane_{pane}", (str(n),), f"Go to {pane.capitalize()}") for n, pane in enumerate(PANES)),
        Action(f"pane_{OVERVIEW}", ("7",), "Go to the overview of agents and hosts"),
        Action("next_pane", ("tab", "right"), "Next pane"),
        Action("previous_pane", ("shift+tab", "left"), "Previous pane"),
    ),
    "Other": (
        Action("zoom_detail", ("+",), "Give the detail the whole screen, or take that back"),
        Action("zoom_list", ("-",), "The same for the list"),
        Action("operator", ("@",), "Say who is deciding, on a login that is shared"),
        Action("copy", ("y",), "Copy the item's text (OSC 52)", PANES),
        Action("palette", (":",), "Find an action by name"),
        Action("help", ("?",), "Help", label="help"),
        Action("quit", ("q", "ctrl+c"), "Quit"),
    ),
}
ACTIONS = {action.name: action for group in GROUPS.values() for action in group}
