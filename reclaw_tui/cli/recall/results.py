"""Matches and answers as JSON, in the plugin's shape."""

from reclaw_tui.model.records import Record
from reclaw_tui.recall.answers import Answer, excerpt_of
from reclaw_tui.recall.scoring import Match
from reclaw_tui.text.union import distinct


def match_json(match: Match, exact: bool) -> dict[str, object]:
    document, value = match.document, match.document.value
    return {
        "kind": document.kind,
        "id": document.id,
        **({"category": value.category} if isinstance(value, Record) else {}),
        "summary": document.title,
        "excerpt": excerpt_of(value, exact),
        "source_pointer": value.source,
        "trust_class": document.trust,
        "confidence": match.score,
        "last_updated_at": document.updated_at,
        "score_breakdown": match.parts._asdict(),
        **grounds_json(match),
    }


def grounds_json(match: Match) -> dict[str, object]:
    return {"relevance_breakdown": match.grounds._asdict()} if match.grounds else {}


def answer_json(answer: Answer) -> dict[str, object]:
    return {
        "verdict": answer.verdict,
        "confidence": answer.confidence,
        "summary": answer.summary,
        "matched_items": [match_json(match, answer.ranking == "plugin") for match in answer.matched],
        "recommended_next_step": answer.next_step,
        "evidence": distinct(match.document.value.source for match in answer.matched),
    }
