"""Every kind of item and every source of memory. Each is imported only when it is first needed."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from reclaw_tui.journal.history import History
from reclaw_tui.review import source
from reclaw_tui.review.entries.old_source import Source
from reclaw_tui.review.kinds.base import Kind
from reclaw_tui.review.queues import Queues
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores

# By `Item.kind`: a module of `review.kinds`, and its class.
KINDS = {
    "draft": "sources.totalreclaw.kinds.drafts:DraftKind",
    "session": "sources.totalreclaw.kinds.sessions:SessionKind",
    "buffer": "sources.totalreclaw.kinds.buffers:BufferKind",
    "pair": "sources.totalreclaw.kinds.conflicts:PairKind",
    "record": "sources.totalreclaw.kinds.records:RecordKind",
    "summary": "sources.totalreclaw.kinds.records:SummaryKind",
    "unreadable": "review.kinds.unreadable:UnreadableKind",
    "step": "review.kinds.log:StepKind",
    "memory": "sources.remnic.kinds.memories:MemoryKind",
    "procedure": "sources.remnic.kinds.procedures:ProcedureKind",
    "contradiction": "sources.remnic.kinds.contradictions:ContradictionKind",
    "message": "sources.openclaw.channels.kind:MessageKind",
    "note": "review.entries.kind:EntryKind",
    "note-pair": "review.entries.pair_kind:EntryPairKind",
    "omegaclaw-memory": "sources.omegaclaw.kinds:OmegaClawMemoryKind",
    "omegaclaw-turn": "sources.omegaclaw.kinds:OmegaClawTurnKind",
    "backboard": "sources.backboard.kind:BackboardKind",
    "forget-request": "sources.session.request_kind:ForgetRequestKind",
    "session-memory": "sources.session.memory_kind:SessionMemoryKind",
}
# A module of `review.sources`, and its class.
SOURCES = (
    "sources.totalreclaw.source:TotalReClawSource",
    "sources.remnic.source:RemnicSource",
    "sources.openclaw.channels.source:Channels",
    "sources.omegaclaw.source:OmegaClawMemories",
    "sources.omegaclaw.source:OmegaClawHistory",
    "sources.backboard.source:Backboard",
    "sources.session.source:SessionSource",
)


# By the name of the source: a module of `sources`, and its class.
DOCUMENT_SOURCES = {"notes": "sources.openclaw.notes.source:Notes"}


def _load(name: str) -> Any:
    module, _, attribute = name.partition(":")
    return getattr(import_module(f"reclaw_tui.{module}"), attribute)


def discover_sources(places: Places, settings: Settings) -> list[source.Source]:
    return [one for name in DOCUMENT_SOURCES.values() for one in _load(name).discover(places, settings)]


def memory_sources(stores: Stores, queues: Queues, settings: Settings) -> Iterator[Source]:
    from reclaw_tui.review.entries.listing import Entries

    made = [_load(name)(stores, queues, settings) for name in SOURCES]
    yield from made[:2]
    yield from (Entries(stores, queues, settings, name) for name in DOCUMENT_SOURCES)
    yield from made[2:]


class Kinds(dict[str, Kind]):
    def __init__(self, stores: Stores, queues: Queues, history: History) -> None:
        self._arguments = (stores, queues, history)

    def __missing__(self, name: str) -> Kind:
        self[name] = _load(KINDS[name])(*self._arguments)
        return self[name]
