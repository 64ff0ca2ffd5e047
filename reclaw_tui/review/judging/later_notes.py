"""The later sections of the notes that are most likely to overtake a statement.

No method tells which statement is stale, so these are evidence for whoever decides.
"""

import math
from collections import defaultdict
from functools import cache
from heapq import nlargest, nsmallest

from reclaw_tui.model.items import Item
from reclaw_tui.model.statements import Origin
from reclaw_tui.recall.index import fts
from reclaw_tui.review.entries.rows import ACCEPTED, EntryRow
from reclaw_tui.review.entries.texts.ids import name_in
from reclaw_tui.review.queues import Queues

_SECTIONS = 5
_WORDS = 20
# A log can hold a word hundreds of times, so more entries are looked through than are taken.
_LOOKED_THROUGH, _HOLDERS = 400, 60
_OF_CONTEXT, _OF_AN_EVERYDAY_WORD, _OF_THE_UNDATED = 0.35, 0.55, 0.7
# A section that shares one word must score this part of the best.
_LEAST_ALONE = 0.3
_HOLDING = """SELECT folder, path, heading, created, dated, line FROM entries
    WHERE status = ? AND origin != '' AND doc IN
    (SELECT rowid FROM entry_texts WHERE entry_texts MATCH ? ORDER BY rowid DESC LIMIT ?)
    ORDER BY doc DESC LIMIT ?"""

# Its folder, its file and its heading.
_Section = tuple[str, str, str]


def later_notes(queues: Queues, item: Item) -> list[list[EntryRow]]:
    """The entries of each, the likeliest section first."""
    table = queues.entries.table
    own, said = table.get(name_in(item.key)), queues.statements.get(item.key)
    if table.is_empty or not (text := own.text if own else said and said.text):
        return []
    scores: dict[_Section, float] = defaultdict(float)
    shared: dict[_Section, list[str]] = defaultdict(list)
    for term, weight in _weights(queues, text[:1000], f"{own.heading} {own.subject}" if own else ""):
        for section, is_dated in _holding(queues, term, own, item).items():
            scores[section] += weight * (1 if is_dated else _OF_THE_UNDATED)
            shared[section].append(term)
    telling, least = fts.sought(text[:1000]) - _everyday(), _LEAST_ALONE * max(scores.values(), default=0)
    worthy = (
        one
        for one, terms in shared.items()
        if len(terms) > 1 or (terms[0] in telling and scores[one] >= least)
    )
    return [
        table.where("folder = ? AND path = ? AND heading = ? AND status = ? ORDER BY line", *one, ACCEPTED)
        for one in nsmallest(_SECTIONS, worthy, key=lambda section: (-scores[section], section))
    ]


@cache
def _everyday() -> frozenset[str]:
    return fts.listed("common", "vague", "asking", "grammar")


def _weights(queues: Queues, text: str, headings: str) -> list[tuple[str, float]]:
    """The terms worth seeking. Those of its headings, and the parts of its compounds, count for less."""
    boosts = dict.fromkeys((*fts.sought(headings), *fts.terms(text)), _OF_CONTEXT)
    boosts |= dict.fromkeys(fts.sought(text), 1.0)
    ((total,),) = queues.cache.run("SELECT max(doc) FROM entries")
    weights = (
        (term, boost * math.log(1 + total / count) * (_OF_AN_EVERYDAY_WORD if term in _everyday() else 1))
        for term, boost in boosts.items()
        for (count,) in queues.cache.run("SELECT doc FROM entry_texts_vocabulary WHERE term = ?", [term])
    )
    return nlargest(_WORDS, weights, key=lambda pair: pair[::-1])


def _holding(queues: Queues, term: str, own: EntryRow | None, item: Item) -> dict[_Section, bool]:
    """The later sections that have the term, each with whether it is dated."""
    rows = queues.cache.run(_HOLDING, [ACCEPTED, fts.match_any([term]), _LOOKED_THROUGH, _HOLDERS])
    return {
        (folder, path, heading): dated
        for folder, path, heading, created, dated, line in rows
        if folder in queues.entries.document_stores
        and (
            _follows(own, folder, path, heading, created, dated, line)
            if own
            else dated and created > item.created
        )
    }


def _follows(
    own: EntryRow, folder: str, path: str, heading: str, created: float, dated: bool, line: int
) -> bool:
    """Where either has no date, it may."""
    if (folder, path) == (own.folder, own.path):
        return heading != own.heading and line > own.line and bool(dated or own.origin != Origin.LOADED)
    return folder == own.folder and (not (own.dated and dated) or created >= own.created)
