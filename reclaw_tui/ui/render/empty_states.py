"""What an empty pane says."""

from rich.text import Text

from reclaw_tui.model.detail import Alert, Block, Heading, Line, section
from reclaw_tui.model.items import CHANGES, LOG, MEMORY, WAITING_PANES
from reclaw_tui.text.phrases import counted
from reclaw_tui.ui.input.actions import OVERVIEW
from reclaw_tui.ui.render import overview
from reclaw_tui.ui.render.layout import lay_out
from reclaw_tui.ui.state.console_state import ConsoleState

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
    lines = lay_out(_advice(state, loading), width)
    if loading or pane.filter_text or pane.name not in WAITING_PANES or any(backend.counts().values()):
        return lines
    return [*lines, Text(), *overview.table(state.overview.holdings, width)]


def _advice(state: ConsoleState, loading: bool) -> list[Block]:
    backend, pane, keymap, tally = state.backend, state.pane, state.keymap, state.focus.tally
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
            Heading("Nothing is remembered yet"),
            *section("", "What the agents write to their memory, and what you accept, can be searched here."),
        ]
    if pane.name == LOG:
        return [
            Heading("Nothing has been decided yet"),
            *section("", "Every decision is listed here, and can be undone."),
        ]
    filter_key = keymap.key("filter")
    deferred = backend.deferred_count(pane.name)
    waiting = ((name, count) for name, count in tally.counts.items() if count)
    return [
        Heading(f"No {pane.name} are waiting" + " in this project" * state.focus.is_on),
        *section("", _SOURCES[pane.name]),
        *section(
            "",
            *(
                Line(f"{name.capitalize()}: {count:,} waiting", keymap.key(f"pane_{name}"))
                for name, count in waiting
            ),
            Line(f"Show every project: {tally.in_words}", keymap.key("widen")) if tally.elsewhere else "",
            Line(f"status:deferred shows {counted(deferred, 'deferred item')}", filter_key)
            if deferred
            else "",
            Line("The Log has what was decided", keymap.key("pane_log"))
            if pane.name == CHANGES
            else Line("status:decided shows what was decided", filter_key),
        ),
        *(map(Alert, backend.files_report()[1]) if pane.name == CHANGES else []),
    ]
