"""The rows that Remnic's files give."""

from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.items import LONGEST_TITLE, Item, searchable
from reclaw_tui.model.memories import Memory
from reclaw_tui.review.flagging import Flagger, flags_of
from reclaw_tui.review.shelf import Described
from reclaw_tui.stores.bundle import Stores
from reclaw_tui.stores.remnic.memories import PENDING, unknown_status
from reclaw_tui.stores.remnic.procedure_body import parse_procedure
from reclaw_tui.text.safe import shorten, well_formed

_MINED_TITLE = "When you work on goals like: "


def procedure_title(memory: Memory) -> str:
    title = parse_procedure(memory.body).title.removeprefix(_MINED_TITLE)
    return shorten(title, LONGEST_TITLE) or "(untitled)"


class RemnicRows:
    def __init__(self, flagger: Flagger, stores: Stores) -> None:
        self._flagger = flagger
        self._stores = stores

    def describe(self, key: str, path: str, memory: object, version: str) -> Described | None:
        if not isinstance(memory, Memory) or memory.category != "procedure":
            return None
        if cause := unknown_status(memory):
            raise Unreadable(cause)
        pending = memory.status == PENDING
        item = Item(
            key=key,
            id=memory.id or well_formed(path),
            kind="procedure",
            pane="procedures",
            title=procedure_title(memory),
            status="pending" if pending else memory.status,
            created=parse_time(memory.created_at) or 0.0,
            version=version,
            category=memory.category,
            source=memory.source,
            flags=flags_of(self._flagger.of_text(memory.body)) if pending else (),
            members=memory.merged_from,
            text=searchable(memory.id, memory.namespace, *memory.tags, memory.body),
        )
        return Described(item)
