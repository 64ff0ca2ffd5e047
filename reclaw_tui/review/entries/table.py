"""The cached entries, and the text index over those that are in their files."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from itertools import islice

from reclaw_tui.model.audience import Audience
from reclaw_tui.model.clock import iso
from reclaw_tui.model.entries import Role
from reclaw_tui.model.records import Record
from reclaw_tui.model.statements import Statement
from reclaw_tui.recall.documents import Document
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.recall.index.statements import Statements
from reclaw_tui.recall.index.text_index import TextIndex
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.rows import ACCEPTED, COLUMNS, UNLISTED, EntryRow, select
from reclaw_tui.review.entries.texts.ids import KIND, key_of
from reclaw_tui.text.safe import shorten
from reclaw_tui.text.sentences import sentences
from reclaw_tui.text.statements import is_fragment

# As for a record that was inferred: no one has vouched for it.
_EVIDENCE = 0.55
_LONGEST_TITLE = 160
_INDEXED = (ACCEPTED, UNLISTED)
_LONGEST_TOPIC, _MOST_SENTENCES = 8000, 40
# Code, a heading, a table's row, the mark of a list or a blank line.
_BETWEEN_PARAGRAPHS = re.compile(r"(?ms)^ *```.*?^ *```|^ *[#|][^\n]*|^ *(?:[-*+•]|\d+[.)]) |\n\n")


def document_of(row: EntryRow) -> Document:
    title, at = shorten(row.text, _LONGEST_TITLE), iso(row.created)
    where = f"{row.source}:{row.path}:{row.line}"
    record = Record(KIND, title, row.text, row.id, source=where, trust="agent", created_at=at)
    return Document(
        record, KIND, row.id, title, row.text, row.aside, row.subject, record.trust, _EVIDENCE, at
    )


def _indexed(row: EntryRow) -> tuple[object, ...]:
    return row.status in _INDEXED, row.source, row.text, row.subject, row.aside


def _parts(said: Statement) -> list[Statement]:
    """Any sentence of a topic file can contradict another, but only all of it can be a repeat."""
    if said.is_whole:
        return [said]
    paragraphs = (one.replace("\n", " ") for one in _BETWEEN_PARAGRAPHS.split(said.text[:_LONGEST_TOPIC]))
    found = (one[start:end] for one in paragraphs for start, end in sentences(one))
    whole = (text for text in found if not (is_fragment(text) or text.rstrip("*_ ").endswith(":")))
    texts = list(islice(whole, _MOST_SENTENCES))
    if len(texts) == 1:
        return [said._replace(text=texts[0], is_whole=True)]
    return [said._replace(is_whole=True, standing=False), *(said._replace(text=text) for text in texts)]


class EntryTable:
    def __init__(
        self, cache: Cache, open_folders: Mapping[str, DocumentStore], statements: Statements
    ) -> None:
        self._cache = cache
        self._open = open_folders
        self._statements = statements
        self.texts = TextIndex(cache, "entry_texts", ("entries",))

    def of_sources(self, names: Sequence[str]) -> "EntryTable":
        """For ranking, so that one source's many matches do not crowd out another's few."""
        narrowed = copy(self)
        narrowed.texts = TextIndex(self._cache, "entry_texts", ("entries",), names)
        return narrowed

    def is_for(self, name: str, audience: Audience) -> bool:
        if (row := self.get(name)) is None or (store := self._open.get(row.folder)) is None:
            return False
        if store.is_found or store.instructs:
            return store.is_found and not audience.is_session
        # A saved turn does not say which chat it is from.
        return audience.reads(store.agents, row.path) and (row.role != Role.TURN or audience.hears(""))

    def where(self, condition: str, *parameters: object) -> list[EntryRow]:
        return select(self._cache, condition, *parameters)

    @property
    def is_empty(self) -> bool:
        return not self._cache.run("SELECT 1 FROM entries LIMIT 1")

    def get(self, name: str) -> EntryRow | None:
        return next(iter(self.where("id = ?", name)), None)

    def of_document(self, folder: str, path: str) -> list[EntryRow]:
        return self.where("folder = ? AND path = ?", folder, path)

    def in_force(self, doc: int) -> Document | None:
        rows = self.where("doc = ? AND status = ?", doc, ACCEPTED)
        return next((document_of(row) for row in rows if row.folder in self._open), None)

    def holding(self, text: str) -> list[EntryRow]:
        """Those that have its words, in any order."""
        rows = (row for doc in self.texts.holding(text) for row in self.where("doc = ?", doc))
        return [row for row in rows if row.folder in self._open]

    def around(self, doc: int, reach: int) -> dict[int, int]:
        return {}

    def replace(self, old: Sequence[EntryRow], new: Sequence[EntryRow]) -> None:
        """Those of one document. What only moved is not indexed again."""
        before = {row.id: row for row in old}
        kept = {row.id for row in new if row.id in before and _indexed(row) == _indexed(before[row.id])}
        self._remove(name for name in before if name not in kept)
        self._take_over([row.id for row in new if row.id not in before])
        assignments = ", ".join(f"{name} = ?" for name in EntryRow._fields[4:])
        changed = [(*row[4:], row.id) for row in new if row.id in kept and row != before[row.id]]
        self._cache.run_many(f"UPDATE entries SET {assignments} WHERE id = ?", changed)
        for row in (row for row in new if row.id not in kept):
            self._cache.run(f"INSERT INTO entries ({COLUMNS}) VALUES ({', '.join('?' * len(row))})", row)
            if row.status in _INDEXED:
                ((doc,),) = self._cache.run("SELECT last_insert_rowid()")
                self.texts.add(doc, document_of(row))
        was, now = ({row.id: said for row in rows if (said := row.statement())} for rows in (old, new))
        for name in (name for name in {**was, **now} if was.get(name) != now.get(name)):
            self._statements.put(key_of(name), _parts(now[name]) if name in now else ())

    def _take_over(self, names: Sequence[str]) -> None:
        """Another store may have listed their file before, and must then read it again."""
        rows = self.where("id IN (SELECT value FROM json_each(?))", json.dumps(names)) if names else []
        for place in {(row.folder, row.path) for row in rows}:
            self.replace(self.of_document(*place), [])
            self._cache.run("DELETE FROM documents WHERE folder = ? AND path = ?", place)

    def _remove(self, names: Iterable[str]) -> None:
        docs = [
            doc for name in names for doc in self._cache.run("SELECT doc FROM entries WHERE id = ?", [name])
        ]
        self._cache.run_many("DELETE FROM entries WHERE doc = ?", docs)
        for (doc,) in docs:
            self.texts.remove(doc)
