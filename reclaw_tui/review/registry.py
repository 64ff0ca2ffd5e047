"""Every kind of item and every source of memory. Each is imported only when it is first needed."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from reclaw_tui.journal.history import History
from reclaw_tui.review import source
from reclaw_tui.review.kinds.base import Kind
from reclaw_tui.review.queues import Queues
from reclaw_tui.review.sources.base import Source
from reclaw_tui.stores.bundle import Stores
from reclaw_tui.stores.discovery.places import Places
from reclaw_tui.stores.settings import Settings

# By `Item.kind`: a module of `review.kinds`, and its class.
KINDS = {
    "draft": "drafts:DraftKind",
    "session": "sessions:SessionKind",
    "buffer": "buffers:BufferKind",
    "pair": "conflicts:PairKind",
    "record": "records:RecordKind",
    "summary": "records:SummaryKind",
    "unreadable": "unreadable:UnreadableKind",
    "step": "log:StepKind",
    "memory": "memories:MemoryKind",
    "procedure": "procedures:ProcedureKind",
    "contradiction": "contradictions:ContradictionKind",
    "message": "messages:MessageKind",
    "note": "entries:EntryKind",
    "note-pair": "entry_pairs:EntryPairKind",
    "omegaclaw-memory": "omegaclaw:OmegaClawMemoryKind",
    "omegaclaw-turn": "omegaclaw:OmegaClawTurnKind",
    "backboard": "backboard:BackboardKind",
    "forget-request": "forget_requests:ForgetRequestKind",
    "session-memory": "session_memories:SessionMemoryKind",
}
# A module of `review.sources`, and its class.
SOURCES = (
    "totalreclaw:Accepted",
    "remnic:RemnicSource",
    "channels:Channels",
    "omegaclaw:OmegaClawMemories",
    "omegaclaw:OmegaClawHistory",
    "backboard:Backboard",
    "session:SessionSource",
)


# By the name of the source: a module of `sources`, and its class.
DOCUMENT_SOURCES = {"notes": "openclaw.notes:Notes"}


def _load(package: str, name: str) -> Any:
    module, _, attribute = name.partition(":")
    return getattr(import_module(f"reclaw_tui.{package}.{module}"), attribute)


def discover_sources(places: Places, settings: Settings) -> list[source.Source]:
    return [
        one for name in DOCUMENT_SOURCES.values() for one in _load("sources", name).discover(places, settings)
    ]


def memory_sources(stores: Stores, queues: Queues, settings: Settings) -> Iterator[Source]:
    from reclaw_tui.review.sources.entries import Entries

    made = [_load("review.sources", name)(stores, queues, settings) for name in SOURCES]
    yield from made[:2]
    yield from (Entries(stores, queues, settings, name) for name in DOCUMENT_SOURCES)
    yield from made[2:]


class Kinds(dict[str, Kind]):
    def __init__(self, stores: Stores, queues: Queues, history: History) -> None:
        self._arguments = (stores, queues, history)

    def __missing__(self, name: str) -> Kind:
        self[name] = _load("review.kinds", KINDS[name])(*self._arguments)
        return self[name]
