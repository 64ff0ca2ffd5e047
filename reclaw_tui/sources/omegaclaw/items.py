"""The rows that OmegaClaw's memories and turns give."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from reclaw_tui.capture.sync.credentials import redact_chat
from reclaw_tui.model.items import LONGEST_TITLE, MEMORY, Item, searchable
from reclaw_tui.model.records import Record
from reclaw_tui.recall import fts
from reclaw_tui.signals.claims import claim_of
from reclaw_tui.signals.rivals import rivals_among
from reclaw_tui.sources.omegaclaw.chroma import ChromaRow
from reclaw_tui.sources.omegaclaw.history import Entry
from reclaw_tui.sources.omegaclaw.turns import Command, Turn
from reclaw_tui.storage.folder import version_of
from reclaw_tui.text.safe import shorten
from reclaw_tui.text.union import wording_of

# The names of the two sources, and the kinds of their items.
MEMORIES, TURNS = "omegaclaw", "omegaclaw-history"
MEMORY_KIND, TURN_KIND = "omegaclaw-memory", "omegaclaw-turn"
READ_ONLY = "OmegaClaw is read-only here."


@dataclass(frozen=True)
class MemoryRow:
    value: ChromaRow

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(fts.terms(self.value.text))

    @cached_property
    def wording(self) -> str:
        """Shared by memories that differ only in case, spacing or a final stop."""
        return wording_of(self.value.text)

    @cached_property
    def item(self) -> Item:
        row = self.value
        return Item(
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


def rival_memories(rows: Sequence[MemoryRow]) -> dict[str, MemoryRow]:
    """For each memory that contradicts another, by id, that other."""
    claims = [claim_of(Record("environment_state", row.value.text, row.value.text)) for row in rows]
    return {rows[one].value.id: rows[other] for one, other in rivals_among(claims).items()}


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
