"""Closing a session's buffer into a summary draft."""

import re
from dataclasses import replace

from reclaw_tui.model.records import Buffer, Draft, Record, Summary
from reclaw_tui.stores.totalreclaw.drafts import new_draft_id
from reclaw_tui.stores.totalreclaw.tables import Records
from reclaw_tui.text.safe import shorten

_ROLE = re.compile(r"\A(user|assistant)\s+")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_DECISION = re.compile(r"\b(?:decided|we chose|chose to|opted to)\b", re.IGNORECASE)
_BLOCKER = re.compile(r"\b(?:blocked|waiting on|waiting for|cannot proceed|stuck)\b", re.IGNORECASE)
_OUTCOME = re.compile(r"\b(?:fixed|resolved|finished|completed|shipped|working|done)\b", re.IGNORECASE)


def summarise(buffer: Buffer) -> Draft:
    texts = [_ROLE.sub("", text) for text in buffer.texts or (buffer.goal,)]
    sentences = [
        shorten(sentence, 240) for text in texts for sentence in _SENTENCE_END.split(text) if sentence
    ]
    later = sentences[1:]
    summary = Summary(
        session_id=buffer.session_id,
        session_key=buffer.session_key,
        goal=shorten(texts[0], 180),
        outcome=next(filter(_OUTCOME.search, reversed(later)), ""),
        decisions=tuple(filter(_DECISION.search, sentences))[:3],
        blockers=tuple(filter(_BLOCKER.search, later))[:3],
        commands=buffer.commands,
        files=buffer.files,
        tools=buffer.tools,
        channel_id=buffer.channel_id,
        surface=buffer.surface,
        source=buffer.source,
        started_at=buffer.started_at,
        ended_at=buffer.updated_at,
        confidence=0.55,
    )
    found = (("decision", summary.decisions), ("blocker", summary.blockers), ("outcome", (summary.outcome,)))
    linked = tuple(_linked(summary, category, "\n".join(lines)) for category, lines in found if any(lines))
    summary = replace(summary, summary_text=summary.composed_text(), linked_ids=tuple(r.id for r in linked))
    return Draft(
        id=new_draft_id(),
        content=summary,
        linked=linked,
        created_at=buffer.updated_at,
        excerpt=shorten(" ".join(texts), 600),
        notes=("Session closed into a draft.",),
    )


def _linked(summary: Summary, category: str, details: str) -> Record:
    record = Record(
        category=category,
        summary=summary.goal,
        details=details,
        commands=summary.commands,
        files=summary.files,
        tools=summary.tools,
        source=summary.source,
        session_id=summary.session_id,
        channel_id=summary.channel_id,
        trust="session_draft",
        confidence=0.55,
        created_at=summary.ended_at,
        validated_at=summary.ended_at,
    )
    return replace(record, id=Records.new_id(record, summary.ended_at))
