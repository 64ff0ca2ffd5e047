"""The rows that Backboard's memories give."""

from reclaw_tui.journal.history import History
from reclaw_tui.journal.remote_write import remote_change
from reclaw_tui.model.changes import RowChange
from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.items import LONGEST_TITLE, MEMORY, Item, searchable
from reclaw_tui.review.note_rows import forgetting_of
from reclaw_tui.stores.backboard.client import Memory
from reclaw_tui.stores.folder import version_of
from reclaw_tui.text.safe import shorten

NAME = "backboard"
# Before the service's own id, so that looking up any other id never waits for the network.
PREFIX = "bb_"
FORGOTTEN = "forgotten"


def key_of(name: str) -> str:
    return f"{NAME}:{PREFIX}{name}"


def name_of(item: Item) -> str:
    return item.id.removeprefix(PREFIX)


def item_of(memory: Memory, status: str = "accepted") -> Item:
    return Item(
        key=key_of(memory.id),
        id=PREFIX + memory.id,
        kind=NAME,
        pane=MEMORY,
        title=shorten(memory.content, LONGEST_TITLE),
        status=status,
        created=parse_time(memory.created_at) or parse_time(memory.updated_at) or 0.0,
        version=version_of(memory.content.encode()),
        category=memory.scope,
        source=NAME,
        text=searchable(PREFIX + memory.id, memory.session, memory.content),
    )


def memory_json(memory: Memory) -> dict[str, object]:
    return {
        "id": PREFIX + memory.id,
        "memory_id": memory.id,
        "content": memory.content,
        "scope": memory.scope,
        "session_id": memory.session or None,
        "metadata": memory.metadata,
        "created_at": memory.created_at or None,
        "updated_at": memory.updated_at or None,
    }


def deletion_of(history: History, name: str) -> RowChange | None:
    """The change that forgot a memory, if that still stands. It holds the text."""
    entry = forgetting_of(history, key_of(name))
    return remote_change(history.changes(entry.id)) if entry else None
