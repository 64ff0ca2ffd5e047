"""Our ranking: the plugin's four parts. Relevance comes from words, from meaning and from the session."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from reclaw_tui.model.clock import now
from reclaw_tui.recall.documents import Document
from reclaw_tui.recall.index.text_index import Candidate, TextIndex, Wanted
from reclaw_tui.recall.question import Question, Subject
from reclaw_tui.recall.scoring import Grounds, Match, rounded, scored
from reclaw_tui.recall.synonyms import Synonyms

_FEWEST_CANDIDATES = 60
_SIBLING = 0.75
_MOST = 0.8
# A prompt of this many words that names a title's subject covers this much, whatever else it says.
_LONG_PROMPT, _SUBJECT = 7, 0.4
# What a word earns that only a neighbour in the session holds, by the neighbour's offset.
# A record follows from what came before it more than from what came after.
_NEIGHBOURS = {-2: 0.4, -1: 0.7, 1: 0.5, 2: 0.3}
_LENDERS = 30
# In meaning, anything less is chance.
_FAINTEST = 0.15
# In meaning, this much is relevant without a word in common.
_CLOSE = 0.5
# Even a paraphrase is seldom nearer than a half, so nearness counts for more than its face value.
_MEANING_POWER = 1.5
# Within this of the best relevance, a match answers the query as well.
_AS_GOOD = 0.1


class Nearby(Protocol):
    """How near in meaning stored texts are to one query, from 0 to 1, by their docs."""

    def best(self, limit: int) -> dict[int, float]: ...

    def of(self, docs: Iterable[int]) -> dict[int, float]: ...


class Ranked(Protocol):
    """An index whose documents can be ranked."""

    texts: TextIndex

    def in_force(self, doc: int) -> Document | None:
        """None if it is gone or superseded."""

    def around(self, doc: int, reach: int) -> dict[int, int]:
        """Its neighbours in its session, by their offset."""


class _Loan(NamedTuple):
    """What a record's neighbours offer it: a credit for each word of the query, and their nearness."""

    credits: list[float]
    nearness: float


def rank(
    index: Ranked,
    query: str,
    limit: int,
    synonyms: Synonyms,
    nearby: Nearby | None = None,
    unfinished: bool = False,
) -> list[Match]:
    """What answers any of the query and has not been superseded: the relevant first, each by score.

    There may be more than `limit`.
    """
    wanted, count = index.texts.wanted(query, synonyms, unfinished), max(limit, _FEWEST_CANDIDATES)
    docs = index.texts.candidates(wanted, count)
    if nearby and wanted:
        docs += (doc for doc, nearness in nearby.best(count).items() if nearness >= _FAINTEST)
    candidates = {candidate.doc: candidate for candidate in index.texts.read(dict.fromkeys(docs))}
    nearness = nearby.of(candidates) if nearby else {}
    loans = _loans(index, wanted, candidates, nearness)
    added = index.texts.read(loans.keys() - candidates)
    nearness |= nearby.of(candidate.doc for candidate in added) if nearby else {}
    matches, moment, nothing = {}, now(), _Loan([0.0] * len(wanted), 0.0)
    question = Question(query, wanted)
    for candidate in (*candidates.values(), *added):
        if document := index.in_force(doc := candidate.doc):
            loan = loans.get(doc, nothing)
            matches[candidate] = _match(document, question, candidate, loan, nearness.get(doc), moment)
    return sorted(_without_runners_up(matches, question), key=for_the_agent)


def _without_runners_up(matches: Mapping[Candidate, Match], question: Question) -> Iterator[Match]:
    """If the best match is about another subject, a worse one that lacks the query's subject is no answer."""
    best = max(matches.values(), key=lambda match: match.parts.retrieval_relevance, default=None)
    for candidate, match in matches.items():
        is_worse = best and match.parts.retrieval_relevance < best.parts.retrieval_relevance
        other = best.other_subject if best and is_worse and match.relevant else ""
        lacks = other and not question.is_in(other, candidate.everything)
        yield replace(match, relevant=False, strong=False, other_subject=other) if lacks else match


def for_the_agent(match: Match) -> tuple[bool, float, float, str]:
    return not match.relevant, -match.score, -(match.document.updated or 0), match.document.id


def for_listing(ranked: Sequence[Match]) -> list[Match]:
    """The best answers keep their order. The rest follow by relevance, which recency cannot make up for."""
    least = max((match.parts.retrieval_relevance for match in ranked), default=0) - _AS_GOOD

    def place(match: Match) -> float:
        relevance = match.parts.retrieval_relevance
        return -2 if match.relevant and relevance >= least else -relevance

    return sorted(ranked, key=place)


def _fused(words: float, nearness: float) -> float:
    """Meaning makes up a share of what the words leave unanswered."""
    return 1 - (1 - words) * math.pow(1 - nearness, _MEANING_POWER)


def _loans(
    index: Ranked,
    wanted: Sequence[Wanted],
    candidates: Mapping[int, Candidate],
    nearness: Mapping[int, float],
) -> dict[int, _Loan]:
    """For the records around the best candidates."""
    loans: dict[int, _Loan] = {}
    credits = {doc: [word.credit(one.everything) for word in wanted] for doc, one in candidates.items()}
    best = sorted(credits, key=lambda doc: -_fused(_weighed(wanted, credits[doc]), nearness.get(doc, 0)))
    for lender in best[:_LENDERS]:
        near = nearness.get(lender, 0)
        if not near and not any(credits[lender]):
            break
        for offset, doc in index.around(lender, max(_NEIGHBOURS)).items():
            offered = [credit * _NEIGHBOURS[-offset] for credit in credits[lender]]
            new = _Loan(offered, near if abs(offset) == 1 else 0.0)
            old = loans.get(doc, new)
            loans[doc] = _Loan(list(map(max, new.credits, old.credits)), max(new.nearness, old.nearness))
    return loans


def _match(
    document: Document,
    question: Question,
    candidate: Candidate,
    loan: _Loan,
    nearness: float | None,
    moment: float,
) -> Match:
    wanted, everything = question.wanted, candidate.everything
    by_title, near = _title_cover(wanted, candidate), nearness or 0
    doubt = _SIBLING if question.siblings(everything) else 1
    credits = [word.credit(everything) for word in wanted]
    cover = max(_weighed(wanted, credits), by_title) * doubt
    found = sum(bool(credit) for word, credit in zip(wanted, credits, strict=True) if not word.vague)
    relevant = (found >= 1 and cover > 0.5) or (found >= 2 and cover >= 0.35) or (found >= 4 and cover >= 0.2)
    # A model hardly tells `db-1` from `db-2`.
    relevant = relevant or (doubt == 1 and near >= _CLOSE)
    in_title = any(word.credit(candidate.title) for word in wanted if not word.vague)
    may_name_it = in_title and (found >= 2 or not question.is_english)
    subject = (
        question.subject_of(document, everything, near >= _CLOSE) if relevant or may_name_it else Subject()
    )
    if subject.is_named and doubt == 1:
        relevant, by_title = True, max(by_title, _SUBJECT if len(wanted) >= _LONG_PROMPT else 0)
    relevant = relevant and not subject.other
    is_clear = (subject.shares_a_noun and cover > 0.5) or (found >= 2 and cover >= _MOST)
    strong = relevant and (subject.is_begun or is_clear)

    # A date and the neighbours raise a match, but never make it relevant.
    dated = [max(credit, word.date in everything) for word, credit in zip(wanted, credits, strict=True)]
    text = max(_weighed(wanted, dated), by_title)
    in_session = max(_weighed(wanted, list(map(max, dated, loan.credits))), text)
    relevance = _fused(in_session, max(near, (near + loan.nearness) / 2))
    lift = relevance - _fused(text, near)
    grounds = Grounds(rounded(text * doubt), nearness and rounded(nearness), rounded(lift * doubt))
    # What a record is titled after counts for more than what it mentions.
    mentioned, titled = _share(wanted, candidate.title | candidate.body), _share(wanted, candidate.title)
    in_text, in_lists = max((mentioned + titled) / 2, by_title), _share(wanted, candidate.lists)
    match = scored(document, relevance * doubt, in_lists, in_text, moment, relevant, grounds)
    incidental = not (in_title or cover >= _MOST or near >= _CLOSE)
    return replace(match, incidental=incidental, strong=strong, other_subject=subject.other)


def _weighed(wanted: Sequence[Wanted], credits: Sequence[float]) -> float:
    earned = sum(word.weight * credit for word, credit in zip(wanted, credits, strict=True))
    return earned / sum(word.weight for word in wanted)


def _share(wanted: Sequence[Wanted], terms: frozenset[str]) -> float:
    return _weighed(wanted, [word.credit(terms) for word in wanted])


def _title_cover(wanted: Sequence[Wanted], candidate: Candidate) -> float:
    """A long prompt says much besides its subject, so holding most of a title counts too."""
    named = sum(bool(word.terms & candidate.title) for word in wanted)
    title_words = max(sum(term.isalpha() for term in candidate.title), 1)
    return 0.8 * min(1.0, named / title_words) if named >= 2 and named * 2 > title_words else 0.0
