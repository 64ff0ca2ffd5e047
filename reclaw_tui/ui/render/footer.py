"""The keys that apply to the current row."""

from rich.text import Text

from reclaw_tui.model.items import CHANGES, DEFERRED, LOG, MEMORY, WAITING, Branch, Item
from reclaw_tui.review.backend import Backend
from reclaw_tui.review.judging.shapes import is_log
from reclaw_tui.ui.input.actions import ACTIONS, IN_MEMORY, OVERVIEW, Action
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render.chrome import key_hints
from reclaw_tui.ui.state.pane import ANSWER, Pane

# The actions that have a place in the footer of an empty list.
_ROWLESS = ("capture", "sync", "mine", "filter", "help", "quit")


def _apt_labels(backend: Backend, item: Item, decided: bool) -> dict[str, str]:
    """The actions that have a place in the footer only on a row that calls for them."""
    apt = {
        "reopen": ("restore" if item.pane == MEMORY else "reopen", decided and item.status != "active"),
        "open": ("members", item.copies > 0),
        "triage": ("suggest", bool(item.change and item.grounds)),
        "keep_one": ("keep this one", "similar" in item.flags),
        "later_notes": ("later notes", bool(item.line) and not item.copies),
        "mute": ("mute", is_log(item)),
        "blame": ("blame", item.pane in (MEMORY, CHANGES) and not item.copies and item.kind != ANSWER),
        "versions": ("versions", bool(item.folder)),
        "move": (
            "move",
            "orphaned" in item.flags or (item.pane == MEMORY and bool(item.folder) and not decided),
        ),
        "add": ("add", item.pane == MEMORY and bool(item.folder) and not decided),
        "fit": ("fit", item.cut),
        "scrub": ("scrub", "secret" in item.flags),
    }
    own = {} if item.kind == ANSWER else backend.kinds[item.kind].offers(item)
    return {name: text for name, (text, applies) in apt.items() if applies} | own


def _applies_in_memory(backend: Backend, action: Action, item: Item) -> bool:
    decision = IN_MEMORY.get(action.name, action.name)
    return item.kind != ANSWER and decision in (
        "scrub",
        "keep_one",
        "move",
        "add",
        "fit",
        "rewind",
        "rename",
        *backend.kinds[item.kind].after_decision,
    )


def _of_outline(keymap: Keymap, row: Item, branch: Branch, read_only: bool, width: int) -> Text:
    """Of a row that is no entry."""
    is_section, is_file = bool(row.id), branch.depth == 1
    labels = {
        "open": "" if branch.is_open is None else "close" if branch.is_open else "open",
        "fit": "fit" * bool(branch.use and branch.use.is_over),
        "add": "add" * (is_section or is_file),
        "move": "move" * (is_section or is_file),
        "move_up": "up" * is_section,
        "move_down": "down" * is_section,
        "edit": "rename" * is_section,
        "edit_in_editor": "edit file" * is_file,
        "prompt": "prompt",
        "filter": "search",
        "help": "help",
    }
    usable = (name for name in labels if keymap.keys(name) and not (read_only and ACTIONS[name].writes))
    pairs = [(keymap.key(name), labels[name]) for name in usable if labels[name]]
    while len(pairs) > 1 and sum(len(key) + len(text) + 3 for key, text in pairs) > width + 1:
        del pairs[-2]
    return key_hints(*pairs)


def footer(keymap: Keymap, pane: Pane, backend: Backend, width: int) -> Text:
    item = pane.current
    branch = item.branch if item else None
    if item and branch and not branch.items:
        return _of_outline(keymap, item, branch, backend.read_only, width)
    item = branch.items[0]._replace(copies=len(branch.items) - 1) if branch else item
    usual = {"accepted", "active"} if pane.name == MEMORY else WAITING
    decided = item is not None and pane.name != LOG and item.status not in usual

    def label(action: Action) -> str:
        if (
            pane.name not in action.panes
            or (action.writes and backend.read_only)
            or not keymap.keys(action.name)
        ):
            return ""
        if pane.name == OVERVIEW:
            return {"open": "open" * bool(item), "help": "help", "quit": "quit"}.get(action.name, "")
        if action.name == "sync" and backend.places.state_dir is None:
            return ""
        if item is None and action.name != "ask_again":
            return action.labels.get(pane.name, action.name) if action.name in _ROWLESS else ""
        if item is None or action.name == "ask_again":
            return "ask again" * bool(pane.query.answer or pane.query.recall)
        if pane.name == MEMORY and action.writes and not _applies_in_memory(backend, action, item):
            return ""
        if action.name == "open" and pane.name in (CHANGES, MEMORY):
            return "" if not branch or branch.is_open is None else "close" if branch.is_open else "open"
        if action.name in (apt := _apt_labels(backend, item, decided)):
            return apt[action.name]
        if action.name in ("edit", "merge") and item.change == "removed":
            return ""
        if action.name in ("edit", "merge") and item.change and item.copies:
            return ""
        if decided and action.writes and item.status != DEFERRED:
            return ""
        return action.labels.get(pane.name, action.label)

    pairs = [(keymap.key(name), text) for name, action in ACTIONS.items() if (text := label(action))]
    while len(pairs) > 1 and sum(len(key) + len(text) + 3 for key, text in pairs) > width + 1:
        # What applies everywhere gives way to what applies to this row.
        general = [
            pair
            for text in (
                "later notes",
                "versions" * (not item or not item.copies),
                "mute",
                "mark",
                "transcript",
                "suggest",
                "mine",
                "merge",
                "blame",
                "filter",
            )
            for pair in pairs
            if pair[1] == text
        ]
        pairs.remove(general[0] if general else pairs[-2])
    return key_hints(*pairs)
