"""Entries of one workspace that contradict each other."""

import hashlib
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.items import LONGEST_TITLE, Item, Progress, searchable
from reclaw_tui.model.records import Record
from reclaw_tui.recall.cache import Cache
from reclaw_tui.recall.rivals import pair_id
from reclaw_tui.review.entries.rows import APART, EntryRow
from reclaw_tui.review.entries.table import EntryTable
from reclaw_tui.signals.claims import Claim, claim_of
from reclaw_tui.signals.relation import Relation, Verdict, compare
from reclaw_tui.signals.rivals import MET_PER_KEY
from reclaw_tui.storage.folder import version_of
from reclaw_tui.storage.review_state import SettledPair
from reclaw_tui.text.safe import shorten

PAIR_KIND = "note-pair"
_AT_ONCE = 100
_SHARED_OPENING = 2
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
_CLOCK = re.compile(r"\d\d:\d\d")
_FIELD = re.compile(r"[^:\n]{1,30}:\W{0,2}(?: \S+){1,4}")


class EntryPair(NamedTuple):
    older: EntryRow
    newer: EntryRow

    @classmethod
    def of(cls, one: EntryRow, other: EntryRow) -> "EntryPair":
        return cls(*sorted((one, other), key=lambda row: (row.created, row.path, row.line)))

    @property
    def key(self) -> str:
        return f"{PAIR_KIND}:{' '.join(sorted(row.id for row in self))}"

    @property
    def contents(self) -> str:
        """What the two say. It is stored, so it must not change."""
        return version_of("\0".join(sorted(" ".join(row.text.split()) for row in self)).encode())

    @property
    def verdict(self) -> Verdict:
        return compare(_claim_of(self.newer), _claim_of(self.older))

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


@lru_cache(maxsize=4000)
def _claim(text: str) -> Claim:
    return claim_of(Record("environment_state", text, text))


def _claim_of(row: EntryRow) -> Claim:
    return _claim(row.text[len(row.channel) + 3 :] if row.channel else row.text)


def is_reading(text: str) -> bool:
    """In a daily note, such a line holds for its day or its hour, and contradicts no other."""
    return _is_field(text) or _CLOCK.search(text) is not None


def _is_field(text: str) -> bool:
    """A label and a value. What it is about, only its headings say."""
    return _FIELD.fullmatch(text) is not None


def _share_a_subject(one: EntryRow, other: EntryRow) -> bool:
    """What its author filed apart is apart. Between files, only hosts and the like tell subjects apart."""
    if one.channel and other.channel:
        # Each is the copy of a synced record, and those are compared.
        return False
    if (one.path, one.subject) == (other.path, other.subject):
        # The rows of one list differ by design, unless they open alike and then part.
        is_row = _is_field(one.text) or any(map(str.isdigit, one.text))
        # Where two numbers differ, one says which row it is.
        numbers = zip(*(_NUMBER.findall(row.text) for row in (one, other)), strict=False)
        if sum(mine != theirs for mine, theirs in numbers) > 1:
            return False
        return not is_row or one.text.split()[:_SHARED_OPENING] == other.text.split()[:_SHARED_OPENING]
    if _is_field(one.text) or _is_field(other.text):
        return one.topic == other.topic != ""
    first, second = (set(filter(None, row.topic.split(APART))) for row in (one, other))
    if first <= second or second <= first:
        return True
    if one.path == other.path:
        return False
    scopes = [{name for part in topic for name in _claim(part).body.qualifiers} for topic in (first, second)]
    return not all(scopes) or scopes[0] == scopes[1]


def _keyed(folder: str, key: str) -> int:
    return int.from_bytes(hashlib.blake2b(f"{folder} {key}".encode(), digest_size=7).digest())


class EntryConflicts:
    def __init__(self, cache: Cache, table: EntryTable) -> None:
        self._cache = cache
        self._table = table

    def compare_new(self) -> Iterator[Progress]:
        ((total,),) = self._cache.run("SELECT count(*) FROM uncompared")
        for done in range(0, total, _AT_ONCE):
            with self._cache.writing():
                for (doc,) in self._cache.run("SELECT doc FROM uncompared ORDER BY doc LIMIT ?", [_AT_ONCE]):
                    self._compare(doc)
            yield Progress("Comparing notes", done, total)

    def _compare(self, doc: int) -> None:
        (row,) = self._table.where("doc = ?", doc)
        own, sought = (claim := _claim_of(row)).keys()
        sql = "SELECT doc FROM entry_keys WHERE key = ? ORDER BY doc DESC LIMIT ?"
        near = {
            other
            for key in sought
            for (other,) in self._cache.run(sql, [_keyed(row.folder, key), MET_PER_KEY])
        }
        for other in sorted(near):
            (rival,) = self._table.where("doc = ?", other)
            if (
                _share_a_subject(row, rival)
                and compare(claim, _claim_of(rival)).relation is Relation.CONFLICT
            ):
                self._cache.run("INSERT INTO entry_rivals VALUES (?, ?)", [doc, other])
        keys = [(_keyed(row.folder, key), doc) for key in set(own)]
        self._cache.run_many("INSERT OR IGNORE INTO entry_keys VALUES (?, ?)", keys)
        self._cache.run("DELETE FROM uncompared WHERE doc = ?", [doc])

    def pairs(self) -> list[EntryPair]:
        rivals = self._cache.run("SELECT one, other FROM entry_rivals")
        return [EntryPair.of(*self._table.where("doc IN (?, ?)", *docs)) for docs in rivals]
