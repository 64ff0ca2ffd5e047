"""Remnic's memories, the procedures among them, and the runs behind those."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from reclaw_tui.model.clock import parse_time


@dataclass(frozen=True, slots=True)
class Step:
    intent: str
    tool_kind: str = ""
    tool_call: str = ""
    expected: str = ""
    optional: bool = False


@dataclass(frozen=True, slots=True)
class Procedure:
    title: str
    steps: tuple[Step, ...]

    @property
    def text(self) -> str:
        parts = (part for step in self.steps for part in (step.intent, step.tool_call, step.expected))
        return "\n".join((self.title, *filter(None, parts)))


@dataclass(frozen=True, slots=True)
class Memory:
    """One memory file. `body` is without the `trailer`, the line of attributes that Remnic appends."""

    id: str
    category: str
    body: str
    status: str = "active"
    source: str = "unknown"
    confidence: float = 0.8
    created_at: str = ""
    updated_at: str = ""
    expires_at: str = ""
    tags: tuple[str, ...] = ()
    attributes: Mapping[str, str] = field(default_factory=dict)
    merged_from: tuple[str, ...] = ()
    superseded_by: str = ""
    trajectory_ids: tuple[str, ...] = ()
    namespace: str = ""
    caveats: tuple[str, ...] = ()
    trailer: str = ""
    entity: str = ""
    superseded_at: str = ""
    validated_at: str = ""
    forgotten_reason: str = ""
    disputed: bool = False
    # The tombstone that holds it back: the same fact was once retracted.
    blocked_by: str = ""
    # Why Remnic wrapped a capture in a notice. `body` is then what was submitted.
    held_because: str = ""
    # The words of the conversation that it was drawn from.
    quotes: tuple[str, ...] = ()
    derived_from: tuple[str, ...] = ()
    derived_via: str = ""
    reinforcement_count: int = 0
    reinforced_at: str = ""
    # The status as Remnic reads it: what we reject or quarantine is `forgotten` there.
    written_status: str = ""
    # Of a chunk, the memory that it was cut from.
    parent_id: str = ""
    # When it was said, where that is known apart from when it was stored.
    observed_at: str = ""

    @property
    def said(self) -> float:
        return parse_time(self.observed_at) or parse_time(self.created_at) or 0.0

    @property
    def stored_text(self) -> str:
        return f"{self.body}\n\n{self.trailer}" if self.trailer else self.body


@dataclass(frozen=True, slots=True)
class Contradiction:
    """Two memories that Remnic has found to disagree."""

    id: str
    memory_ids: tuple[str, str]
    verdict: str
    rationale: str
    confidence: float
    detected_at: str
    namespace: str = ""
    resolution: str = ""
    deferred_until: str = ""
    # A digest of what the two said when we settled them.
    contents: str = ""


@dataclass(frozen=True, slots=True)
class Trajectory:
    """One run of a task, and how it ended: success, failure, partial or unknown."""

    id: str
    recorded_at: str
    session_key: str
    goal: str
    action: str
    observation: str
    outcome_kind: str
    outcome: str
    entities: tuple[str, ...] = ()
    # Of a run that was read from a transcript: the commands that worked, and the last line of each.
    commands: tuple[str, ...] = ()
    results: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ProcedureMatch:
    memory: Memory
    score: float
    # As the agent is given it.
    text: str
