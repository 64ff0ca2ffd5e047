"""Records, session summaries, and the drafts and buffers that they come from."""

from dataclasses import dataclass

from reclaw_tui.model.clock import parse_time
from reclaw_tui.text.chat.roles import without_leading_role

CATEGORIES = ("failure_fix", "decision", "environment_state", "procedure", "blocker", "outcome")
# In the excerpt of a synced draft, it begins the line of the message that the draft was taken from.
OWN_LINE = "> "

KEY_IN_SOURCE = "&key="


@dataclass(frozen=True, slots=True)
class Record:
    """An accepted memory. In a draft, its id and times may be blank."""

    category: str
    summary: str
    details: str
    id: str = ""
    commands: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    source: str = ""
    session_id: str = ""
    channel_id: str = ""
    trust: str = "manual"
    confidence: float = 0.5
    created_at: str = ""
    validated_at: str = ""
    supersedes: tuple[str, ...] = ()
    conflicts_with: tuple[str, ...] = ()
    resolution_note: str = ""

    @property
    def title(self) -> str:
        """A record that comes from a session is named after its goal."""
        return without_leading_role(self.summary) if self.trust == "session_draft" else self.summary

    @property
    def text(self) -> str:
        return "\n".join((self.summary, self.details, *self.commands, *self.files, *self.tools))

    @property
    def last_seen(self) -> float:
        """When it was last known to be true."""
        return parse_time(self.validated_at) or parse_time(self.created_at) or 0.0


@dataclass(frozen=True, slots=True)
class Summary:
    """What one session was about."""

    session_id: str
    session_key: str
    goal: str
    outcome: str = ""
    decisions: tuple[str, ...] = ()
    blockers: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    linked_ids: tuple[str, ...] = ()
    summary_text: str = ""
    channel_id: str = ""
    surface: str = ""
    source: str = ""
    started_at: str = ""
    ended_at: str = ""
    confidence: float = 0.5

    @property
    def chat_key(self) -> str:
        """OpenClaw's key for its session. An imported summary has that at the end of its source."""
        return self.source.partition(KEY_IN_SOURCE)[2] or self.session_key

    @property
    def title(self) -> str:
        return without_leading_role(self.goal)

    @property
    def text(self) -> str:
        parts = (self.goal, self.outcome, *self.decisions, *self.blockers, self.summary_text)
        return "\n".join((*parts, *self.commands, *self.files, *self.tools))

    @property
    def statements(self) -> tuple[str, ...]:
        return self.outcome, *self.decisions, *self.blockers

    def composed_text(self) -> str:
        """The summary text that the other fields imply."""
        lines = {
            "Goal": self.goal,
            "Outcome": self.outcome,
            "Decisions": "; ".join(self.decisions),
            "Blockers": "; ".join(self.blockers),
            "Commands": ", ".join(self.commands),
        }
        return "\n".join(f"{label}: {value}" for label, value in lines.items() if value)


@dataclass(frozen=True, slots=True)
class SaidOn:
    """Where a synced draft was said. The messages around it are the draft's excerpt."""

    agent: str
    channel: str
    speaker: str = ""
    # The name of the group, if it was said in one.
    chat: str = ""
    said_at: str = ""
    # decision, task, preference, personal, blocker, progress, fix or context.
    topic: str = ""
    # Whether it belongs in the agent's long-term notes too.
    lasting: bool = False


@dataclass(frozen=True, slots=True)
class Draft:
    """A record, or a summary with its linked records, awaiting or past a decision."""

    id: str
    content: Record | Summary
    linked: tuple[Record, ...] = ()
    status: str = "pending"
    created_at: str = ""
    excerpt: str = ""
    notes: tuple[str, ...] = ()
    merged_from: tuple[str, ...] = ()
    origin: SaidOn | None = None
    # Where it is not when the draft was made, as with an import or a merge.
    said_at: str = ""

    @property
    def said(self) -> float:
        """When its statement was made; this decides which of two records is the newer."""
        times = (self.said_at, self.origin.said_at if self.origin else "", self.created_at)
        return next(filter(None, map(parse_time, times)), 0.0)

    @property
    def title(self) -> str:
        content = self.content
        if isinstance(content, Record):
            return content.summary or content.details
        return content.title or content.outcome or content.session_key

    @property
    def text(self) -> str:
        """Everything that accepting it would store."""
        return "\n".join(part.text for part in (self.content, *self.linked))


@dataclass(frozen=True, slots=True)
class Buffer:
    """What has been said so far in a session that is still open."""

    session_id: str
    session_key: str
    goal: str = ""
    texts: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    channel_id: str = ""
    surface: str = ""
    source: str = ""
    started_at: str = ""
    updated_at: str = ""


def record_of(draft: Draft) -> Record:
    record = draft.content
    assert isinstance(record, Record)
    return record


def summary_of(draft: Draft) -> Summary:
    summary = draft.content
    assert isinstance(summary, Summary)
    return summary
