"""The help screen, made from the table of actions."""

from reclaw_tui.model.detail import Block, Line, section
from reclaw_tui.ui.dialogs.reading import Reading
from reclaw_tui.ui.input.actions import GROUPS
from reclaw_tui.ui.input.keymap import Keymap

_LEAD = 15
_FILTERS = {
    'disk "on db-1"': "words and phrases, anywhere in the item",
    "status:": "deferred, decided, all, or one such as rejected",
    "category:fix": "by its start or short form; in Changes, added, edited or removed",
    "flag:secret": "or any, or none; -flag:secret is the opposite",
    "source:stdin": "part of where it came from; in the Log, who",
    "source:notes": "in Memory: totalreclaw, remnic, notes or channels",
    "agent:hermes": "whose it is; project:shop is part of its project's folder",
    "used:never": "or yes; or unknown, where there is no record",
    "sort:used": "or unused, oldest, flags or file",
    "channel:discord": "in Memory: what was said on a channel",
    "age:>2d": "older than; age:<4h is newer than",
    "age:monday": "on that day, or on a date; age:<monday is since",
}


def help_dialog(keymap: Keymap, pane: str) -> Reading:
    blocks: list[Block] = []
    for group, actions in GROUPS.items():
        here = (action for action in actions if pane in action.panes)
        blocks += section(group, *(Line(a.help, f"{' '.join(keymap.keys(a.name)):<{_LEAD}}") for a in here))
    blocks += section("Filters", *(Line(meaning, f"{term:<{_LEAD}}") for term, meaning in _FILTERS.items()))
    blocks += section("", Line("Remap keys in the settings file; see: reclaw config", tone="muted"))
    return Reading(f"Keys in {pane.capitalize()}", blocks)
