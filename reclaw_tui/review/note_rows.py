"""The rows that the agents' notes give."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from functools import cached_property

from reclaw_tui.journal.history import History
from reclaw_tui.model.items import LONGEST_TITLE, MEMORY, Item, searchable
from reclaw_tui.model.log import LogEntry
from reclaw_tui.model.notes import NoteEntry
from reclaw_tui.model.records import Record
from reclaw_tui.recall import fts
from reclaw_tui.signals.claims import Claim, claim_of
from reclaw_tui.stores.folder import Stored, version_of
from reclaw_tui.stores.openclaw.notes import Entries, Notes, day_of
from reclaw_tui.text.safe import shorten, well_formed
from reclaw_tui.text.union import wording_of

PREFIX = "note_"
_CLOCK = re.compile(r"\b([01]\d|2[0-3]):([0-5]\d)\b")


@dataclass(frozen=True)
class NoteRow:
    notes: Notes
    stored: Stored[Entries]
    entry: NoteEntry
    item: Item

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(fts.terms(self.entry.text))

    @cached_property
    def claim(self) -> Claim:
        text = self.entry.text[len(self.entry.channel) + 3 :] if self.entry.channel else self.entry.text
        return claim_of(Record("environment_state", text, text))


def forgetting_of(history: History, key: str) -> LogEntry | None:
    """The decision that forgot an entry, if that still stands."""
    return next((entry for entry in history.about(key)[:1] if entry.action == "forget"), None)


def forgotten_item(history: History, name: str) -> Item | None:
    key = f"note:{name}"
    if (entry := forgetting_of(history, key)) is None:
        return None
    return Item(key, name, "note", MEMORY, entry.title, "forgotten", 0.0, category="note", source="notes")


def rows_of(notes: Notes, stored: Stored[Entries]) -> Iterator[NoteRow]:
    """An entry's id comes from its words, so that it outlasts changes to the rest of the file."""
    copies: Counter[str] = Counter()
    alike: set[str] = set()
    day, path = day_of(stored.path), well_formed(stored.path)
    modified = notes.modified(stored.path)
    for entry in stored.value:
        copies[entry.text] += 1
        name = PREFIX + version_of(ascii((notes.name, path, entry.text, copies[entry.text])).encode())[:12]
        clock = _CLOCK.search(entry.heading)
        at = time(int(clock[1]), int(clock[2])) if clock else time()
        words = wording_of(entry.text)
        item = Item(
            key=f"note:{name}",
            id=name,
            kind="note",
            pane=MEMORY,
            title=shorten(entry.text, LONGEST_TITLE),
            status="accepted",
            created=datetime.combine(day, at, notes.agent.zone).timestamp() if day else modified,
            version=version_of(ascii((notes.name, path, entry.text)).encode()),
            category="note",
            source=f"notes:{path}",
            flags=("duplicate",) * (words in alike) + ("wrapper",) * entry.raw_turn,
            text=searchable(name, path, entry.text),
        )
        alike.add(words)
        yield NoteRow(notes, stored, entry, item)
