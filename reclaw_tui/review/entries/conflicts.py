"""Entries that contradict each other."""

from typing import NamedTuple

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.items import LONGEST_TITLE, Item, searchable
from reclaw_tui.recall.rivals import pair_id
from reclaw_tui.review.entries.rows import EntryRow
from reclaw_tui.storage.disk.folder import version_of
from reclaw_tui.storage.review_state import SettledPair
from reclaw_tui.text.safe import shorten

PAIR_KIND = "note-pair"


class EntryPair(NamedTuple):
    older: EntryRow
    newer: EntryRow

    @classmethod
    def of(cls, one: EntryRow, other: EntryRow) -> "EntryPair":
        return cls(*sorted((one, other), key=lambda row: (row.created, row.path, row.line)))

    @property
    def is_ordered(self) -> bool:
        """A guessed time is only the latest that it can be. Within one daily note, the lower is the later."""
        older, newer = self
        is_below = (older.folder, older.path, newer.dated) == (newer.folder, newer.path, True)
        return not newer.guessed and (older.created < newer.created or is_below)

    @property
    def key(self) -> str:
        return f"{PAIR_KIND}:{' '.join(sorted(row.id for row in self))}"

    @property
    def contents(self) -> str:
        """What the two say. It is stored, so it must not change."""
        return version_of("\0".join(sorted(" ".join(row.text.split()) for row in self)).encode())

    def item(self) -> Item:
        older, newer = self
        return Item(
            key=self.key,
            id=pair_id(self.key),
            kind=PAIR_KIND,
            pane="conflicts",
            title=shorten(newer.text, LONGEST_TITLE),
            status="pending",
            created=newer.created,
            version=self.contents,
            category="note",
            source=f"{newer.source}:{newer.path}",
            members=(older.id, newer.id),
            text=searchable(pair_id(self.key), older.id, newer.id, newer.text, older.text, newer.subject),
            agent=newer.source,
            is_undated=bool(newer.guessed),
            project=newer.project or older.project,
        )


def settled_entry_pair(settled: SettledPair) -> Item:
    name, members = pair_id(settled.item), tuple(settled.item.partition(":")[2].split())
    at, text = parse_time(settled.at) or 0.0, searchable(name, *members, settled.title)
    return Item(
        settled.item,
        name,
        PAIR_KIND,
        "conflicts",
        settled.title,
        settled.outcome,
        at,
        members=members,
        text=text,
    )
