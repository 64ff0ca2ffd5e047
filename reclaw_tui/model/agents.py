"""What an agent's tools leave behind."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from reclaw_tui.model.audience import Audience


@dataclass(frozen=True, slots=True)
class Caller:
    """Who is calling a tool, by its own account."""

    name: str = ""
    # Blank if the call belongs to no session.
    session: str = ""
    audience: Audience = field(default_factory=Audience)

    @property
    def actor(self) -> str:
        """The prefix keeps an agent from passing for an operator in the log."""
        return f"agent:{self.name}" if self.name else "agent"


@dataclass(frozen=True, slots=True)
class SessionMemory:
    """Kept for one session, unreviewed, until it expires."""

    id: str
    session: str
    actor: str
    text: str
    created_at: str
    metadata: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ForgetRequest:
    """An agent's wish that something leave long-term memory, or be reworded or merged there."""

    id: str
    status: str
    created_at: str
    actor: str
    session: str
    reason: str
    target_key: str
    target_id: str
    target_title: str
    # Of the target's text, when the agent asked.
    target_digest: str
    # If it proposes an edit or a merge instead: which, the new text, and the keys of the others to merge.
    action: str = ""
    text: str = ""
    others: str = ""
    # The keys of the memories that it gives as grounds. Keys are one a line.
    evidence: str = ""
