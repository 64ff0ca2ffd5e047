"""The one pass that compares: records and drafts by their titles, and then all by their rarest words."""

import json
import math
from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from reclaw_tui.model.items import Progress
from reclaw_tui.model.statements import PROJECT, Origin, Statement, are_apart
from reclaw_tui.recall.index.cache import Cache
from reclaw_tui.recall.index.statements import COLUMNS, COMPARED, COUNTED, NEW, Statements
from reclaw_tui.review.judging.shapes import LOG_LINES
from reclaw_tui.review.judging.subjects import Subjects
from reclaw_tui.text.shapes import shape_of

_WHAT = "Comparing"
_AT_ONCE = 200
# Each is a search of the records, and a key waits for the whole batch.
_DRAFTS_AT_ONCE = 2
# So many drafts are compared again with a decision. The next refresh does the rest.
_DRAFTS_AFFECTED = 50
_AMONG = "doc IN (SELECT value FROM json_each(?))"
# These bound the work for one statement, so that the whole is linear.
_RAREST = 8
_LATEST = 16
_CANDIDATES = 4
_LEAST_SHARE, _LEAST_SHARE_OF_A_DRAFT = 0.17, 0.12
# A few statements say little of which words are rare, so a store counts as at least this large.
_SMALLEST_STORE = 200


def _filed_under(scope: str) -> tuple[str, ...]:
    """Prefixes of the words. A project's are kept apart, or hundreds of others would crowd them out."""
    return (f"{scope} ", f"{PROJECT} ") if scope.startswith(PROJECT) else ("",)


def _sought_under(scope: str) -> tuple[str, ...]:
    return ("", f"{scope} " if scope.startswith(PROJECT) else f"{PROJECT} ")


class _Terms:
    """For one batch: how many statements have each word, and the latest that do."""

    def __init__(self, cache: Cache, total: int) -> None:
        self._cache, self._total = cache, max(total, _SMALLEST_STORE)
        self.weights: dict[str, float] = {}
        self.weight = self.weights.__getitem__
        self.holders: dict[str, array[int]] = {}

    def load(self, terms: set[str]) -> None:
        if missing := [term for term in terms if term not in self.weights]:
            self.weights |= dict.fromkeys(missing, math.log(self._total))
            sql = "SELECT term, count, holders FROM terms WHERE term IN (SELECT value FROM json_each(?))"
            for term, count, holders in self._cache.run(sql, [json.dumps(missing)]):
                self.weights[term] = math.log(1 + self._total / max(count, 1))
                self.holders[term] = array("i", holders)

    def is_rare(self, term: str) -> bool:
        return self.weights[term] > math.log(1 + min(self._total / 8, 100))


class Comparing:
    def __init__(self, cache: Cache, statements: Statements, subjects: Subjects) -> None:
        self._cache, self._statements, self._subjects = cache, statements, subjects

    def titles(self, most: int = -1) -> Iterator[Progress]:
        """Records come first, since each may call for drafts to be compared again."""
        records, drafts = (f"title_due AND origin = '{one}'" for one in (Origin.RECORD, Origin.DRAFT))
        is_of_decision = most >= 0
        # A record meets the latest few that were filed before it, so a whole store goes oldest first.
        yield from self._in_batches(records, self._by_title, most, is_of_decision)
        if is_of_decision and self._count_due(drafts, most + 1) > most:
            # That is a backlog, which no decision should wait for.
            most = _DRAFTS_AT_ONCE
        yield from self._in_batches(drafts, self._by_title, most, is_of_decision, _DRAFTS_AT_ONCE)

    def _by_title(self, batch: dict[int, Statement]) -> None:
        self._cache.run(f"UPDATE statements SET title_due = 0 WHERE {_AMONG}", [json.dumps(list(batch))])
        for doc, one in batch.items():
            with self._statements.guarding(one.key):
                self._subjects.link(doc, one)

    def steps(self, most: int = -1) -> Iterator[Progress]:
        """All words are counted before any is weighed."""
        yield from self.titles(most if most < 0 else most + _DRAFTS_AFFECTED)
        for step, work in ((NEW, self._count), (COUNTED, self._compare)):
            yield from self._in_batches(f"step < {COMPARED} AND step = {step}", work, most, newest_first=True)

    def _count_due(self, due: str, most: int) -> int:
        sql = f"SELECT count(*) FROM (SELECT 1 FROM statements WHERE {due} LIMIT ?)"
        return int(self._cache.run(sql, [most])[0][0])

    def _in_batches(
        self,
        due: str,
        work: Callable[[dict[int, Statement]], None],
        most: int,
        newest_first: bool,
        at_once: int = _AT_ONCE,
    ) -> Iterator[Progress]:
        waiting, total = f"FROM statements WHERE {due}", self._count_due(due, most)
        for done in range(0, total, at_once):
            with self._cache.writing():
                sql = f"SELECT doc, {COLUMNS} {waiting} ORDER BY doc {'DESC' * newest_first} LIMIT ?"
                rows = self._cache.run(sql, [min(total - done, at_once)])
                work({row[0]: Statement(*row[1:]) for row in rows})
            yield Progress(_WHAT, done, total)

    def _count(self, batch: dict[int, Statement]) -> None:
        from reclaw_tui.signals.deadlines import deadline_of
        from reclaw_tui.signals.pairs.assertions import assertion_of

        counts: Counter[str] = Counter()
        rows = []
        for doc, one in batch.items():
            terms, shape, deadline = frozenset[str](), "", None
            with self._statements.guarding(one.key):
                terms = assertion_of(one.text).terms
                # One line in each of many projects is no log.
                shape = shape_of(one.text) + one.scope * one.scope.startswith(PROJECT)
                deadline = deadline_of(one.text, one.created) if one.is_whole else None
            counts.update(terms)
            rows.append((" ".join(terms), shape, deadline, doc))
            if deadline:
                self._statements.touched.add(one.key)
        sql = f"UPDATE statements SET step = {COUNTED}, terms = ?, shape = ?, deadline = ? WHERE doc = ?"
        self._cache.run_many(sql, rows)
        sql = "INSERT INTO terms VALUES (?1, ?2, x'') ON CONFLICT (term) DO UPDATE SET count = count + ?2"
        self._cache.run_many(sql, list(counts.items()))

    def _compare(self, batch: dict[int, Statement]) -> None:
        ((total,),) = self._cache.run(
            "SELECT (SELECT max(doc) FROM statements) - (SELECT min(doc) FROM statements)"
        )
        terms, docs = _Terms(self._cache, total or 0), json.dumps(list(batch))
        sql = f"SELECT doc, terms, shape FROM statements WHERE {_AMONG} ORDER BY doc DESC"
        rows = [(doc, words.split(), shape) for doc, words, shape in self._cache.run(sql, [docs])]
        terms.load(
            {
                prefix + word
                for doc, words, _ in rows
                for prefix in {*_filed_under(batch[doc].scope), *_sought_under(batch[doc].scope)}
                for word in words
            }
        )
        logs, filed = {shape for shape in {row[2] for row in rows} if self._is_log(shape)}, set()
        for doc, words, shape in rows:
            if shape not in logs:
                with self._statements.guarding(batch[doc].key):
                    self._link(batch[doc], words, terms)
                for name in (prefix + word for prefix in _filed_under(batch[doc].scope) for word in words):
                    terms.holders.setdefault(name, array("i")).append(doc)
                    filed.add(name)
        sql = "INSERT INTO terms VALUES (?2, 0, ?1) ON CONFLICT (term) DO UPDATE SET holders = ?1"
        self._cache.run_many(sql, [(terms.holders[word][-_LATEST:].tobytes(), word) for word in filed])
        self._cache.run(f"UPDATE statements SET step = {COMPARED} WHERE {_AMONG}", [docs])

    def _is_log(self, shape: str) -> bool:
        """Its first lines were compared before anyone could tell."""
        sql = "SELECT key FROM statements WHERE shape = ? AND shape GLOB '#*' ORDER BY doc LIMIT ?"
        first = [key for (key,) in self._cache.run(sql, [shape, LOG_LINES])] if shape[:1] == "#" else []
        if len(first) == LOG_LINES:
            self._statements.unlink(first, by_title=False)
        return len(first) == LOG_LINES

    def _link(self, one: Statement, words: list[str], terms: _Terms) -> None:
        from reclaw_tui.signals.pairs.assertions import assertion_of
        from reclaw_tui.signals.pairs.likeness import nearness, relation

        weights, shared = terms.weights, dict[int, float]()
        rarest = sorted(words, key=lambda word: (weights[word], word), reverse=True)
        # A word that nothing else has finds nothing, and would crowd out one that does.
        for prefix in _sought_under(one.scope):
            held = ((word, docs) for word in rarest if (docs := terms.holders.get(prefix + word)))
            for word, docs in islice(held, _RAREST):
                for doc in docs[-_LATEST:]:
                    shared[doc] = shared.get(doc, 0.0) + weights[word]
        share = _LEAST_SHARE_OF_A_DRAFT if one.origin == Origin.DRAFT else _LEAST_SHARE
        least = share * sum(map(terms.weight, rarest[:_RAREST]))
        near = sorted((-weight, doc) for doc, weight in shared.items() if weight >= least)
        if not near:
            return
        # Some may have been removed since, and must not crowd out those that are there.
        nearest = "(SELECT value FROM json_each(?))"
        sql = f"SELECT {COLUMNS} FROM {nearest} CROSS JOIN statements ON doc = value LIMIT ?"
        rows = map(Statement._make, self._cache.run(sql, [json.dumps([doc for _, doc in near]), _CANDIDATES]))
        others = [other for other in rows if not are_apart(one, other)]
        own, theirs = assertion_of(one.text), [assertion_of(other.text) for other in others]
        terms.load({term for assertion in theirs for term in assertion.terms} | own.terms)
        scores = [nearness(own.terms, assertion.terms, terms.weight) for assertion in theirs]
        for other, score in zip(others, scores, strict=True):
            if found := relation(one, other, score, max(scores), terms):
                self._statements.link(one, other, *found)
