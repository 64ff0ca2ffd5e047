"""Comparing records and their drafts by their titles. They are filed by subject, which spares all pairs."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.guard import Guard
from reclaw_tui.model.limits import MET_PER_KEY
from reclaw_tui.model.records import Draft, Record
from reclaw_tui.model.statements import CONFLICT, COVERED, DUPLICATE, Origin, Statement
from reclaw_tui.recall.index.record_index import RecordIndex
from reclaw_tui.storage.stores import Stores

if TYPE_CHECKING:
    from reclaw_tui.signals.pairs.claims import Claim

_FILED = "SELECT key FROM subjects JOIN statements USING (doc) WHERE subject = ? ORDER BY doc DESC LIMIT ?"
_NEAR = "SELECT other FROM near WHERE holder = ?1 UNION SELECT holder FROM near WHERE other = ?1 LIMIT ?2"


class Relative(NamedTuple):
    record: Record
    # The kind of the link to it.
    kind: str
    reason: str = ""


@lru_cache(maxsize=2048)
def _claim(record: Record) -> "Claim":
    from reclaw_tui.signals.pairs.claims import claim_of

    return claim_of(record)


@lru_cache(maxsize=64)
def _subjects(record: Record) -> tuple[list[int], ...]:
    """If the rules fail on it, it has none, and comparing it tells why."""
    keys: Iterable[Iterable[str]] = (), ()
    with Guard():
        keys = _claim(record).keys()
    return tuple(
        list({int.from_bytes(hashlib.blake2b(key.encode(), digest_size=7).digest()): 0 for key in side})
        for side in keys
    )


def filed_under(record: Record) -> list[int]:
    return _subjects(record)[0]


def sought_by(record: Record) -> list[int]:
    """A record that is filed under one of these may be its relative."""
    return _subjects(record)[1]


def _lines(text: str) -> set[str]:
    return {line.strip().casefold().rstrip(".!") for line in text.splitlines()} - {""}


def _topics(text: str) -> set[str]:
    return _claim(Record("decision", text, text)).body.frame


class Subjects:
    def __init__(self, index: RecordIndex, stores: Stores) -> None:
        self._index, self._cache, self._statements = index, index.cache, index.statements
        self._records, self._drafts = stores.records, stores.drafts

    def link(self, doc: int, one: Statement) -> None:
        """File a record or a draft, and link it to its relatives among the records."""
        name = one.key.partition(":")[2]
        if one.origin == Origin.DRAFT:
            with suppress(Unreadable):
                if stored := self._drafts.load(name):
                    self._link_draft(doc, one, stored.value)
        elif record := self._records.get(name):
            self._link_record(doc, one, record)

    def _link_record(self, doc: int, one: Statement, record: Record) -> None:
        self._file(doc, subjects := filed_under(record))
        # A draft is filed under the negatives of what it seeks, so that a new record finds it.
        sql = f"""UPDATE statements SET title_due = 1 WHERE doc IN
            (SELECT doc FROM subjects WHERE subject IN ({", ".join("?" * len(subjects))}))"""
        self._cache.run(sql, [-subject for subject in subjects])
        for other, kind, reason in self._relatives(record, self._filed_near(record)):
            if said := self._statements.get(f"record:{other.id}"):
                is_later = (other.created_at, other.id) > (record.created_at, record.id)
                ends = (said, one) if is_later else (one, said)
                self._statements.link(
                    *ends, CONFLICT if kind == CONFLICT else DUPLICATE, reason, by_title=True
                )

    def _link_draft(self, doc: int, one: Statement, draft: Draft) -> None:
        if not isinstance(draft.content, Record):
            return
        records = (draft.content, *self._parts(draft))
        self._file(doc, [-subject for record in records for subject in sought_by(record)])
        self._statements.unlink([one.key], by_title=True)
        for other, kind, reason in self.of_draft(draft):
            if said := self._statements.get(f"record:{other.id}"):
                self._statements.link(one, said, kind, reason, by_title=True)

    def _file(self, doc: int, subjects: list[int]) -> None:
        self._cache.run_many("INSERT OR IGNORE INTO subjects VALUES (?, ?)", [(one, doc) for one in subjects])

    def _filed_near(self, record: Record) -> list[Record]:
        keys = (key for one in sought_by(record) for (key,) in self._cache.run(_FILED, [one, MET_PER_KEY]))
        ids = [key.removeprefix("record:") for key in keys]
        ids += (name for (name,) in self._cache.run(_NEAR, [record.id, MET_PER_KEY * 2]))
        return [one for name in dict.fromkeys(ids) if name != record.id and (one := self._records.get(name))]

    def near(self, record: Record) -> list[Record]:
        """The accepted records on much the same subject, whatever they say, compared yet or not."""
        unfiled = self._index.alike(record) if self._statements.has_uncompared_records else ()
        meeting = (other for other in unfiled if set(sought_by(record)).intersection(filed_under(other)))
        return list({other.id: other for other in (*self._filed_near(record), *meeting)}.values())

    @staticmethod
    def _relatives(record: Record, others: Iterable[Record]) -> Iterator[Relative]:
        from reclaw_tui.signals.pairs.relation import Relation, compare

        claim = _claim(record)
        for other in others:
            verdict = compare(claim, _claim(other))
            if verdict.relation is Relation.CONFLICT:
                yield Relative(other, CONFLICT, verdict.reason)
            elif verdict.relation is Relation.DUPLICATE:
                yield Relative(other, COVERED if verdict.covers else DUPLICATE)

    def of_draft(self, draft: Draft) -> list[Relative]:
        """The records that it contradicts, and the one that it repeats best. Its sources are neither."""
        if not isinstance(record := draft.content, Record):
            return []
        own = list(self._relatives(record, self.near(record)))
        if twin := self._records.identical_to(record):
            own.append(Relative(twin, COVERED if set(record.commands) <= set(twin.commands) else DUPLICATE))
        of_parts = (one for part in self._parts(draft) for one in self._relatives(part, self.near(part)))
        rivals = {one.record.id: one for one in (*own, *of_parts) if one.kind == CONFLICT}
        repeats = [one for one in own if one.kind != CONFLICT and one.record.id not in draft.merged_from]
        return [
            *(one for name, one in rivals.items() if name not in draft.merged_from),
            *sorted(repeats, key=lambda one: one.kind != COVERED)[:1],
        ]

    def _parts(self, draft: Draft) -> list[Record]:
        """The statements that a merge joins: its paragraphs, and the sources that it still quotes."""
        merged = draft.content
        if not (draft.merged_from and isinstance(merged, Record)):
            return []
        lines = _lines(merged.details)
        parts = [source for source in self._sources(draft) if lines & _lines(source.details)]
        quoted = {line for source in parts for line in _lines(source.details)}
        bare = replace(merged, commands=(), files=(), tools=())
        for index, text in enumerate(filter(str.strip, merged.details.split("\n\n"))):
            parts.append(replace(bare, summary=text, details=text))
            # A later paragraph may have come from under another title.
            on_topic = _topics(text) & _topics(merged.summary) and not _lines(text) <= quoted
            if index == 0 or on_topic:
                parts.append(replace(bare, details=text))
        return parts

    def _sources(self, draft: Draft) -> Iterator[Record]:
        for name in draft.merged_from:
            if record := self._records.get(name):
                yield record
            elif name.isidentifier():
                with suppress(Unreadable):
                    stored = self._drafts.load(self._drafts.path_of(name))
                    if stored and isinstance(stored.value.content, Record):
                        yield stored.value.content
