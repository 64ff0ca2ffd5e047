"""What an empty pane says."""

from rich.text import Text

from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.model.items import CHANGES, LOG, MEMORY, WAITING_PANES
from reclaw_tui.review.backend import Backend
from reclaw_tui.text.phrases import counted
from reclaw_tui.ui.input.actions import OVERVIEW
from reclaw_tui.ui.input.keymap import Keymap
from reclaw_tui.ui.render import overview
from reclaw_tui.ui.render.layout import lay_out
from reclaw_tui.ui.state.console_state import ConsoleState
from reclaw_tui.ui.state.pane import Pane

_SOURCES = {
    CHANGES: "Whatever an agent adds to its memory files, rewords or removes appears here.",
    "drafts": "A draft appears here when a note is captured, or the channels are synced.",
    "sessions": "A session appears here while it is open, and as a summary when it ends.",
    "conflicts": "Two records or notes appear here when they disagree about one thing.",
    "procedures": "A procedure appears here when it is mined or extracted, until you promote it.",
}


def empty_state(state: ConsoleState, loading: bool, width: int) -> list[Text]:
    """Why a pane is empty, and what to do next. Once nothing waits anywhere, the overview follows."""
    backend, pane = state.backend, state.pane
    lines = lay_out(_advice(backend, pane, state.keymap, loading), width)
    if loading or pane.filter_text or pane.name not in WAITING_PANES or any(backend.counts().values()):
        return lines
    return [*lines, Text(), *overview.table(state.overview.holdings, width)]


def _advice(backend: Backend, pane: Pane, keymap: Keymap, loading: bool) -> list[Block]:
    if loading:
        return [Heading("Reading the stores…")]
    if pane.filter_text:
        advice = f"{keymap.key('filter')} changes the filter, and {keymap.key('clear')} clears it."
        return [Heading("Nothing matches the filter"), *section("", advice)]
    if looked := backend.looked_in:
        advice = "Name one with --workspace DIR or --state-dir DIR, or look around with: reclaw demo"
        places = (Line(place, "-", "muted") for place in looked)
        return [Heading("No store was found"), *section("", advice), *section("Looked for", *places)]
    if pane.name in (MEMORY, OVERVIEW):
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
    deferred = backend.deferred_count(pane.name)
    waiting = ((name, count) for name, count in backend.counts().items() if count)
    return [
        Heading(f"No {pane.name} are waiting"),
        *section("", _SOURCES[pane.name]),
        *section(
            "",
            *(
                Line(f"{name.capitalize()}: {count:,} waiting", keymap.key(f"pane_{name}"))
                for name, count in waiting
            ),
            Line(f"status:deferred shows {counted(deferred, 'deferred item')}", filter_key)
            if deferred
            else "",
            Line("The Log has what was decided", keymap.key("pane_log"))
            if pane.name == CHANGES
            else Line("status:decided shows what was decided", filter_key),
        ),
        *(map(Alert, backend.files_report()[1]) if pane.name == CHANGES else []),
    ]
