"""OmegaClaw's memories, and the turns of its history. Both are only read."""

from collections import deque
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, ClassVar

from reclaw_tui.model.clock import local
from reclaw_tui.model.detail import Block, Line, section
from reclaw_tui.model.items import Item, Progress
from reclaw_tui.model.logs.events import Event
from reclaw_tui.review.abilities import Spoken
from reclaw_tui.review.finding.listing import Listing
from reclaw_tui.review.source import Source
from reclaw_tui.sources.omegaclaw.layout import (
    MEMORIES,
    MEMORY_KIND,
    READ_ONLY,
    TURN_KIND,
    TURNS,
    omegaclaw_place,
)
from reclaw_tui.storage.discovery.places import Place

# Most hosts have no OmegaClaw, so its readers are imported when they are used.
if TYPE_CHECKING:
    from reclaw_tui.sources.omegaclaw.folder import OmegaClawFolder
    from reclaw_tui.sources.omegaclaw.history import HistoryFile, LatestPin

_LISTED_TURNS = 2000


class _OmegaClaw(Source):
    # What it was made from, and the listing.
    _listed: tuple[object, Listing] = (None, Listing())

    @property
    def folder(self) -> "OmegaClawFolder":
        return self.context.source(OmegaClawMemories).own_folder

    @cached_property
    def _place(self) -> Place | None:
        return omegaclaw_place(self.stores.places, self.settings)

    @property
    def problems(self) -> list[str]:
        """Which of its files could not be read, and why."""
        return list(dict.fromkeys(self.folder.problems.values()))

    @property
    def notice(self) -> str:
        return " ".join((READ_ONLY, *self.problems))

    def history(self) -> "HistoryFile":
        """As it is now."""
        deque(self.folder.read_history(), 0)
        return self.folder.history


class OmegaClawMemories(_OmegaClaw):
    name = MEMORIES
    kinds: ClassVar = {MEMORY_KIND: f"{__package__}.kinds:OmegaClawMemoryKind"}
    beyond_scrub = "OmegaClaw's memories and history"

    @cached_property
    def own_folder(self) -> "OmegaClawFolder":
        from reclaw_tui.sources.omegaclaw.folder import OmegaClawFolder

        assert self._place
        return OmegaClawFolder(self._place.path)

    def places(self) -> list[tuple[str, Place]]:
        return [("OmegaClaw", self._place)] if self._place else []

    def refresh(self) -> Iterator[Progress]:
        yield from self.folder.read_memories()
        yield from self.folder.read_history()

    def listing(self) -> Listing:
        from reclaw_tui.sources.omegaclaw.items import listed_memory

        deque(self.folder.read_memories(), 0)
        if (rows := self.folder.rows) is not self._listed[0]:
            self._listed = rows, Listing(map(listed_memory, rows))
        return self._listed[1]


class OmegaClawHistory(_OmegaClaw, Spoken):
    """What it gives is redacted, as the channels' messages are."""

    name = TURNS
    kinds: ClassVar = {TURN_KIND: f"{__package__}.kinds:OmegaClawTurnKind"}
    is_memory = False

    def refresh(self) -> Iterator[Progress]:
        return self.folder.read_history()

    def listing(self) -> Listing:
        from reclaw_tui.sources.omegaclaw.items import listed_turn

        if (entries := self.history().by_time) is not self._listed[0]:
            self._listed = (
                entries,
                Listing(listed_turn(one, self.queues.flagger.rules.secret) for one in entries),
            )
        return self._listed[1]

    def everything(self) -> Iterator[tuple[Item, str]]:
        """Only the latest, for a filter without words."""
        return islice(super().everything(), _LISTED_TURNS)

    def starting_with(self, prefix: str) -> list[Item]:
        from reclaw_tui.sources.omegaclaw.history import TURN_PREFIX

        return super().starting_with(prefix) if prefix.startswith(TURN_PREFIX) else []

    def events(self, moment: float, count: int) -> Iterator[Event]:
        from reclaw_tui.sources.omegaclaw.items import listed_turn

        for entry in self.history().around(moment, count):
            turn = listed_turn(entry, self.queues.flagger.rules.secret)
            yield Event(entry.time, "turn", TURNS, "", turn.text, entry.id, turn.item.key)

    def latest_pin(self) -> "LatestPin | None":
        from reclaw_tui.capture.sync.credentials import redact_chat

        pin = self.history().latest_pin()
        return pin._replace(text=redact_chat(pin.text, self.queues.flagger.rules.secret)) if pin else None

    def episode_blocks(self) -> list[Block]:
        if (pin := self.latest_pin()) is None:
            return []
        standing = "still" if pin.in_context else "no longer"
        said = f"Pinned on {local(pin.entry.time)}, and {standing} in the agent's context."
        return section("OmegaClaw's latest pin", pin.text, Line(said, tone="muted"))
