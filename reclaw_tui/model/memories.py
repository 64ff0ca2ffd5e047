"""Remnic's memories, the procedures among them, and the runs behind those."""

from collections.abc import Mapping
from dataclasses import dataclass, field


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
    """One memory file. `body` is without the line of attributes that Remnic appends to it."""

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
