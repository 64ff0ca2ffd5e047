"""What is wrong with something that is about to become memory."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from reclaw_tui.model.clock import now
from reclaw_tui.model.records import Draft, Record, Summary
from reclaw_tui.recall.relatives import Relatives
from reclaw_tui.signals.flags import FLAGS, GUARDED, Finding, inspect, inspect_draft
from reclaw_tui.signals.relation import Relation
from reclaw_tui.signals.rules import Rules
from reclaw_tui.stores.totalreclaw.tables import Records
from reclaw_tui.text.diff import Span
from reclaw_tui.text.phrases import relative

_CONTEXT = 60
# Only a procedure can be too thin to follow.
OTHER_FLAGS = ("thin",)
# What happened stays true; these describe how things are.
_PERISHABLE = ("environment_state", "decision", "procedure", "blocker", "failure_fix")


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
    return in_order({concern.flag for concern in concerns})


def in_order(flags: Collection[str]) -> tuple[str, ...]:
    """The gravest first."""
    return tuple(flag for flag in (*FLAGS, *OTHER_FLAGS) if flag in flags)


def guarded(concerns: Iterable[Concern]) -> dict[str, str]:
    """The flags that the operator must insist against, each with a reason."""
    return {concern.flag: concern.reason for concern in concerns if concern.flag in GUARDED}


class Flagger:
    def __init__(self, relatives: Relatives, records: Records, rules: Rules, stale_after: float) -> None:
        self._stale_after = stale_after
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

    def of_content(self, value: Record | Summary) -> list[Concern]:
        """What is wrong with an accepted record or summary in itself."""
        draft = Draft("", value)
        return self._concerns(draft.text, inspect_draft(draft, self.rules))

    def of_stored(self, value: Record | Summary, rivals: Iterable[Record]) -> list[Concern]:
        concerns = self.of_content(value)
        concerns += (
            Concern("conflict", "Contradicts another accepted record", record=rival) for rival in rivals
        )
        if isinstance(value, Record):
            if original := self._relatives.original_of(value.id):
                concerns.append(Concern("duplicate", "Repeats an earlier record", record=original))
            if self.is_stale(value.category, value.last_seen):
                concerns.append(Concern("stale", f"Last validated {relative(now() - value.last_seen)}"))
        return [concern for concern in concerns if concern.flag not in self.rules.off]

    def stale_before(self) -> float:
        return now() - self._stale_after

    def is_stale(self, category: str, validated: float) -> bool:
        return category in _PERISHABLE and 0 < validated < self.stale_before()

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
