"""The entries of one system's documents, as memory to search, list and audit."""

import json
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from math import inf
from pathlib import Path

from reclaw_tui.model.audience import Audience
from reclaw_tui.model.entries import Role
from reclaw_tui.model.items import Item, Progress
from reclaw_tui.recall import ranking
from reclaw_tui.recall.synonyms import synonyms_for
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.index import EntryIndex
from reclaw_tui.review.entries.rows import ACCEPTED, FORGOTTEN, EntryRow
from reclaw_tui.review.entries.texts.ids import PREFIX, key_of, name_in
from reclaw_tui.review.source import Findings, Hit, Search, Source, Trust
from reclaw_tui.storage.discovery.places import Place, expand
from reclaw_tui.text.phrases import first_few
from reclaw_tui.text.safe import shorten

# Of one channel there may be few among the best of all.
_WIDER = 20
_FILE_ORDER = "folder, path, line"


class DocumentSource(Source):
    trust = Trust.REVIEWED

    @property
    def _index(self) -> EntryIndex:
        return self.queues.entries

    @cached_property
    def _folders(self) -> dict[str, DocumentStore]:
        return {store.key: store for store in self.document_stores}

    def stores_for(self, agent: str, root: str, project: str) -> list[DocumentStore]:
        """Where this host keeps the memory that an export has from there."""
        return [store for store in self.document_stores if store.root == expand(root, Path.home())]

    def adopt(self, store: DocumentStore) -> None:
        """One that was found since the start."""
        self.stores.writers[store.key] = store.folder
        self._folders[store.key] = store
        self.queues.entries.add(store)

    def places(self) -> list[tuple[str, Place]]:
        return [(self.name, Place(store.root, store.why)) for store in self.document_stores]

    def check(self, findings: Findings) -> None:
        findings.warnings += (warning for store in self.document_stores for warning in store.checks())

    def with_flags(self, item: Item) -> Item:
        return item

    def is_for(self, item: Item, audience: Audience) -> bool:
        return self._index.table.is_for(item.id, audience)

    def pair_of(self, first: Item, second: Item) -> Item | None:
        pairs = (
            pair for pair in self._index.pairs.values() if {row.id for row in pair} == {first.id, second.id}
        )
        return next((pair.item() for pair in pairs), None)

    @property
    def notice(self) -> str:
        return first_few(self._index.scanner.problems(self.name))

    def refresh(self) -> Iterator[Progress]:
        return self._index.read(due_only=True)

    def _rows(self, status: str, order: str, limit: int = -1) -> Iterator[EntryRow]:
        condition = f"source = ? AND status = ? ORDER BY {order} LIMIT ?"
        rows = self._index.table.where(condition, self.name, status, limit)
        return (row for row in rows if row.folder in self._folders)

    def _hit(self, row: EntryRow, score: float = 0.0) -> Hit:
        return Hit(self._index.item(row), score, shorten(row.text, 300))

    def search(self, search: Search) -> list[Hit]:
        """A blank query gives the handoff: today's notes and yesterday's. The channels have the turns."""
        query, limit, channel = search.text, search.limit, search.channel.lower()
        if not query.strip():
            sql = "SELECT folder, path FROM documents"
            places = (
                p
                for p in self.queues.cache.run(sql)
                if p[0] in self._folders and self._folders[p[0]].recent(p[1])
            )
            rows = (row for place in places for row in self._index.table.of_document(*place))
            notes = [
                r
                for r in rows
                if (r.role, r.status) == (Role.STATEMENT, ACCEPTED) and channel in ("", r.channel)
            ]
            return list(map(self._hit, sorted(notes, key=lambda row: (-row.created, -row.line))[:limit]))
        table, reach = (
            self._index.table.of_sources([self.name]),
            min(limit, 10_000) * (_WIDER if channel else 1),
        )
        matches = ranking.for_listing(ranking.rank(table, query, reach, synonyms_for(query, self.settings)))
        scored = ((table.get(match.document.id), match.parts.retrieval_relevance) for match in matches)
        found = [(row, score) for row, score in scored if row and row.folder in self._folders and score]
        found.sort(key=lambda pair: (-pair[1], pair[0].role == Role.TURN))
        return list(islice((self._hit(*pair) for pair in found if channel in ("", pair[0].channel)), limit))

    def browse(self, limit: int, alone: bool) -> list[Hit]:
        return list(
            map(self._hit, self._rows(ACCEPTED, _FILE_ORDER if alone else "created DESC, line", limit))
        )

    def count(self, before: float = inf) -> int:
        sql = "SELECT count(*) FROM entries WHERE source = ? AND status = ? AND created < ?"
        return int(self.queues.cache.run(sql, [self.name, ACCEPTED, before])[0][0]) if self._folders else 0

    def everything(self) -> Iterator[tuple[Item, str]]:
        return ((self._index.item(row), row.text) for row in self._rows(ACCEPTED, _FILE_ORDER))

    def flagged(self, wanted: frozenset[str] | None) -> Iterator[Item]:
        linked = map(name_in, self.queues.statements.flagged(key_of("")))
        others = json.dumps([*linked, *(name for names in self._index.flagged.values() for name in names)])
        suspect = (
            "flags != '' OR statements != '' OR instr(text, '.md') OR id IN (SELECT value FROM json_each(?))"
        )
        condition = f"({suspect}) AND source = ? AND status = ? ORDER BY {_FILE_ORDER}"
        rows = self._index.table.where(condition, others, self.name, ACCEPTED)
        items = self._index.items([row for row in rows if row.folder in self._folders])
        return (item for item in items if item.flags)

    def archived(self) -> list[Item]:
        """Newest first. One that has been written again since is not gone."""
        return list(map(self._index.item, self._rows(FORGOTTEN, "created DESC")))

    def get(self, key: str) -> Item | None:
        row = self._index.table.get(name) if (name := name_in(key)) else None
        return self._index.item(row) if row and row.folder in self._folders else None

    def starting_with(self, prefix: str) -> list[Item]:
        rows = (
            self._index.table.where("id >= ? AND id < ? LIMIT 10", prefix, prefix + "~")
            if prefix.startswith(PREFIX)
            else []
        )
        return [self._index.item(row) for row in rows if row.folder in self._folders]
