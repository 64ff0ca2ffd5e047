"""The full-text index over accepted records and summaries."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from reclaw_tui.recall import fts
from reclaw_tui.recall.cache import Cache
from reclaw_tui.recall.documents import Document

_LONGEST_TEXT = 100_000
_MOST_TERMS = 48
_COMPLETIONS = 12
# Without this, a store of three records would make every word look common.
_IMAGINED = 10
# A word that nothing holds counts as one held by this share of the store, or by one record.
_UNKNOWN_SHARE = 0.005


class Wanted(NamedTuple):
    """One word of a query."""

    # Any of these terms satisfies it.
    terms: frozenset[str]
    weight: float
    holders: int


class Candidate(NamedTuple):
    doc: int
    title: frozenset[str]
    body: frozenset[str]
    lists: frozenset[str]
    other: frozenset[str]


class TextIndex:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def add(self, doc: int, document: Document) -> None:
        texts = (document.title, document.body, document.lists, document.other)
        columns = [" ".join(fts.terms(text[:_LONGEST_TEXT])) for text in texts]
        self._cache.run(
            "INSERT INTO texts (rowid, title, body, lists, other) VALUES (?, ?, ?, ?, ?)", [doc, *columns]
        )

    def remove(self, doc: int) -> None:
        self._cache.run("DELETE FROM texts WHERE rowid = ?", [doc])

    def _holders(self, term: str) -> int:
        return sum(count for (count,) in self._cache.run("SELECT doc FROM vocabulary WHERE term = ?", [term]))

    def wanted(self, query: str, unfinished: bool = False) -> list[Wanted]:
        """A query's words, weighed by rarity. If it is `unfinished`, the last one may be a start."""
        size = self._cache.run("SELECT (SELECT count(*) FROM records) + (SELECT count(*) FROM summaries)")[0][
            0
        ]
        words = fts.words(query[:_LONGEST_TEXT])
        found: dict[frozenset[str], int] = {}
        for word in dict.fromkeys(words):
            known = {term: self._holders(term) for term in fts.whole(word)}
            if known and not any(known.values()):
                if unfinished and word == words[-1] and (endings := self._completions(word)):
                    found[frozenset(endings)] = min(sum(endings.values()), size)
                    continue
                # `log-shipping` may be stored as two words. `db-9` is one host, and not `db` and `9`.
                if not any(map(str.isdigit, word)) and not fts.is_unspaced(word):
                    known = {term: self._holders(term) for term in fts.parts(word) if term.isalnum()} or known
            if fts.is_unspaced(word) and any(known.values()):
                known = _without_seams(known)
            found.update((frozenset([term]), holders) for term, holders in known.items())

        def weight(holders: int) -> float:
            count = holders or max(1.0, size * _UNKNOWN_SHARE)
            return math.log(1 + (size + _IMAGINED - count + 0.5) / (count + 0.5))

        weighed = [Wanted(terms, weight(holders), holders) for terms, holders in found.items()]
        return sorted(weighed, key=lambda word: (not word.holders, -word.weight))[:_MOST_TERMS]

    def _completions(self, start: str) -> dict[str, int]:
        sql = "SELECT term, doc FROM vocabulary WHERE term >= ? AND term < ? LIMIT ?"
        longer = dict(self._cache.run(sql, [start, start + "\U0010ffff", _COMPLETIONS]))
        # The typing may have passed the end of the stem: `certifica` is on its way from `certif`.
        passed = (start[:length] for length in range(len(start) - 1, max(len(start) - 5, 3), -1))
        shorter = ({stem: holders} for stem in passed if stem.isalpha() and (holders := self._holders(stem)))
        return longer or next(shorter, {})

    def candidates(self, wanted: Sequence[Wanted], limit: int) -> list[Candidate]:
        """The likeliest holders of the words.

        Ranking all that hold any word is slow when one is common. So those that hold every word are
        tried first, then those that hold the rarer words, and the common ones only if these are few.
        """
        known = sorted((word for word in wanted if word.holders), key=lambda word: word.holders)
        groups = [f"({fts.match_any(sorted(word.terms))})" for word in known]
        anything = " OR ".join(groups)
        queries = [" AND ".join(groups)] if groups else []
        if len(groups) > 1:
            rare = max(
                1, sum(sum(w.holders for w in known[: n + 1]) <= limit * 100 for n in range(len(known)))
            )
            queries += [f"({' OR '.join(groups[:rare])}) AND ({anything})"] * (rare < len(groups)) + [
                anything
            ]
        docs: dict[int, None] = {}
        sql = (
            "SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY bm25(texts, 3, 1, 1, 1), rowid DESC LIMIT ?"
        )
        for query in queries:
            docs.update((doc, None) for (doc,) in self._cache.run(sql, [query, limit]))
            if len(docs) >= limit:
                break
        columns = "SELECT title, body, lists, other FROM texts WHERE rowid = ?"
        rows = ((doc, row) for doc in docs for row in self._cache.run(columns, [doc]))
        return [Candidate(doc, *(frozenset(text.split()) for text in row)) for doc, row in rows]


def _without_seams(pairs: dict[str, int]) -> dict[str, int]:
    """In a script without spaces, an unknown pair beside a known one only straddles two words."""
    counts = [0, *pairs.values(), 0]
    return {
        pair: n
        for (pair, n), before, after in zip(pairs.items(), counts, counts[2:], strict=False)
        if n or not (before or after)
    }
