"""What is said about a Remnic memory, and about what Remnic would do to it unasked."""

from collections.abc import Iterator, Sequence

from reclaw_tui.model.detail import Alert, Block, Heading, section
from reclaw_tui.model.items import Item
from reclaw_tui.model.memories import Memory
from reclaw_tui.review.judging.flagging import Concern
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import is_undecided
from reclaw_tui.sources.remnic.files.memories import APPROVED, DOUBTED
from reclaw_tui.text.phrases import listed
from reclaw_tui.text.safe import collapse, shorten

_LONGEST_HEADING = 100


def memory_detail(item: Item, memory: Memory, concerns: Sequence[Concern]) -> list[Block]:
    title = shorten(memory.body, _LONGEST_HEADING) or item.title
    shown: list[Block] = [
        Heading(title, (memory.category, *facts_of(memory))),
        *section("", "" if title == collapse(memory.body) else memory.body, memory.trailer),
        *blocks.alerts(concerns),
        *warnings(item, memory, "accepted"),
        *section("Drawn from", *blocks.bullets(memory.quotes)),
    ]
    if memory.reinforcement_count:
        count, when = memory.reinforcement_count, blocks.ago(memory.reinforced_at)
        copies = (blocks.muted(name) for name in memory.derived_from[-10:] if name != memory.id)
        shown += section("Pattern", f"It was stored {count} times, and last reinforced {when}.", *copies)
    if is_undecided(item):
        shown += section("If accepted", " ".join(("Remnic recalls it as memory.", *effects(memory))))
    return shown + origin(item, memory)


def facts_of(memory: Memory) -> tuple[str, ...]:
    return (
        f"from {memory.source} {blocks.ago(memory.created_at)}",
        f"confidence {memory.confidence:.2g}",
        memory.namespace and f"namespace {memory.namespace}",
    )


def warnings(item: Item, memory: Memory, activated: str) -> Iterator[Alert]:
    yield from map(Alert, memory.caveats)
    waiting = is_undecided(item)
    if memory.expires_at:
        unless = f", unless it is {activated}" if waiting else ""
        yield Alert(f"Due for deletion by Remnic {blocks.ago(memory.expires_at)}{unless}.")
    if waiting and memory.held_because:
        yield Alert(f"Remnic held this capture back: {memory.held_because}.")
    if waiting and memory.blocked_by:
        yield Alert(f"The same was retracted before, so tombstone {memory.blocked_by} blocks it.")
    if memory.disputed:
        yield Alert("It is marked as disputed.")


def effects(memory: Memory) -> Iterator[str]:
    """What else making it active changes."""
    if memory.merged_from:
        yield "Its sources are superseded."
    if memory.held_because:
        yield "Remnic's notice around the text is removed."
    if memory.confidence <= DOUBTED:
        yield f"Its confidence becomes {APPROVED:g}, or Remnic would send it back to review."
    if memory.blocked_by:
        yield "The tombstone is revoked."


def origin(item: Item, memory: Memory) -> list[Block]:
    lines = (
        memory.entity and f"about {memory.entity}",
        f"tags: {', '.join(memory.tags)}" if memory.tags else "",
        f"merged from {listed(memory.merged_from)}" if memory.merged_from else "",
        memory.superseded_by and f"superseded by {memory.superseded_by}",
        memory.validated_at and f"confirmed {blocks.ago(memory.validated_at)}",
        memory.forgotten_reason and f"{memory.status}: {memory.forgotten_reason}",
        item.path,
    )
    return section("", *(blocks.muted(line) for line in lines if line))
