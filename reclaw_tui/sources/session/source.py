"""What agents keep for one session. Nobody reviewed it, so no other session is ever given it."""

from collections.abc import Iterator

from reclaw_tui.model.agents import SessionMemory
from reclaw_tui.model.clock import now, parse_time
from reclaw_tui.model.items import LONGEST_TITLE, MEMORY, Item, searchable
from reclaw_tui.recall import fts
from reclaw_tui.review.entries.old_source import Hit, Source
from reclaw_tui.sources.session.memories import PREFIX, SessionMemories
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


class SessionSource(Source):
    name = "session"
    is_memory = False

    def expiry(self, memory: SessionMemory) -> float:
        return (parse_time(memory.created_at) or 0.0) + self.settings.span("agent.session_memory_lasts")

    def live(self, session: str = "") -> list[SessionMemory]:
        """The newest first; of every session, if none is named."""
        kept = self.stores.session_memories.all()
        return [memory for memory in kept if session in ("", memory.session) and self.expiry(memory) > now()]

    def search(self, query: str, limit: int, channel: str = "") -> list[Hit]:
        """`channel` is the key of a session."""
        return matching(self.live(channel), query, limit)

    def everything(self) -> Iterator[tuple[Item, str]]:
        return ((session_item(memory), memory.text) for memory in self.live())

    def get(self, key: str) -> Item | None:
        name, _, path = key.partition(":")
        found = self.starting_with(path.removesuffix(".json")) if name == SessionMemories.name else []
        return next((item for item in found if item.key == key), None)

    def starting_with(self, prefix: str) -> list[Item]:
        memories = self.live() if prefix.startswith(PREFIX) else []
        return [session_item(memory) for memory in memories if memory.id.startswith(prefix)][:10]


def matching(memories: list[SessionMemory], query: str, limit: int) -> list[Hit]:
    terms = fts.sought(query)
    shares = [(len(terms.intersection(fts.terms(m.text))) / (len(terms) or 1), m) for m in memories]
    best = sorted((pair for pair in shares if pair[0] or not query.strip()), key=lambda pair: -pair[0])
    return [Hit(session_item(memory), share, shorten(memory.text, 300)) for share, memory in best[:limit]]
