"""A record or a summary, as both rankings see it."""

from dataclasses import dataclass

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.records import Record, Summary

_TRUST = {
    "validated": 1,
    "verified": 1,
    "manual": 0.8,
    "session_summary": 0.75,
    "session_draft": 0.6,
    "inferred": 0.55,
}


@dataclass(frozen=True, slots=True)
class Document:
    value: Record | Summary
    kind: str
    id: str
    title: str
    body: str
    # Commands, files and tools.
    lists: str
    # What counts for relevance, but not for operational overlap.
    other: str
    trust: str
    evidence: float
    updated_at: str

    @property
    def updated(self) -> float | None:
        return parse_time(self.updated_at)

    @property
    def created(self) -> float | None:
        return parse_time(self.value.created_at if isinstance(self.value, Record) else self.value.started_at)


def document_of(value: Record | Summary) -> Document:
    lists = "\n".join((*value.commands, *value.files, *value.tools))
    if isinstance(value, Record):
        extras = sum(map(bool, (value.commands, value.files, value.tools, value.source)))
        return Document(
            value=value,
            kind="record",
            id=value.id,
            title=value.summary,
            body=value.details,
            lists=lists,
            other=value.category,
            trust=value.trust,
            evidence=min(1.0, _TRUST.get(value.trust, 0.45) + 0.05 * extras),
            updated_at=value.validated_at or value.created_at,
        )
    extras = sum(map(bool, (value.decisions, value.blockers, value.commands)))
    return Document(
        value=value,
        kind="session",
        id=value.session_id,
        title=value.goal,
        body=f"{value.outcome}\n{value.summary_text}",
        lists=lists,
        other="\n".join((*value.decisions, *value.blockers)),
        trust="session_summary",
        evidence=min(1.0, 0.65 + 0.2 * value.confidence + 0.04 * extras + 0.03 * bool(value.source)),
        updated_at=value.ended_at or value.started_at,
    )
