"""The lines around the panes: header, footer, and what an empty pane says."""

from collections.abc import Mapping

from rich.text import Text

from reclaw_tui.model.detail import Block, Heading, Line, section
from reclaw_tui.model.items import DEFERRED, LOG, MEMORY, WAITING, Item
from reclaw_tui.review.desk import Desk
from reclaw_tui.text.phrases import counted
from reclaw_tui.text.safe import shorten
from reclaw_tui.ui.actions import ACTIONS, IN_MEMORY, PANES, Action
from reclaw_tui.ui.keymap import Keymap
from reclaw_tui.ui.pane import ANSWER, Pane
from reclaw_tui.ui.styled import joined, spread, styled

_SOURCES = {
    "drafts": "A draft appears here when a note is captured, or the channels are synced.",
    "sessions": "A session appears here while it is open, and as a summary when it ends.",
    "conflicts": "Two accepted records appear here when they disagree about one thing.",
    "procedures": "A procedure appears here when it is mined or extracted, until you promote it.",
}


def tabs(keymap: Keymap, counts: Mapping[str, int], active: str, width: int) -> dict[str, Text]:
    """The names are shortened, all but the active one, until they fit."""
    for letters in (None, 6, 4, 1):
        drawn = {}
        for pane in PANES:
            name = pane.capitalize()
            if letters and pane != active and len(name) > letters:
                name = name[: min(letters, 4)]
            key = "".join(key for key in keymap.keys(f"pane_{pane}")[:1])
            count = f" {counts[pane]:,}" if pane in counts else ""
            if pane == active:
                drawn[pane] = styled(f"[{key} {name}{count}]", "selected")
            else:
                drawn[pane] = joined(styled(f" {key} ", "muted"), name, styled(f"{count} ", "strong"))
        if sum(tab.cell_len for tab in drawn.values()) <= width:
            break
    return drawn


def header(drawn_tabs: Mapping[str, Text], host: str, location: str, width: int) -> Text:
    right = joined(*drawn_tabs.values())
    for parts in (("reclaw", host, location), ("reclaw", host), ("reclaw",), ("",)):
        name, *rest = parts
        left = joined(" ", styled(name, "accent"), *(styled(f"  {part}", "muted") for part in rest), " ")
        if left.cell_len + right.cell_len <= width:
            break
    return spread(left, right, width) if right.cell_len < width else right


def rule(width: int, junction: str = "", at: int = 0, left: str = "", right: str = "") -> Text:
    """A horizontal line, with a note on either side of where the columns meet."""
    split = at if junction else width
    first = f"─ {left} " if left else ""
    last = f" {shorten(right, max(width - len(first) - 4, 2))} ─" if right else ""
    line = (first[:split].ljust(split, "─") + junction).ljust(width, "─")
    return styled(line[: width - len(last)] + last, "muted")


def key_hints(*pairs: tuple[str, str]) -> Text:
    return joined(*(joined(" ", styled(key, "accent"), f" {label} ") for key, label in pairs))


def _apt_labels(item: Item, decided: bool) -> dict[str, str]:
    """The actions that have a place in the footer only on a row that calls for them."""
    apt = {
        "reopen": ("restore" if item.pane == MEMORY else "reopen", decided and item.status != "active"),
        "open": ("members", item.copies > 0),
        "tidy": ("tidy", item.kind != "buffer" and not {"wrapper", "echo"}.isdisjoint(item.flags)),
        "close": ("wrap up", item.kind == "buffer"),
        "demote": ("demote", item.status == "active" and item.kind == "procedure"),
        "scrub": ("scrub", "secret" in item.flags),
    }
    return {name: text for name, (text, applies) in apt.items() if applies}


def _applies_in_memory(desk: Desk, action: Action, item: Item) -> bool:
    decision = IN_MEMORY.get(action.name, action.name)
    return item.kind != ANSWER and decision in ("scrub", *desk.kinds[item.kind].after_decision)


def footer(keymap: Keymap, pane: Pane, desk: Desk, width: int) -> Text:
    item = pane.current
    usual = {"accepted", "active"} if pane.name == MEMORY else WAITING
    decided = item is not None and pane.name != LOG and item.status not in usual

    def label(action: Action) -> str:
        if (
            pane.name not in action.panes
            or (action.writes and desk.read_only)
            or not keymap.keys(action.name)
        ):
            return ""
        if item and pane.name == MEMORY and action.writes and not _applies_in_memory(desk, action, item):
            return ""
        if item and action.name in (apt := _apt_labels(item, decided)):
            return apt[action.name]
        if decided and action.writes and item and item.status != DEFERRED:
            return ""
        return action.labels.get(pane.name, action.label)

    pairs = [(keymap.key(name), text) for name, action in ACTIONS.items() if (text := label(action))]
    while len(pairs) > 1 and sum(len(key) + len(text) + 3 for key, text in pairs) > width + 1:
        # What applies everywhere gives way to what applies to this row.
        general = [
            pair
            for text in ("mark", "suggest", "mine", "merge", "filter")
            for pair in pairs
            if pair[1] == text
        ]
        pairs.remove(general[0] if general else pairs[-2])
    return key_hints(*pairs)


def emptiness(desk: Desk, pane: Pane, keymap: Keymap, loading: bool) -> list[Block]:
    """Why a pane is empty, and what to do next."""
    if loading:
        return [Heading("Reading the stores…")]
    if pane.filter_text:
        advice = f"{keymap.key('filter')} changes the filter, and {keymap.key('clear')} clears it."
        return [Heading("Nothing matches the filter"), *section("", advice)]
    if looked := desk.looked_in:
        advice = "Point reclaw at a store with --state-dir DIR, or look around with: reclaw demo"
        places = (Line(place, "-", "muted") for place in looked)
        return [Heading("No store was found"), *section("", advice), *section("Looked for", *places)]
    if pane.name == MEMORY:
        return [
            Heading("Nothing has been accepted yet"),
            *section("", "What you accept can be searched here."),
        ]
    if pane.name == LOG:
        return [
            Heading("Nothing has been decided yet"),
            *section("", "Every decision is listed here, and can be undone."),
        ]
    filter_key = keymap.key("filter")
    deferred = desk.deferred_count(pane.name)
    waiting = ((name, count) for name, count in desk.counts().items() if count)
    return [
        Heading(f"No {pane.name} are waiting"),
        *section("", _SOURCES[pane.name]),
        *section(
            "",
            *(
                Line(f"{count:,} waiting in {name.capitalize()}", keymap.key(f"pane_{name}"))
                for name, count in waiting
            ),
            Line(f"status:deferred shows {counted(deferred, 'deferred item')}", filter_key)
            if deferred
            else "",
            Line("status:decided shows what was decided", filter_key),
        ),
    ]
