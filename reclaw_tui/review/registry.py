"""Every kind of item and every source of memory. Each is imported only when it is first needed."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from reclaw_tui.journal.history import History
from reclaw_tui.review.kinds.base import Kind
from reclaw_tui.review.queues import Queues
from reclaw_tui.review.sources.base import Source
from reclaw_tui.stores.bundle import Stores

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
    "note": "notes:NoteKind",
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
    "notes:NoteSource",
    "channels:Channels",
    "omegaclaw:OmegaClawMemories",
    "omegaclaw:OmegaClawHistory",
    "backboard:Backboard",
    "session:SessionSource",
)


def _load(package: str, name: str) -> Any:
    module, _, attribute = name.partition(":")
    return getattr(import_module(f"reclaw_tui.review.{package}.{module}"), attribute)


def source_classes() -> Iterator[type[Source]]:
    return (_load("sources", name) for name in SOURCES)


class Kinds(dict[str, Kind]):
    def __init__(self, stores: Stores, queues: Queues, history: History) -> None:
        self._arguments = (stores, queues, history)

    def __missing__(self, name: str) -> Kind:
        self[name] = _load("kinds", KINDS[name])(*self._arguments)
        return self[name]
