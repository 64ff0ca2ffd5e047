"""Matches and answers as JSON, in the plugin's shape."""

from reclaw_tui.model.clock import iso
from reclaw_tui.model.records import Record
from reclaw_tui.recall.scoring import Match
from reclaw_tui.review.answers import Answer, excerpt_of
from reclaw_tui.review.desk import Desk
from reclaw_tui.review.memory import Found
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
    }


def found_json(desk: Desk, found: Found, exact: bool) -> dict[str, object]:
    if found.match:
        return {**match_json(found.match, exact), "source": found.source}
    item = found.hit.item
    return {
        "kind": "session" if item.kind == "summary" else item.kind,
        "id": desk.queues.public_id(item),
        "category": item.category,
        "summary": item.title,
        "excerpt": found.hit.excerpt,
        "source_pointer": item.source,
        "trust_class": None,
        "confidence": round(found.hit.score, 3),
        "last_updated_at": iso(item.created) if item.created else None,
        "score_breakdown": None,
        "source": found.source,
    }


def answer_json(answer: Answer) -> dict[str, object]:
    return {
        "verdict": answer.verdict,
        "confidence": answer.confidence,
        "summary": answer.summary,
        "matched_items": [match_json(match, answer.ranking == "plugin") for match in answer.matched],
        "recommended_next_step": answer.next_step,
        "evidence": distinct(match.document.value.source for match in answer.matched),
    }
