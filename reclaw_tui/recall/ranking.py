"""Our ranking: the plugin's four parts. Relevance comes from words, from meaning and from the session."""

import re
from collections.abc import Mapping, Sequence

from reclaw_tui.model.clock import now
from reclaw_tui.model.records import Record
from reclaw_tui.recall.documents import Document, document_of
from reclaw_tui.recall.record_index import RecordIndex
from reclaw_tui.recall.scoring import Grounds, Match, rounded, scored
from reclaw_tui.recall.semantic.meaning import Nearby
from reclaw_tui.recall.synonyms import Synonyms
from reclaw_tui.recall.text_index import Candidate, Wanted

_FEWEST_CANDIDATES = 60
_NUMBERED = re.compile(r"([a-z][a-z_.-]*?-?)\d+")
_SIBLING = 0.75
# What a word earns that only a neighbour in the session holds, by the neighbour's offset.
# A record follows from what came before it more than from what came after.
_NEIGHBOURS = {-2: 0.4, -1: 0.7, 1: 0.5, 2: 0.3}
_LIFTING = 20
# In meaning, anything less is chance.
_FAINTEST = 0.15
# In meaning, this much is relevant without a word in common.
_CLOSE = 0.5
# Even a paraphrase is seldom nearer than a half, so nearness counts for more than its face value.
_MEANING_POWER = 1.5


def rank(
    index: RecordIndex,
    query: str,
    limit: int,
    synonyms: Synonyms,
    nearby: Nearby | None = None,
    unfinished: bool = False,
) -> list[Match]:
    """What answers any of the query and has not been superseded, in the order of `_place`."""
    wanted, count = index.texts.wanted(query, synonyms, unfinished), max(limit, _FEWEST_CANDIDATES)
    docs = index.texts.candidates(wanted, count)
    if nearby and wanted:
        docs += (doc for doc, nearness in nearby.best(count).items() if nearness >= _FAINTEST)
    candidates = {candidate.doc: candidate for candidate in index.texts.read(dict.fromkeys(docs))}
    lent = _lent_by_neighbours(index, wanted, candidates)
    candidates |= {candidate.doc: candidate for candidate in index.texts.read(lent.keys() - candidates)}
    nearness, moment = nearby.of(candidates) if nearby else {}, now()
    matches = []
    for doc, candidate in candidates.items():
        value = index.stored(doc)
        if value is None or (isinstance(value, Record) and index.links.successor_of(value)):
            continue
        borrowed = lent.get(doc) or [0.0] * len(wanted)
        matches.append(_match(document_of(value), wanted, candidate, borrowed, nearness.get(doc), moment))
    return sorted(matches, key=_place)[:limit]


def _place(match: Match) -> tuple[bool, float, float, float, str]:
    """The relevant by score. Then the rest by relevance: being recent makes no poor match a better one."""
    first = match.score if match.relevant else match.parts.retrieval_relevance
    return not match.relevant, -first, -match.score, -(match.document.updated or 0), match.document.id


def _lent_by_neighbours(
    index: RecordIndex, wanted: Sequence[Wanted], candidates: Mapping[int, Candidate]
) -> dict[int, list[float]]:
    """For the records around the best candidates, what each word of the query earns them from there."""
    lent: dict[int, list[float]] = {}
    best = sorted(candidates.values(), key=lambda candidate: -_share(wanted, candidate.everything))
    for lender in best[:_LIFTING]:
        credits = [word.credit(lender.everything) for word in wanted]
        for offset, doc in index.around(lender.doc, max(_NEIGHBOURS)).items() if any(credits) else ():
            offered = [credit * _NEIGHBOURS[-offset] for credit in credits]
            lent[doc] = list(map(max, offered, lent.get(doc, offered)))
    return lent


def _match(
    document: Document,
    wanted: Sequence[Wanted],
    candidate: Candidate,
    borrowed: Sequence[float],
    nearness: float | None,
    moment: float,
) -> Match:
    everything, by_title = candidate.everything, _title_cover(wanted, candidate)
    doubt = _SIBLING if _is_about_a_sibling(wanted, everything) else 1
    credits = [word.credit(everything) for word in wanted]
    cover, found = max(_weighed(wanted, credits), by_title) * doubt, sum(map(bool, credits))
    relevant = cover > 0.5 or (found >= 2 and cover >= 0.35) or (found >= 4 and cover >= 0.2)
    # A model hardly tells `db-1` from `db-2`.
    relevant = relevant or (doubt == 1 and (nearness or 0) >= _CLOSE)

    # A date and the neighbours raise a match, but never make it relevant.
    dated = [max(credit, word.date in everything) for word, credit in zip(wanted, credits, strict=True)]
    text = max(_weighed(wanted, dated), by_title)
    in_session = max(_weighed(wanted, list(map(max, dated, borrowed))), text)
    # Meaning makes up a share of what the words leave unanswered.
    relevance = 1 - (1 - in_session) * (1 - (nearness or 0)) ** _MEANING_POWER
    grounds = Grounds(
        rounded(text * doubt), nearness and rounded(nearness), rounded((in_session - text) * doubt)
    )
    # What a record is titled after counts for more than what it mentions.
    mentioned, titled = _share(wanted, candidate.title | candidate.body), _share(wanted, candidate.title)
    in_text, in_lists = max((mentioned + titled) / 2, by_title), _share(wanted, candidate.lists)
    return scored(document, relevance * doubt, in_lists, in_text, moment, relevant, grounds)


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


def _is_about_a_sibling(wanted: Sequence[Wanted], terms: frozenset[str]) -> bool:
    """Whether the query names `db-2`, and the text only some other `db-N`."""
    missing = (term for word in wanted if not word.terms & terms for term in word.terms)
    families = {match[1] for term in missing if (match := _NUMBERED.fullmatch(term))}
    return bool(families) and any(
        (match := _NUMBERED.fullmatch(term)) and match[1] in families for term in terms
    )
