"""What is wrong with something that is about to become memory."""

from collections.abc import Iterable
from dataclasses import dataclass

from reclaw_tui.model.records import Draft, Record
from reclaw_tui.recall.relatives import Relatives
from reclaw_tui.signals.flags import FLAGS, GUARDED, Finding, inspect, inspect_draft
from reclaw_tui.signals.relation import Relation
from reclaw_tui.signals.rules import Rules
from reclaw_tui.stores.totalreclaw.tables import Records
from reclaw_tui.text.diff import Span

_CONTEXT = 60


@dataclass(frozen=True, slots=True)
class Concern:
    flag: str
    reason: str
    # The text that shows it, and the offending part of that.
    quote: str = ""
    marks: tuple[Span, ...] = ()
    # The accepted record that it repeats or contradicts.
    record: Record | None = None


def flags_of(concerns: Iterable[Concern]) -> tuple[str, ...]:
    found = {concern.flag for concern in concerns}
    return tuple(flag for flag in FLAGS if flag in found)


def guarded(concerns: Iterable[Concern]) -> dict[str, str]:
    """The flags that the operator must insist against, each with a reason."""
    return {concern.flag: concern.reason for concern in concerns if concern.flag in GUARDED}


class Flagger:
    def __init__(self, relatives: Relatives, records: Records, rules: Rules) -> None:
        self.rules = rules
        self._relatives = relatives
        self._records = records

    def of_text(self, text: str) -> list[Concern]:
        return self._concerns(text, inspect(text, self.rules))

    @staticmethod
    def _concerns(text: str, findings: Iterable[Finding]) -> list[Concern]:
        concerns = []
        for finding in findings:
            start, end = finding.span
            first = max(text.rfind("\n", 0, start) + 1, start - _CONTEXT)
            quote = text[first:end] + text[end : end + _CONTEXT].partition("\n")[0]
            concerns.append(Concern(finding.flag, finding.reason, quote, ((start - first, end - first),)))
        return concerns

    def of_draft(self, draft: Draft) -> list[Concern]:
        concerns = self._concerns(draft.text, inspect_draft(draft, self.rules))
        if isinstance(draft.content, Record):
            concerns += self._against_memory(draft.content, draft.merged_from)
        return concerns

    def subjects(self, draft: Draft) -> list[int]:
        return self._relatives.sought_keys(draft.content) if isinstance(draft.content, Record) else []

    def _against_memory(self, record: Record, retiring: tuple[str, ...]) -> list[Concern]:
        related = [
            (other, verdict) for other, verdict in self._relatives.of(record) if other.id not in retiring
        ]
        concerns = [
            Concern("conflict", f"Contradicts an accepted record; {verdict.reason}", record=other)
            for other, verdict in related
            if verdict.relation is Relation.CONFLICT
        ]
        repeats = (other for other, verdict in related if verdict.relation is Relation.DUPLICATE)
        repeated = self._records.identical_to(record) or next(repeats, None)
        if repeated and repeated.id not in retiring:
            concerns.append(Concern("duplicate", "Repeats an accepted record", record=repeated))
        return concerns
