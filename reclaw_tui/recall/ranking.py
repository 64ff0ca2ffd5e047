"""Our ranking: the plugin's four parts, with words stemmed and weighed by their rarity."""

import re
from collections.abc import Sequence

from reclaw_tui.model.clock import now
from reclaw_tui.model.records import Record
from reclaw_tui.recall.documents import document_of
from reclaw_tui.recall.record_index import RecordIndex
from reclaw_tui.recall.scoring import Match, scored
from reclaw_tui.recall.text_index import Candidate, Wanted

_FEWEST_CANDIDATES = 60
_NUMBERED = re.compile(r"([a-z][a-z_.-]*?-?)\d+")


def rank(index: RecordIndex, query: str, limit: int, unfinished: bool = False) -> list[Match]:
    """What holds any word of the query and has not been superseded: the relevant first, each by score."""
    wanted, moment = index.texts.wanted(query, unfinished), now()
    matches = []
    for candidate in index.texts.candidates(wanted, max(limit, _FEWEST_CANDIDATES)):
        value = index.stored(candidate.doc)
        if value is None or (isinstance(value, Record) and index.links.successor_of(value)):
            continue
        text = candidate.title | candidate.body
        everything = text | candidate.lists | candidate.other
        by_title = _title_cover(wanted, candidate)
        cover = max(_share(wanted, everything), by_title) * (
            0.75 if _is_about_a_sibling(wanted, everything) else 1
        )
        found = sum(bool(word.terms & everything) for word in wanted)
        relevant = cover > 0.5 or (found >= 2 and cover >= 0.35) or (found >= 4 and cover >= 0.2)
        in_lists = _share(wanted, candidate.lists)
        # What a record is titled after counts for more than what it mentions.
        in_text = max((_share(wanted, text) + _share(wanted, candidate.title)) / 2, by_title)
        matches.append(scored(document_of(value), cover, in_lists, in_text, moment, relevant))
    matches.sort(
        key=lambda match: (
            not match.relevant,
            -match.score,
            -(match.document.updated or 0),
            match.document.id,
        )
    )
    return matches[:limit]


def _share(wanted: Sequence[Wanted], terms: frozenset[str]) -> float:
    return sum(word.weight for word in wanted if word.terms & terms) / sum(word.weight for word in wanted)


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
