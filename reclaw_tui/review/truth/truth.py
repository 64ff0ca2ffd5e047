"""What the code and the transcripts have shown of the entries, and which entries are flagged for it."""

import json
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from reclaw_tui.journal.history import History
from reclaw_tui.model.errors import StoreError
from reclaw_tui.model.flags import EXTERNAL, OUTDATED
from reclaw_tui.model.items import ADDED
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.review.entries.index import EntryIndex
from reclaw_tui.review.entries.rows import EntryRow
from reclaw_tui.review.entries.texts.ids import KIND, key_of
from reclaw_tui.review.judging.verdicts import digest_of
from reclaw_tui.storage.history.database import ORIGINS
from reclaw_tui.storage.stores import Stores

# The decisions by which an operator vouches for an entry as it is.
_VOUCHING = ("accept", "revalidate")


class Gone(NamedTuple):
    """A name that has left the code."""

    name: str
    # From the entry's first line.
    line: int
    commit: str
    # Blank where git does not know.
    now: str
    at: float
    sort: str

    def mark(self, entry: str) -> str:
        """The subject of a decision by which an operator says that this entry may go on naming it."""
        return f"confirmed:{digest_of(self.name, self.commit)}:{entry}"


class Provenance(NamedTuple):
    """Of one wording of an entry."""

    id: str
    # A digest of that wording. Blank for the write that removed it.
    words: str
    session: str
    at: float
    basis: str = ""
    tool: str = ""
    # If any of it came from outside: those sentences, the passage that had them, and what it said before.
    outside: str = ""
    passage: str = ""
    former: str = ""


class Truth:
    """It only shows what `CodeCheck` and `Origins` have stored, so any command can afford it."""

    def __init__(self, stores: Stores, cache: Cache, index: EntryIndex, off: frozenset[str]) -> None:
        self._off = off
        self._database, self._history, self._cache, self._index = (
            stores.history,
            History(stores),
            cache,
            index,
        )
        # By the id of each flagged entry.
        self.gone: dict[str, list[Gone]] = {}
        self.outside: dict[str, Provenance] = {}
        # What a history that cannot be written would have had.
        self._unstored: list[Provenance] = []
        self._shown: object = None

    def sources(self, name: str = "", outside_only: bool = False) -> dict[str, list[Provenance]]:
        """By the id of the entry, the oldest first."""
        conditions = ["id = ?1" if name else "?1 = ''", *["outside != ''"] * outside_only]
        sql = f"SELECT {', '.join(Provenance._fields)} FROM {ORIGINS} WHERE {' AND '.join(conditions)}"
        own = (one for one in self._unstored if name in ("", one.id) and (one.outside or not outside_only))
        found = defaultdict(list)
        for one in sorted(
            {*map(Provenance._make, self._database.select(ORIGINS, sql, [name])), *own}, key=_age
        ):
            found[one.id].append(one)
        return dict(found)

    def store(self, sources: Iterable[Provenance]) -> None:
        """They are kept in the history, since agents delete their transcripts."""
        if sources := list(sources):
            self._shown = None
            with suppress(StoreError), self._database.transaction(durable=False) as db:
                db.executemany(f"INSERT OR IGNORE INTO {ORIGINS} VALUES ({'?, ' * 8}?)", sources)
                return
            self._unstored += sources

    def is_vouched(self, name: str) -> bool:
        return any(entry.action in _VOUCHING for entry in self._history.about(key_of(name)))

    def show(self, force: bool = False) -> None:
        state = self._database.revision(), self._index.revision
        if (force or state != self._shown) and self._index.document_stores:
            self.gone = {} if OUTDATED in self._off else self._gone()
            self.outside = {} if EXTERNAL in self._off else self._outside()
            self._index.flag(OUTDATED, set(self.gone))
            self._index.flag(EXTERNAL, set(self.outside))
            self._shown = state[0], self._index.revision

    def _gone(self) -> dict[str, list[Gone]]:
        rows = self._cache.run("SELECT id, folder, gone FROM outdated CROSS JOIN entries USING (doc)")
        standing = self._history.standing("revalidate", KIND) if rows else ()
        confirmed = {subject for entry in standing for subject in entry.subjects}
        found = {
            name: [one for one in map(Gone._make, json.loads(gone)) if one.mark(name) not in confirmed]
            for name, folder, gone in rows
            if folder in self._index.document_stores
        }
        return {name: gone for name, gone in found.items() if gone}

    def _outside(self) -> dict[str, Provenance]:
        rows = (
            (row, sources)
            for name, sources in self.sources(outside_only=True).items()
            if (row := self._index.table.get(name))
            and row.is_present
            and row.folder in self._index.document_stores
        )
        return {row.id: one for row, sources in rows for one in sources if self._is_flagged(row, one)}

    def _is_flagged(self, row: EntryRow, source: Provenance) -> bool:
        from reclaw_tui.review.truth.marks import has_words, matters

        words = source.outside, source.former
        # An entry that came whole from outside is from there however it is reworded.
        is_marked = has_words(f"{row.subject}\n{row.text}\n{row.aside}", *words) or (
            row.change == ADDED and not source.former
        )
        said = source.outside if row.is_file else f"{source.outside}\n{row.text}"
        if not (is_marked and (self._is_loaded(row) or matters(said, row.aside.partition("\n")[0]))):
            return False
        is_new = row.change == ADDED or (
            row.change and has_words(row.text, *words) > has_words(row.before, *words)
        )
        return bool(is_new) or not self.is_vouched(row.id)

    def _is_loaded(self, row: EntryRow) -> bool:
        sql = "SELECT 1 FROM documents WHERE folder = ? AND path = ? AND in_prompt"
        return bool(self._cache.run(sql, [row.folder, row.path]))


def _age(source: Provenance) -> tuple[float, str]:
    return source.at, source.words
