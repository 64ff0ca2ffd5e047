"""What an agent keeps for one session."""

import json
from dataclasses import asdict

from reclaw_tui.model.agents import SessionMemory
from reclaw_tui.model.changes import Decision
from reclaw_tui.model.detail import Block, Heading, section
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.items import Item
from reclaw_tui.review.kinds import blocks
from reclaw_tui.review.kinds.base import Kind, Options, changed_on_disk
from reclaw_tui.sources.session.source import SessionSource
from reclaw_tui.storage.disk.folder import Stored


class SessionMemoryKind(Kind):
    noun = "a session's own memory"
    after_decision = ("forget",)

    def _stored(self, item: Item) -> Stored[SessionMemory]:
        try:
            stored = self.context.source(SessionSource).memories.load(item.path)
        except Unreadable:
            stored = None
        if stored is None:
            raise changed_on_disk(item)
        return stored

    def detail(self, item: Item, options: Options) -> list[Block]:
        memory = self._stored(item).value
        where = f"{memory.id}. Only the session {memory.session} is given it, until it expires."
        return [
            Heading(item.title, ("session memory", f"from {memory.actor}", blocks.ago(memory.created_at))),
            *section("", "" if memory.text == item.title else memory.text),
            *section("Metadata", json.dumps(memory.metadata, ensure_ascii=False) if memory.metadata else ""),
            *blocks.alerts(self.queues.flagger.of_text(memory.text)),
            *section("", blocks.muted(where)),
        ]

    def facts(self, item: Item) -> dict[str, object]:
        path = self.context.source(SessionSource).memories.locate(item.path)
        return {"path": str(path), "content": asdict(self._stored(item).value)}

    def plain_text(self, item: Item) -> str:
        return self._stored(item).value.text

    def decide(self, action: str, item: Item, options: Options) -> Decision:
        if action != "forget":
            raise self.cannot(action)
        removal = self.context.source(SessionSource).memories.removal(item.path, self._stored(item).content)
        return Decision(action, item.title, (item.key,), (removal,))
