"""What agents keep for one session. Nobody reviewed it, so no other session is ever given it.

What an agent or a model asks of the operator is here too.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from reclaw_tui.model.agents import ForgetRequest, SessionMemory
from reclaw_tui.model.clock import now, parse_time
from reclaw_tui.model.items import LONGEST_TITLE, MEMORY, Item, searchable
from reclaw_tui.review.abilities import Scrubbed
from reclaw_tui.review.finding.listing import Listed, Listing
from reclaw_tui.review.item_cache import Described
from reclaw_tui.review.judging.flagging import flags_of
from reclaw_tui.review.proposals.folder import KIND as CORRECTION
from reclaw_tui.review.proposals.folder import Proposal, Proposals
from reclaw_tui.review.source import Hit, Search
from reclaw_tui.sources.session.memories import PREFIX, SessionMemories
from reclaw_tui.sources.session.requests import ForgetRequests, sameness_of
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.safe import shorten


def session_item(memory: SessionMemory) -> Item:
    return Item(
        key=f"{SessionMemories.name}:{SessionMemories.path_of(memory.id)}",
        id=memory.id,
        kind="session-memory",
        pane=MEMORY,
        title=shorten(memory.text, LONGEST_TITLE),
        status="accepted",
        created=parse_time(memory.created_at) or 0.0,
        version=memory.id,
        category="session",
        source=f"session:{memory.session}",
        text=searchable(memory.id, memory.session, memory.text),
    )


def _request(key: str, request: ForgetRequest, version: str) -> Item:
    counts, action = request.status in ("pending", "rejected"), request.action or "forget"
    return Item(
        key=key,
        id=request.id,
        kind="proposal" if request.action else "forget-request",
        pane="drafts",
        title=shorten(f"{action.capitalize()}: {request.target_title}", LONGEST_TITLE),
        status=request.status,
        created=parse_time(request.created_at) or 0.0,
        version=version,
        category=action,
        source=request.actor,
        members=(request.target_id,),
        text=searchable(
            request.id, action, request.target_id, request.target_title, request.reason, request.text
        ),
        # So that asking again after a rejection is flagged.
        group_key=sameness_of(request) if counts else "",
    )


class SessionSource(Scrubbed):
    name = "session"
    kinds: ClassVar = {
        "session-memory": f"{__package__}.memory_kind:SessionMemoryKind",
        "forget-request": f"{__package__}.request_kind:ForgetRequestKind",
        "proposal": f"{__package__}.proposal_kind:ProposalKind",
        CORRECTION: "reclaw_tui.review.proposals.kind:CorrectionKind",
    }
    is_memory = False

    def __init__(self, stores: Stores, settings: Settings) -> None:
        super().__init__(stores, settings)
        self.memories, self.requests = SessionMemories(stores.places), ForgetRequests(stores.places)
        self.proposals = Proposals(stores.places)
        self.folders = self.requests, self.memories, self.proposals

    def describe(self, key: str, path: str, value: ForgetRequest | Proposal, version: str) -> Described:
        if isinstance(value, Proposal):
            flags = flags_of(self.queues.flagger.dangers(value.new))
            # By the key of its store, a run that does not have that open knows to leave it out.
            return Described(value.item(key, version, flags)._replace(heading=value.folder))
        flags = flags_of(self.queues.flagger.of_text(value.text)) if value.text else ()
        return Described(_request(key, value, version)._replace(flags=flags))

    def place(self, key: str, item: Item | None) -> bool:
        return bool(item and item.kind == CORRECTION and item.heading not in self.stores.writers)

    def scrubbed_folders(self) -> Sequence[tuple[str, Path]]:
        return [("proposal", self.proposals.root)]

    def expiry(self, memory: SessionMemory) -> float:
        return (parse_time(memory.created_at) or 0.0) + self.settings.span("agent.session_memory_lasts")

    def live(self, session: str = "") -> list[SessionMemory]:
        """The newest first; of every session, if none is named."""
        kept = self.memories.all()
        return [memory for memory in kept if session in ("", memory.session) and self.expiry(memory) > now()]

    def listing(self, session: str = "") -> Listing:
        return Listing(
            Listed.of(session_item(memory), memory.text) for memory in reversed(self.live(session))
        )

    def hit(self, row: Listed, score: float = 0.0) -> Hit:
        return Hit(row.item, score, shorten(row.text, 300))

    def search(self, search: Search) -> list[Hit]:
        return [self.hit(*found) for found in self.listing(search.session).search(search.text, search.limit)]

    def get(self, key: str) -> Item | None:
        name, _, path = key.partition(":")
        found = self.starting_with(path.removesuffix(".json")) if name == SessionMemories.name else []
        return next((item for item in found if item.key == key), None)

    def starting_with(self, prefix: str) -> list[Item]:
        return super().starting_with(prefix) if prefix.startswith(PREFIX) else []
