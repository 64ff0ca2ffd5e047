"""The rows that Backboard's memories give."""

from reclaw_tui.journal.history import History
from reclaw_tui.model.changes import remote_change
from reclaw_tui.model.clock import parse_time
from reclaw_tui.model.items import LONGEST_TITLE, MEMORY, Item, searchable
from reclaw_tui.model.log import LogEntry
from reclaw_tui.sources.backboard.access import NAME, PREFIX
from reclaw_tui.sources.backboard.account import Account, memory_of
from reclaw_tui.sources.backboard.client import RemoteMemory
from reclaw_tui.storage.disk.folder import version_of
from reclaw_tui.text.safe import shorten

FORGOTTEN = "forgotten"


def key_of(name: str) -> str:
    return f"{NAME}:{PREFIX}{name}"


def name_of(item: Item) -> str:
    return item.id.removeprefix(PREFIX)


def item_of(memory: RemoteMemory, status: str = "accepted") -> Item:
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


def memory_json(memory: RemoteMemory) -> dict[str, object]:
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


def forgettings(account: Account, history: History) -> dict[str, LogEntry]:
    """For each memory that was forgotten and is still gone, by its last id, the entry that keeps its text."""
    entries = history.standing("forget", NAME)
    named = ((account.current_id(entry.subjects[0].removeprefix(key_of(""))), entry) for entry in entries)
    return {name: entry for name, entry in named if name not in account.mirror.memories}


def kept_by(history: History, entry: LogEntry, name: str) -> RemoteMemory:
    deletion = remote_change(history.changes(entry.id))
    assert deletion and deletion.before
    return memory_of(name, deletion.before)
