"""TotalReClaw's own ranking, faults included, for hosts where it still does the recalling."""

import re
from collections.abc import Iterable, Sequence

from reclaw_tui.model.clock import now
from reclaw_tui.model.records import Record, Summary
from reclaw_tui.recall.documents import document_of
from reclaw_tui.recall.scoring import Match, scored

_STOP_WORDS = (
    "a an and are as at be by for from how i in into is it of on or our same that the this to was we with"
)
_STOPPED = frozenset(_STOP_WORDS.split())
_TOKEN = re.compile(r"[a-z0-9./:-]{2,}")
_FIX = re.compile(r"fix:\s*(.+)", re.IGNORECASE)


def _tokens(text: str) -> set[str]:
    return set(_TOKEN.findall(text.lower())) - _STOPPED


def _jaccard(first: str, second: str) -> float:
    ours, theirs = _tokens(first), _tokens(second)
    return len(ours & theirs) / len(ours | theirs) if ours or theirs else 1.0


def rank(query: str, records: Iterable[Record], summaries: Iterable[Summary]) -> list[Match]:
    """Everything that is stored, best first."""
    wanted, moment = _tokens(query), now()
    in_order: list[Record | Summary] = [
        *sorted(records, key=lambda record: (record.validated_at, record.created_at), reverse=True),
        *sorted(summaries, key=lambda summary: (summary.ended_at, summary.started_at), reverse=True),
    ]
    matches = []
    for document in map(document_of, in_order):
        texts = (document.lists, f"{document.title} {document.body}", document.other)
        lists, text, other = (wanted & _tokens(part) for part in texts)
        cover, in_lists, in_text = (
            len(found) / max(len(wanted), 1) for found in (lists | text | other, lists, text)
        )
        matches.append(scored(document, cover, in_lists, in_text, moment))
    return sorted(matches, key=lambda match: -match.score)


def conflict(matches: Sequence[Match], window: float) -> list[Match]:
    """The two best records, if the plugin would call them conflicting."""
    best = [match for match in matches if match.document.kind == "record"][:2]
    if len(best) < 2:
        return []
    first, second = (match.document.value for match in best)
    assert isinstance(first, Record) and isinstance(second, Record)
    titles = _jaccard(first.summary, second.summary)
    close = abs(best[0].score - best[1].score) <= max(window, 0.2) or titles >= 0.75
    fixes = _jaccard(*(found[1] if (found := _FIX.search(r.details)) else r.details for r in (first, second)))
    commands = _jaccard(" ".join(first.commands), " ".join(second.commands))
    differ = fixes < 0.6 or commands < 0.7
    return best if first.category == second.category and close and titles >= 0.35 and differ else []
