"""The rows that OmegaClaw's memories and turns give."""

import re
from collections.abc import Sequence

from reclaw_tui.capture.sync.credentials import redact_chat
from reclaw_tui.model.items import LONGEST_TITLE, MEMORY, Item, searchable
from reclaw_tui.review.finding.listing import Listed
from reclaw_tui.sources.omegaclaw.chroma import ChromaRow
from reclaw_tui.sources.omegaclaw.history import Entry
from reclaw_tui.sources.omegaclaw.layout import MEMORIES, MEMORY_KIND, TURN_KIND, TURNS
from reclaw_tui.sources.omegaclaw.turns import Command, Turn
from reclaw_tui.storage.disk.folder import version_of
from reclaw_tui.text.safe import shorten


def listed_memory(row: ChromaRow) -> Listed:
    """Only what the agent chose to remember is compared, and not what was loaded from files."""
    item = Item(
        key=f"{MEMORY_KIND}:{row.id}",
        id=row.id,
        kind=MEMORY_KIND,
        pane=MEMORY,
        title=shorten(row.text, LONGEST_TITLE) or "(no text)",
        status="accepted",
        created=row.time,
        version=version_of(row.text.encode()),
        category=row.category,
        source=MEMORIES,
        text=searchable(row.id, row.text),
    )
    return Listed.of(item, row.text, "" if row.category == "memory" else None)


def listed_turn(entry: Entry, secrets: Sequence[re.Pattern[str]]) -> Listed:
    def load() -> tuple[Item, str]:
        text = turn_text(redacted_turn(entry, secrets))
        return turn_item(entry, text), text

    return Listed(entry.id, entry.time, entry.raw, load)


def redacted_turn(entry: Entry, secrets: Sequence[re.Pattern[str]]) -> Turn:
    turn = entry.turn
    commands = tuple(Command(c.name, redact_chat(c.shown, secrets)) for c in turn.commands)
    return Turn(redact_chat(turn.message, secrets), commands, redact_chat(turn.feedback, secrets), turn.whole)


def command_text(command: Command) -> str:
    return f"({' '.join(filter(None, (command.name, command.shown)))})"


def turn_text(turn: Turn) -> str:
    lines = (turn.message, *map(command_text, turn.commands), turn.feedback and f"Failed: {turn.feedback}")
    return "\n".join(filter(None, lines)) or "(nothing)"


def turn_item(entry: Entry, text: str) -> Item:
    return Item(
        key=f"{TURN_KIND}:{entry.id}",
        id=entry.id,
        kind=TURN_KIND,
        pane=MEMORY,
        title=shorten(text, LONGEST_TITLE),
        status="accepted",
        created=entry.time,
        version=version_of(entry.content),
        category="turn",
        source=TURNS,
        text=searchable(entry.id, text),
    )
