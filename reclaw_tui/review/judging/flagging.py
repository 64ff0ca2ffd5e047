"""What is wrong with something that is about to become memory.

The rules are imported where they are used, since a start on a judged store needs none.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from reclaw_tui.model.clock import now
from reclaw_tui.model.flags import FLAGS, GUARDED, UNCHECKED
from reclaw_tui.model.guard import Guard
from reclaw_tui.model.items import Item
from reclaw_tui.model.records import Draft, Record, Summary
from reclaw_tui.model.statements import CONFLICT, COVERED, DUPLICATE
from reclaw_tui.recall.index.record_index import RecordIndex
from reclaw_tui.review.judging.subjects import Relative, Subjects
from reclaw_tui.signals.rules import Rules
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.diff import Span
from reclaw_tui.text.phrases import relative

if TYPE_CHECKING:
    from reclaw_tui.signals.dangers import Finding

STILL_ON_DISK = "The secret is still on disk, until it is scrubbed."
_CONTEXT = 60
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

    @property
    def marked(self) -> str:
        return self.quote[slice(*self.marks[0])] if self.marks else ""


def flags_of(concerns: Iterable[Concern]) -> tuple[str, ...]:
    return in_order({concern.flag for concern in concerns})


def in_order(flags: Collection[str]) -> tuple[str, ...]:
    """The gravest first."""
    return tuple(flag for flag in FLAGS if flag in flags)


def guarded(concerns: Iterable[Concern]) -> dict[str, str]:
    """The flags that the operator must insist against, each with a reason."""
    return {concern.flag: concern.reason for concern in concerns if concern.flag in GUARDED}


class Flagger:
    def __init__(self, index: RecordIndex, stores: Stores, rules: Rules, stale_after: float) -> None:
        self.rules, self._stale_after = rules, stale_after
        self._index, self._records, self._drafts = index, stores.records, stores.drafts
        self.subjects = Subjects(index, stores)

    def of_text(self, text: str, is_filed: bool = False) -> list[Concern]:
        from reclaw_tui.signals.flags import inspect

        return self._concerns(text, inspect(text, self.rules, is_filed))

    def dangers(self, text: str) -> list[Concern]:
        from reclaw_tui.signals.dangers import dangers_in

        return self._concerns(text, dangers_in(text, self.rules))

    def secrets_under(self, label: str, text: str) -> list[Concern]:
        """Those of the text, read below the lines that say what it is."""
        from reclaw_tui.signals.dangers import dangers_in

        only_secrets = replace(self.rules, off=self.rules.off | {"injection", "risky"})
        found = dangers_in(whole := label + text, only_secrets)
        return self._concerns(
            whole, (one for one in found if one.flag == "secret" and one.span[0] >= len(label))
        )

    @staticmethod
    def _concerns(text: str, findings: Iterable["Finding"]) -> list[Concern]:
        concerns = []
        for finding in findings:
            start, end = finding.span
            first = max(text.rfind("\n", 0, start) + 1, start - _CONTEXT)
            quote = text[first:end] + text[end : end + _CONTEXT].partition("\n")[0]
            concerns.append(Concern(finding.flag, finding.reason, quote, ((start - first, end - first),)))
        return concerns

    def of_draft(self, draft: Draft) -> list[Concern]:
        """As memory is now. A row has only what comparing had found when it was last shown."""
        key, statements = self._drafts.key(self._drafts.path_of(draft.id)), self._index.statements
        relatives: list[Relative] = []
        with Guard() as guard:
            relatives = self.subjects.of_draft(draft)
        known = {one.record.id for one in relatives}
        for link in statements.links_of(key, by_title=False):
            record = self._records.get(link.key.removeprefix("record:")) if link.kind == CONFLICT else None
            relatives += (
                [Relative(record, CONFLICT, link.reason)] if record and record.id not in known else []
            )
        found = [
            Concern(CONFLICT, f"Contradicts an accepted record; {reason}", record=record)
            if kind == CONFLICT
            else Concern(DUPLICATE, "Repeats an accepted record", record=record)
            for record, kind, reason in relatives
        ]
        failures = [Concern(UNCHECKED, why)] if (why := guard.failure or statements.failure_of(key)) else []
        return [*self.of_itself(draft), *failures, *(one for one in found if one.flag not in self.rules.off)]

    def of_itself(self, draft: Draft) -> list[Concern]:
        from reclaw_tui.signals.flags import inspect_draft

        return self._concerns(draft.text, inspect_draft(draft, self.rules))

    def of_stored(self, value: Record | Summary, rivals: Iterable[Record]) -> list[Concern]:
        concerns = self.of_itself(Draft("", value))
        concerns += (
            Concern("conflict", "Contradicts another accepted record", record=rival) for rival in rivals
        )
        if isinstance(value, Record):
            if original := self._index.links.original_of(value.id):
                concerns.append(Concern("duplicate", "Repeats an earlier record", record=original))
            if self.is_stale(value.category, value.last_seen):
                concerns.append(Concern("stale", f"Last validated {relative(now() - value.last_seen)}"))
        return [concern for concern in concerns if concern.flag not in self.rules.off]

    def stale_before(self) -> float:
        return now() - self._stale_after

    def is_stale(self, category: str, validated: float) -> bool:
        return category in _PERISHABLE and 0 < validated < self.stale_before()

    def _only_quotes_memory(self, draft: Draft) -> bool:
        """Only the record itself can tell the rest of a recalled item from new words on the same line."""
        from reclaw_tui.signals.noise.substance import kind_of_noise, texts_of
        from reclaw_tui.text.chat.recalled import recalled_ids, without_quoted

        quoted = [record.details for name in recalled_ids(draft.text) if (record := self._records.get(name))]
        texts = (without_quoted(text, quoted) for text in texts_of(draft))
        return bool(quoted) and kind_of_noise(texts, self.rules) is not None

    def grounds(self, draft: Draft, concerns: Sequence[Concern]) -> str:
        """Why a draft needs no person, if it does not. One with anything new of its own always does."""
        from reclaw_tui.signals.noise.substance import has_own_content
        from reclaw_tui.signals.tidy import tidy_draft

        flags = flags_of(concerns)
        if UNCHECKED in flags:
            return ""
        junk = [flag for flag in ("echo", "noise", "wrapper") if flag in flags]
        if junk and not has_own_content(draft, self.rules):
            return "echo" if "echo" in junk else "noise"
        if "echo" in junk and self._only_quotes_memory(draft):
            return "echo"
        # Tidying also redacts, and a secret should not pass unseen.
        return "wrapper" if junk and "secret" not in flags and tidy_draft(draft, self.rules) != draft else ""


def without_weaker(flags: set[str]) -> set[str]:
    """What is a duplicate or a conflict is of course similar too."""
    return flags if flags.isdisjoint(("duplicate", "conflict")) else flags - {"similar"}


def with_links(item: Item, linked: Collection[str], off: frozenset[str]) -> Item:
    """With the flags that comparing has found. A draft that a record covers needs no person."""
    if not linked:
        return item
    flags = in_order(without_weaker({*item.flags, *linked} - off))
    is_covered = COVERED in linked and DUPLICATE in flags and item.grounds in ("", "wrapper")
    grounds = "" if UNCHECKED in flags else DUPLICATE if is_covered else item.grounds
    return item._replace(flags=flags, grounds=grounds)
