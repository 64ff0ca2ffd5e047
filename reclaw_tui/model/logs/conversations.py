"""Past sessions, whichever program recorded them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

PERSON, AGENT, TOOL, AUTOMATION = "person", "agent", "tool", "automation"
# Not a speaker: a /new, after which the same transcript holds another session.
RESET = "reset"


class Turn(NamedTuple):
    speaker: str
    text: str
    # What the agent ran, and the names of the tools that it called.
    commands: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    at: str = ""


@dataclass(frozen=True, slots=True)
class Conversation:
    session_id: str
    source: str
    started_at: str
    ended_at: str
    # Reads the messages, which may be many. Raises Unreadable with the cause.
    turns: Callable[[], Iterable[Turn]]
    session_key: str = ""
    number: int | None = None
    title: str = ""
    channel: str = ""
