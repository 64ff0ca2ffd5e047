"""What a merge starts from. In each, the first source is the one that leads."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.records import Record, Summary
from reclaw_tui.review.kinds.blocks import readable
from reclaw_tui.text.union import distinct, union_of_texts


def _all(sources: Sequence[object], name: str) -> tuple[str, ...]:
    return distinct(value for source in sources for value in getattr(source, name))


def union_of_records(records: Sequence[Record]) -> Record:
    first = records[0]
    return Record(
        category=first.category,
        summary=first.summary,
        details=union_of_texts([readable(record) or record.summary for record in records]),
        commands=_all(records, "commands"),
        files=_all(records, "files"),
        tools=_all(records, "tools"),
        source="; ".join(distinct(record.source for record in records)),
        session_id=first.session_id,
        channel_id=first.channel_id,
        confidence=round(fmean(record.confidence for record in records), 3),
    )


def union_of_summaries(summaries: Sequence[Summary]) -> Summary:
    merged = replace(
        summaries[0],
        goal=" ".join(distinct(summary.goal for summary in reversed(summaries))),
        outcome=union_of_texts([summary.outcome for summary in summaries]),
        decisions=_all(summaries, "decisions"),
        blockers=_all(summaries, "blockers"),
        commands=_all(summaries, "commands"),
        files=_all(summaries, "files"),
        tools=_all(summaries, "tools"),
        linked_ids=_all(summaries, "linked_ids"),
        source="; ".join(distinct(summary.source for summary in summaries)),
        started_at=min((summary.started_at for summary in summaries), key=lambda at: parse_time(at) or 0),
        ended_at=max((summary.ended_at for summary in summaries), key=lambda at: parse_time(at) or 0),
    )
    return replace(merged, summary_text=merged.composed_text())
