"""An agent's sessions, and what was said and done in them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from reclaw_tui.model.audience import split_key

SessionKind = Literal["person", "heartbeat", "cron", "hook", "subagent", "internal"]
Role = Literal["user", "assistant", "tool", "reset"]


@dataclass(frozen=True, slots=True)
class Session:
    """One transcript. Times are seconds since the epoch."""

    agent: str
    # Such as `agent:main:telegram:group:-100`. Blank for an ended transcript that no index names.
    key: str
    id: str
    kind: SessionKind
    # The latest route. Direct messages of all channels share a session, so prefer a message's own.
    channel: str = ""
    # The name of the group or job, if it has one.
    label: str = ""
    # The last real interaction where OpenClaw records one; else the last change, a heartbeat's included.
    last_activity: float = 0.0
    # `reset` or `deleted` once the transcript is no longer the key's current one.
    ended: str = ""
    # Changes whenever the transcript does.
    version: str = ""
    # The file that holds it, for the reader and for messages.
    place: str = ""

    @property
    def full_key(self) -> str:
        """It names the agent, even where the rest is no longer known."""
        return f"agent:{self.agent}:{split_key(self.key)[1]}"


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ToolResult:
    call_id: str
    name: str
    exit_code: int | None = None
    failed: bool = False


@dataclass(frozen=True, slots=True)
class Message:
    """One step of a transcript. Its text is not redacted."""

    # `reset` marks a /new inside a transcript, and has no text.
    role: Role
    # Without wrappers. A tool's output is as it was.
    text: str
    time: float
    # Replies and tool results have the channel of the message that they answer.
    channel: str = ""
    speaker: str = ""
    from_person: bool = False
    # Part of a turn that no person began, such as a heartbeat and its reply.
    automated: bool = False
    calls: tuple[ToolCall, ...] = ()
    result: ToolResult | None = None

    @property
    def is_conversation(self) -> bool:
        """Whether it is a person's words, or the agent's answer to them."""
        return bool(self.text) and (self.from_person or (self.role == "assistant" and not self.automated))

    @property
    def who(self) -> str:
        return self.speaker or ("the agent" if self.role == "assistant" else "")


class Transcripts(Protocol):
    """Bad input never raises. It is skipped, and named once in `problems`."""

    @property
    def problems(self) -> list[str]: ...

    def sessions(self, since: float = 0.0, *, deleted: bool = False) -> list[Session]: ...

    def messages(self, session: Session) -> Iterator[Message]: ...
