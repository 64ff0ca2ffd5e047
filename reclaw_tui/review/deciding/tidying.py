"""What tidying changes, as a diff."""

from collections.abc import Iterator

from reclaw_tui.model.detail import Block, Line, section
from reclaw_tui.model.records import Draft, Record
from reclaw_tui.review.records import record_fields, summary_fields
from reclaw_tui.text.diff import differing_spans


def _texts(draft: Draft) -> Iterator[tuple[str, str]]:
    content = draft.content
    fields = record_fields(content) if isinstance(content, Record) else summary_fields(content)
    yield from ((field.label, field.value) for field in fields)
    for record in draft.linked:
        yield f"Linked {record.category}", f"{record.summary}\n{record.details}"
    yield "Raw excerpt", draft.excerpt


def diff_blocks(before: Draft, after: Draft) -> list[Block]:
    shown: list[Block] = []
    for (label, old), (_, new) in zip(_texts(before), _texts(after), strict=True):
        if old != new:
            removed, added = differing_spans(old, new)
            shown += section(
                label, Line(old, "-", "muted", tuple(removed)), Line(new, "+", "good", tuple(added))
            )
    return shown
