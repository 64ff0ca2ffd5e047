"""A full-text index over accepted memory."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from reclaw_tui.recall import dates, wording
from reclaw_tui.recall.documents import Document
from reclaw_tui.recall.index import fts
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.recall.synonyms import Synonyms

_LONGEST_TEXT = 100_000
_MOST_TERMS = 48
_COMPLETIONS = 12
_TERMS_OF_A_COPY, _MOST_COPIES = 12, 200
# Without this, a store of three records would make every word look common.
_IMAGINED = 10
# A word that nothing holds counts as one held by this share of the store, or by one record.
_UNKNOWN_SHARE = 0.005
_SYNONYM = 0.7
_VAGUE = 0.4
# The index has few stop words of other languages, so a query's function words are made light instead.
_FUNCTION_WORD = 0.1
# Where we have no stemmer, a word is taken for another form of one that differs only in its last letters.
_SHORTEST_STEM, _LONGEST_ENDING = 5, 3


class Wanted(NamedTuple):
    """One word of a query."""

    # Any of these terms satisfies it.
    terms: frozenset[str]
    weight: float
    holders: int
    # The synonyms that the store holds, each with the share of the weight that it earns.
    synonyms: Mapping[str, float]
    # If it names a time, the term of what was recorded then.
    date: str
    vague: bool

    def credit(self, terms: frozenset[str]) -> float:
        if not self.terms.isdisjoint(terms):
            return 1.0
        if not self.synonyms:
            return 0.0
        return max(share * (term in terms) for term, share in self.synonyms.items())


class Candidate(NamedTuple):
    doc: int
    title: frozenset[str]
    body: frozenset[str]
    lists: frozenset[str]
    other: frozenset[str]
    everything: frozenset[str]


class TextIndex:
    def __init__(
        self,
        cache: Cache,
        table: str = "texts",
        listings: Sequence[str] = ("records", "summaries"),
        sources: Sequence[str] = (),
    ) -> None:
        """`listings` are the tables that have a row for each document in `table`.

        With `sources`, the candidates are only those whose row names one of them.
        """
        self._sources = sources
        self._cache = cache
        self._table = table
        self._listings = listings

    def add(self, doc: int, document: Document) -> None:
        texts = (document.title, document.body, document.lists, document.other)
        columns = [" ".join(fts.terms(text[:_LONGEST_TEXT])) for text in texts]
        columns[-1] = " ".join((columns[-1], *dates.terms_of(document.created)))
        sql = f"INSERT INTO {self._table} (rowid, title, body, lists, other) VALUES (?, ?, ?, ?, ?)"
        self._cache.run(sql, [doc, *columns])

    def remove(self, doc: int) -> None:
        self._cache.run(f"DELETE FROM {self._table} WHERE rowid = ?", [doc])

    def _holders(self, term: str) -> int:
        sql = f"SELECT doc FROM {self._table}_vocabulary WHERE term = ?"
        return sum(count for (count,) in self._cache.run(sql, [term]))

    def size(self) -> int:
        return sum(self._cache.run(f"SELECT count(*) FROM {listing}")[0][0] for listing in self._listings)

    def wanted(self, query: str, synonyms: Synonyms, unfinished: bool = False) -> list[Wanted]:
        """A query's words, weighed by rarity. If it is `unfinished`, the last one may be a start."""
        size = self.size()
        words, language = fts.words(query[:_LONGEST_TEXT]), wording.read(query)
        found: dict[frozenset[str], int] = {}
        for word in dict.fromkeys(words):
            known = {term: self._holders(term) for term in fts.whole(word)}
            if known and not any(known.values()):
                begun = unfinished and word == words[-1] and synonyms.keys().isdisjoint(known)
                if begun and (endings := self._completions(word)):
                    found[frozenset(endings)] = min(sum(endings.values()), size)
                    continue
                is_inflected = not language.is_english and language.foreign.isdisjoint(known)
                if is_inflected and (forms := self._other_forms(word)):
                    found[frozenset((*known, *forms))] = min(sum(forms.values()), size)
                    continue
                # `log-shipping` may be stored as two words. `db-9` is one host, and not `db` and `9`.
                is_listed = any(self._holders(other) for term in known for other in synonyms.get(term, ()))
                if not any(map(str.isdigit, word)) and not fts.is_unspaced(word) and not is_listed:
                    known = {term: self._holders(term) for term in fts.parts(word) if term.isalnum()} or known
            if fts.is_unspaced(word) and any(known.values()):
                known = _without_seams(known)
            found.update((frozenset([term]), holders) for term, holders in known.items())

        def weight(holders: int) -> float:
            count = holders or max(1.0, size * _UNKNOWN_SHARE)
            return math.log(1 + (size + _IMAGINED - count + 0.5) / (count + 0.5))

        times = {term: date for word, date in dates.named_in(words).items() for term in fts.whole(word)}
        weighed, vague = [], fts.listed("vague")
        light = fts.listed("vague", "asking", "grammar")
        for terms, holders in found.items():
            others = {other for term in terms for other in synonyms.get(term, ())} - terms
            # A synonym that the query has too is a word in its own right.
            counts = {o: n for o in sorted(others) if frozenset([o]) not in found and (n := self._holders(o))}
            date = next((times[term] for term in terms if term in times), "")
            if date:
                holders = min(holders + self._holders(date), size)
            own = weight(holders or max(counts.values(), default=0))
            shares = {other: _SYNONYM * min(1.0, weight(count) / own) for other, count in counts.items()}
            is_vague = terms <= vague or terms <= language.foreign
            worth = own * (_FUNCTION_WORD if terms <= language.foreign else _VAGUE if terms <= light else 1)
            weighed.append(Wanted(terms, worth, holders + sum(counts.values()), shares, date, is_vague))
        return sorted(weighed, key=lambda word: (not word.holders, -word.weight))[:_MOST_TERMS]

    def _starting(self, start: str) -> dict[str, int]:
        sql = f"SELECT term, doc FROM {self._table}_vocabulary WHERE term >= ? AND term < ? LIMIT ?"
        return dict(self._cache.run(sql, [start, start + "\U0010ffff", _COMPLETIONS]))

    def _other_forms(self, word: str) -> dict[str, int]:
        term = fts.whole(word)[0]
        if len(term) < _SHORTEST_STEM or not term.isalpha():
            return {}
        stem = term[: max(len(term) - _LONGEST_ENDING, _SHORTEST_STEM)]
        return {
            other: holders
            for other, holders in self._starting(stem).items()
            if other.isalpha() and term.startswith(other[:-_LONGEST_ENDING])
        }

    def _completions(self, start: str) -> dict[str, int]:
        longer = self._starting(start)
        # The typing may have passed the end of the stem: `certifica` is on its way from `certif`.
        passed = (start[:length] for length in range(len(start) - 1, max(len(start) - 5, 3), -1))
        shorter = ({stem: holders} for stem in passed if stem.isalpha() and (holders := self._holders(stem)))
        return longer or next(shorter, {})

    def candidates(self, wanted: Sequence[Wanted], limit: int) -> list[int]:
        """The likeliest holders of the words.

        Ranking all that hold any word is slow when one is common. So those that hold every word are
        tried first, then those that hold the rarer words, and the common ones only if these are few.
        """
        known = sorted((word for word in wanted if word.holders), key=lambda word: word.holders)
        spellings = (filter(None, (*sorted(word.terms), *word.synonyms, word.date)) for word in known)
        groups = [f"({fts.match_any(terms)})" for terms in spellings]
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
        marks, row = (
            ", ".join("?" * len(self._sources)),
            f"{self._listings[0]} WHERE doc = {self._table}.rowid",
        )
        narrowing = f"AND (SELECT source FROM {row}) IN ({marks}) " if marks else ""
        sql = (
            f"SELECT rowid FROM {self._table} WHERE {self._table} MATCH ? {narrowing}"
            f"ORDER BY bm25({self._table}, 3, 1, 1, 1), rowid DESC LIMIT ?"
        )
        for query in queries:
            docs.update((doc, None) for (doc,) in self._cache.run(sql, [query, *self._sources, limit]))
            if len(docs) >= limit:
                break
        return list(docs)

    def holding(self, text: str) -> list[int]:
        """The newest documents that have its longest terms."""
        terms = sorted(set(fts.terms(text)), key=lambda term: (-len(term), term))[:_TERMS_OF_A_COPY]
        sql = f"SELECT rowid FROM {self._table} WHERE {self._table} MATCH ? ORDER BY rowid DESC LIMIT ?"
        query = " AND ".join(fts.match_any([term]) for term in terms)
        return [doc for (doc,) in self._cache.run(sql, [query, _MOST_COPIES])] if terms else []

    def read(self, docs: Iterable[int]) -> list[Candidate]:
        found, sql = [], f"SELECT title, body, lists, other FROM {self._table} WHERE rowid = ?"
        for doc in docs:
            for row in self._cache.run(sql, [doc]):
                title, body, lists, other = (frozenset(text.split()) for text in row)
                found.append(Candidate(doc, title, body, lists, other, title | body | lists | other))
        return found


def _without_seams(pairs: dict[str, int]) -> dict[str, int]:
    """In a script without spaces, an unknown pair beside a known one only straddles two words."""
    counts = [0, *pairs.values(), 0]
    return {
        pair: n
        for (pair, n), before, after in zip(pairs.items(), counts, counts[2:], strict=False)
        if n or not (before or after)
    }
