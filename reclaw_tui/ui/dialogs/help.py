"""The help screen, made from the table of actions."""

from reclaw_tui.model.detail import Block, Line, section
from reclaw_tui.ui.dialogs.reading import Reading
from reclaw_tui.ui.input.actions import GROUPS
from reclaw_tui.ui.input.keymap import Keymap

_FILTERS = {
    'disk "on db-1"': "words and phrases, anywhere in the item",
    "status:": "deferred, decided, all, or one such as rejected",
    "category:fix": "by its start or short form; in Changes, added, edited or removed",
    "flag:secret": "or any, or none; -flag:secret is the opposite",
    "source:stdin": "part of where it came from; in the Log, who",
    "source:notes": "in Memory: totalreclaw, remnic, notes or channels",
    "agent:hermes": "whose it is; project:shop is part of its project's folder",
    "origin:external": "whose words it has; or person, or agent",
    "session:4f2a": "what one session wrote, by the start of its id",
    "used:never": "or yes; or unknown, where there is no record",
    "sort:used": "or unused, oldest, flags or file",
    "channel:discord": "in Memory: what was said on a channel",
    "age:>2d": "older than; age:<4h is newer than",
    "age:monday": "on that day, or on a date; age:<monday is since",
}


def _table(label: str, rows: list[tuple[str, str]]) -> list[Block]:
    width = max((len(name) for name, _ in rows), default=0) + 1
    return section(label, *(Line(meaning, name.ljust(width), lead_tone="accent") for name, meaning in rows))


def help_dialog(keymap: Keymap, pane: str) -> Reading:
    blocks: list[Block] = []
    # A newcomer looks for these first.
    for group, actions in sorted(GROUPS.items(), key=lambda pair: pair[0] != "Move"):
        blocks += _table(group, [(" ".join(keymap.keys(a.name)), a.help) for a in actions if pane in a.panes])
    blocks += _table("Filters", list(_FILTERS.items()))
    blocks += section("", Line("Remap keys in the settings file; see: reclaw config", tone="muted"))
    return Reading(f"Keys in {pane.capitalize()}", blocks)
