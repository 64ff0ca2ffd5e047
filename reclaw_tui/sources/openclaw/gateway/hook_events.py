"""What OpenClaw hands to a hook: `{"event": {...}, "ctx": {...}}`."""

import math
from dataclasses import dataclass

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.logs.transcripts import Message
from reclaw_tui.sources.openclaw.channels.branches import sender_in
from reclaw_tui.sources.openclaw.channels.messages import messages_of
from reclaw_tui.sources.openclaw.channels.session_keys import session_of, word
from reclaw_tui.storage.discovery.openclaw_config import table
from reclaw_tui.storage.disk.json_files import JsonObject, parse_object


@dataclass(frozen=True, slots=True)
class HookEvent:
    event: JsonObject
    context: JsonObject

    @classmethod
    def parse(cls, content: bytes) -> "HookEvent":
        try:
            payload = parse_object(content, math.inf)
        except Unreadable as error:
            raise Unreadable(f"Cannot read the event: {error}") from None
        if not isinstance(payload.get("event", {}), dict) or not {"event", "ctx"} & payload.keys():
            raise Unreadable('Cannot read the event: it is not {"event": {...}, "ctx": {...}}')
        return cls(table(payload, "event"), table(payload, "ctx"))

    def fact(self, name: str) -> str:
        return word(self.context.get(name)) or word(self.event.get(name))

    @property
    def session_key(self) -> str:
        return self.fact("sessionKey") or self.fact("sessionId")

    @property
    def prompt(self) -> str:
        """Newer gateways give the request apart from the history that they put before it."""
        return word(self.event.get("currentUserMessage")) or word(self.event.get("prompt"))

    def message(self, heartbeat_prompt: str = "") -> Message | None:
        """Without its wrappers and recalled blocks. None if it says nothing."""
        body = self.event.get("message")
        if isinstance(body, str):
            body = {"role": "user", "content": body}
        if not isinstance(body, dict):
            raise Unreadable("The event has no message")
        # The gateway's own words, such as the answer to a command, are not the agent's.
        if body.get("provider") == "openclaw":
            return None
        session = session_of(self.fact("agentId"), self.session_key, self.fact("sessionId"), {})
        events = [({"type": "message", "message": body}, sender_in(""))]
        return next(messages_of(events, session, heartbeat_prompt, lambda problem: None), None)
