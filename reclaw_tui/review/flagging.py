"""What is wrong with something that is about to become memory."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from reclaw_tui.model.clock import now
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.flags import FLAGS, GUARDED, UNCHECKED
from reclaw_tui.model.guard import Guard
from reclaw_tui.model.items import Item
from reclaw_tui.model.records import Draft, Record, Summary
from reclaw_tui.model.statements import CONFLICT
from reclaw_tui.recall.record_index import RecordIndex
from reclaw_tui.signals.claims import claim_of
from reclaw_tui.signals.flags import Finding, inspect, inspect_draft
from reclaw_tui.signals.relation import Relation
from reclaw_tui.signals.rules import Rules
from reclaw_tui.signals.substance import has_own_content, kind_of_noise, texts_of
from reclaw_tui.signals.tidy import tidy_draft
from reclaw_tui.storage.totalreclaw.drafts import Drafts
from reclaw_tui.storage.totalreclaw.tables import Records
from reclaw_tui.text.diff import Span
from reclaw_tui.text.phrases import relative
from reclaw_tui.text.recalled import recalled_ids, without_quoted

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
    # That record says everything that this one does.
    covered: bool = False


def flags_of(concerns: Iterable[Concern]) -> tuple[str, ...]:
    return in_order({concern.flag for concern in concerns})


def in_order(flags: Collection[str]) -> tuple[str, ...]:
    """The gravest first."""
    return tuple(flag for flag in FLAGS if flag in flags)


def guarded(concerns: Iterable[Concern]) -> dict[str, str]:
    """The flags that the operator must insist against, each with a reason."""
    return {concern.flag: concern.reason for concern in concerns if concern.flag in GUARDED}


def _lines(text: str) -> set[str]:
    return {line.strip().casefold().rstrip(".!") for line in text.splitlines()} - {""}


def _topics(text: str) -> set[str]:
    return claim_of(Record("decision", text, text)).body.frame


class Flagger:
    def __init__(
        self,
        index: RecordIndex,
        records: Records,
        rules: Rules,
        stale_after: float,
        drafts: Drafts,
    ) -> None:
        self._drafts = drafts
        self._stale_after = stale_after
        self.rules = rules
        self._index = index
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

    def of_draft(self, draft: Draft, linked: bool = True) -> list[Concern]:
        """Without `linked`, only what can be cached with the draft."""
        concerns = self._concerns(draft.text, inspect_draft(draft, self.rules))
        if isinstance(draft.content, Record):
            with Guard() as guard:
                concerns += self._against_memory(draft.content, draft.merged_from, self._parts(draft))
            concerns += [Concern(UNCHECKED, guard.failure)] if guard.failure else []
            known = {concern.record.id for concern in concerns if concern.record}
            aligned = self._compared(draft) if linked else ()
            concerns += (one for one in aligned if not (one.record and one.record.id in known))
        return concerns

    def _compared(self, draft: Draft) -> Iterator[Concern]:
        key = self._drafts.key(self._drafts.path_of(draft.id))
        if failure := self._index.statements.failure_of(key):
            yield Concern(UNCHECKED, failure)
        for link in self._index.statements.links_of(key) if "conflict" not in self.rules.off else ():
            if link.kind == CONFLICT and (record := self._records.get(link.key.removeprefix("record:"))):
                yield Concern("conflict", f"Contradicts an accepted record; {link.reason}", record=record)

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
            if original := self._index.links.original_of(value.id):
                concerns.append(Concern("duplicate", "Repeats an earlier record", record=original))
            if self.is_stale(value.category, value.last_seen):
                concerns.append(Concern("stale", f"Last validated {relative(now() - value.last_seen)}"))
        return [concern for concern in concerns if concern.flag not in self.rules.off]

    def stale_before(self) -> float:
        return now() - self._stale_after

    def is_stale(self, category: str, validated: float) -> bool:
        return category in _PERISHABLE and 0 < validated < self.stale_before()

    def subjects(self, draft: Draft) -> list[int]:
        if not isinstance(draft.content, Record):
            return []
        records = (draft.content, *self._parts(draft))
        return list(dict.fromkeys(key for one in records for key in self._index.relatives.sought_keys(one)))

    def _parts(self, draft: Draft) -> list[Record]:
        """The statements that a merge joins: its paragraphs, and the sources that it still quotes."""
        merged = draft.content
        if not (draft.merged_from and isinstance(merged, Record)):
            return []
        lines = _lines(merged.details)
        parts = [source for source in self._sources(draft) if lines & _lines(source.details)]
        quoted = {line for source in parts for line in _lines(source.details)}
        bare = replace(merged, commands=(), files=(), tools=())
        for index, text in enumerate(filter(str.strip, merged.details.split("\n\n"))):
            parts.append(replace(bare, summary=text, details=text))
            # A later paragraph may have come from under another title.
            on_topic = _topics(text) & _topics(merged.summary) and not _lines(text) <= quoted
            if index == 0 or on_topic:
                parts.append(replace(bare, details=text))
        return parts

    def _sources(self, draft: Draft) -> Iterator[Record]:
        for name in draft.merged_from:
            if record := self._records.get(name):
                yield record
            elif name.isidentifier():
                with suppress(Unreadable):
                    stored = self._drafts.load(self._drafts.path_of(name))
                    if stored and isinstance(stored.value.content, Record):
                        yield stored.value.content

    def _against_memory(
        self, record: Record, retiring: tuple[str, ...], parts: list[Record]
    ) -> list[Concern]:
        related = [
            (other, verdict)
            for other, verdict in self._index.relatives.of(record)
            if other.id not in retiring
        ]
        of_parts = [found for part in parts for found in self._index.relatives.of(part)]
        rivals = {
            other.id: Concern("conflict", f"Contradicts an accepted record; {verdict.reason}", record=other)
            for other, verdict in (*related, *of_parts)
            if verdict.relation is Relation.CONFLICT and other.id not in retiring
        }
        concerns = list(rivals.values())
        repeats = [
            (other, verdict.covers) for other, verdict in related if verdict.relation is Relation.DUPLICATE
        ]
        if (twin := self._records.identical_to(record)) and twin.id not in retiring:
            repeats.append((twin, set(record.commands) <= set(twin.commands)))
        if repeats:
            other, covered = max(repeats, key=lambda repeat: repeat[1])
            concerns.append(Concern("duplicate", "Repeats an accepted record", record=other, covered=covered))
        return [concern for concern in concerns if concern.flag not in self.rules.off]

    def _only_quotes_memory(self, draft: Draft) -> bool:
        """Only the record itself can tell the rest of a recalled item from new words on the same line."""
        quoted = [record.details for name in recalled_ids(draft.text) if (record := self._records.get(name))]
        texts = (without_quoted(text, quoted) for text in texts_of(draft))
        return bool(quoted) and kind_of_noise(texts, self.rules) is not None

    def grounds(self, draft: Draft, concerns: Sequence[Concern]) -> str:
        """Why a draft needs no person, if it does not. One with anything new of its own always does."""
        flags = flags_of(concerns)
        if UNCHECKED in flags:
            return ""
        junk = [flag for flag in ("echo", "noise", "wrapper") if flag in flags]
        if junk and not has_own_content(draft, self.rules):
            return "echo" if "echo" in junk else "noise"
        if "echo" in junk and self._only_quotes_memory(draft):
            return "echo"
        if any(concern.covered for concern in concerns):
            return "duplicate"
        # Tidying also redacts, and a secret should not pass unseen.
        return "wrapper" if junk and "secret" not in flags and tidy_draft(draft, self.rules) != draft else ""


def without_weaker(flags: set[str]) -> set[str]:
    """What is a duplicate or a conflict is of course similar too."""
    return flags if flags.isdisjoint(("duplicate", "conflict")) else flags - {"similar"}


def with_links(item: Item, linked: Collection[str], off: frozenset[str]) -> Item:
    """With the flags that comparing has found."""
    flags = {*item.flags, *linked} - off
    return item._replace(flags=in_order(without_weaker(flags))) if linked else item
