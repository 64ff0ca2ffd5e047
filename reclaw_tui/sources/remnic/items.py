"""The rows that Remnic's files give."""

from collections.abc import Sequence
from dataclasses import dataclass

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.items import LONGEST_TITLE, MEMORY, Item, searchable
from reclaw_tui.model.memories import Contradiction, Memory
from reclaw_tui.model.statements import Origin, Statement
from reclaw_tui.review.item_cache import Described
from reclaw_tui.review.judging.flagging import Concern, Flagger, flags_of
from reclaw_tui.sources.remnic.files.contradictions import BOTH_VALID, Contradictions
from reclaw_tui.sources.remnic.files.layout import tier_of
from reclaw_tui.sources.remnic.files.memories import PENDING, unknown_status
from reclaw_tui.sources.remnic.files.memory_file import TURNED_DOWN
from reclaw_tui.sources.remnic.procedures.concerns import procedure_concerns
from reclaw_tui.storage.disk.folder import Stored, version_of
from reclaw_tui.text.safe import shorten, well_formed
from reclaw_tui.text.shapes import shape_of
from reclaw_tui.text.statements import digests_of


def title_of(memory: Memory) -> str:
    from reclaw_tui.capture.procedures.body import parse_procedure
    from reclaw_tui.capture.procedures.clusters import MINED_TITLE

    text = memory.body
    if memory.category == "procedure":
        text = parse_procedure(text).title.removeprefix(MINED_TITLE)
    return shorten(text, LONGEST_TITLE) or "(untitled)"


def concerns_of(flagger: Flagger, memory: Memory) -> list[Concern]:
    if memory.category == "procedure":
        return procedure_concerns(flagger, memory.body)
    return flagger.of_text(memory.stored_text)


def was_turned_down(memory: Memory) -> bool:
    forgotten = memory.status == "forgotten" and memory.forgotten_reason.startswith(TURNED_DOWN["rejected"])
    return forgotten or memory.status == "rejected"


@dataclass(frozen=True)
class Dispute:
    """A pair's file, with its two memories as they are now. One that is gone is None."""

    pair: Contradiction
    sides: Sequence[Stored[Memory] | None]

    @property
    def present(self) -> list[Stored[Memory]]:
        """The older first."""
        return sorted(filter(None, self.sides), key=lambda side: side.value.said)

    @property
    def contents(self) -> str:
        """What the two say. It is stored, so it must not change."""
        return version_of("\0".join(side.value.body if side else "" for side in self.sides).encode())

    @property
    def status(self) -> str:
        resolution = self.pair.resolution
        if resolution == BOTH_VALID and self.pair.contents in ("", self.contents):
            return BOTH_VALID
        if resolution not in ("", BOTH_VALID):
            return "merged" if resolution == "merge" else "resolved"
        live = [side.value.status for side in self.present] == ["active", "active"]
        return "pending" if live and self.pair.verdict != "independent" else "resolved"

    def version(self, of_file: str) -> str:
        # Not the memories' bytes: Remnic rewrites a memory whenever it recalls it.
        return f"{of_file} {self.contents} {self.status}"


class RemnicRows:
    def __init__(self, flagger: Flagger, contradictions: Contradictions) -> None:
        self._flagger = flagger
        self._contradictions = contradictions

    def describe(self, key: str, path: str, value: object, version: str) -> Described | None:
        if isinstance(value, Contradiction):
            return Described(self._pair(key, value, version))
        if not isinstance(value, Memory):
            return None
        item = self._memory(key, path, value, version)
        if item.kind != "memory" or item.members or item.status not in ("pending", "active"):
            return Described(item)
        origin = Origin.DRAFT if item.status == "pending" else Origin.RECORD
        # Remnic finds the contradictions among its own memories, and keeps them apart by namespace.
        said = Statement(key, value.body.strip(), origin, item.created, standing=item.status == "pending")
        return Described(item, [said] * (value.namespace in ("", "default")))

    def _memory(self, key: str, path: str, memory: Memory, version: str) -> Item:
        status = "archived" if tier_of(path) == "archive" else memory.status
        if status != "archived" and (cause := unknown_status(memory)):
            raise Unreadable(cause)
        pending, is_procedure = status == PENDING, memory.category == "procedure"
        reviewed = pending or status == "quarantined" or was_turned_down(memory)
        pattern = f"pattern x{memory.reinforcement_count}: " if memory.reinforcement_count else ""
        return Item(
            key=key,
            id=memory.id or well_formed(path),
            kind="procedure" if is_procedure else "memory",
            pane="procedures" if is_procedure else "drafts" if reviewed else MEMORY,
            title=shorten(pattern + title_of(memory), LONGEST_TITLE),
            status="pending" if pending else status,
            created=parse_time(memory.created_at) or 0.0,
            version=version,
            category=memory.category,
            source=memory.source,
            flags=flags_of(concerns_of(self._flagger, memory)) if pending else (),
            members=memory.merged_from,
            text=searchable(memory.id, memory.namespace, pattern, memory.entity, *memory.tags, memory.body),
            statements=digests_of([memory.body]) if pending or status == "active" else "",
            shape="" if is_procedure else shape_of(memory.body),
        )

    def _pair(self, key: str, pair: Contradiction, version: str) -> Item:
        dispute = Dispute(pair, self._contradictions.sides(pair))
        memories = [side.value for side in dispute.present]
        older_first = tuple(memory.id for memory in memories)
        return Item(
            key=key,
            id=pair.id,
            kind="contradiction",
            pane="conflicts",
            title=title_of(memories[-1]) if memories else shorten(pair.rationale or pair.id, LONGEST_TITLE),
            status=dispute.status,
            created=parse_time(pair.detected_at) or 0.0,
            version=dispute.version(version),
            category=memories[-1].category if memories else "",
            source="remnic",
            members=older_first if len(memories) == 2 else pair.memory_ids,
            text=searchable(
                pair.id, *pair.memory_ids, pair.namespace, pair.rationale, *(m.body for m in memories)
            ),
        )
