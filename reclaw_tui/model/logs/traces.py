"""Evidence of where a memory came from, and of when an agent was given it."""

from typing import Literal, NamedTuple

# Where its words came from: a person said them, a tool's output had them, or neither did.
Basis = Literal["person", "tool", "agent", ""]
# `harness` is whatever no person typed and no model wrote.
Speaker = Literal["person", "agent", "tool", "harness"]


class Log(NamedTuple):
    """One transcript, or another log of an agent's."""

    # Unique within its source, which knows how to read it.
    name: str
    session: str
    # Changes whenever it does.
    version: str
    # While this stays the same, it has only grown.
    identity: str
    # Another name of its session.
    key: str = ""


class Written(NamedTuple):
    path: str
    after: str
    # None if the transcript does not have it.
    before: str | None = None
    # Otherwise both are only a part of the file.
    whole: bool = True


class Shown(NamedTuple):
    """What an agent was given: text of a file, or lines of it, or items by their source and id."""

    path: str = ""
    text: str = ""
    lines: range = range(0)
    items: tuple[tuple[str, str], ...] = ()
    # The text is all of the file.
    whole: bool = False


class LogLine(NamedTuple):
    # Reading can start again from here.
    position: int
    at: float
    role: Speaker
    text: str = ""
    # Of a call or its output: the tool, and what it was used on.
    tool: str = ""
    wrote: tuple[Written, ...] = ()
    shown: tuple[Shown, ...] = ()
    # It starts a turn, though no person may have said it.
    begins: bool = False
    # Of a recall that stands alone, in a log of many sessions.
    alone: bool = False
    session: str = ""
    prompt: str = ""


class LogPosition(NamedTuple):
    """A line of a transcript."""

    source: str
    log: str
    position: int


class NamedSession(NamedTuple):
    """The session that a store says an item came from. It names no turn."""

    session: str
    evidence: str
    at: float | None = None
    basis: Basis = ""
    prompt: str = ""
    # Another name of that session.
    key: str = ""


class Snapshot(NamedTuple):
    """A file as a backup or a commit has it."""

    at: float
    text: str
    evidence: str
    # If it is known to follow that directly.
    before: str | None = None


class Version(NamedTuple):
    """What is not known is None, or blank."""

    # None where it left memory.
    text: str | None
    at: float | None = None
    # `operator:NAME` or `agent:NAME`.
    by: str = ""
    session: str = ""
    prompt: str = ""
    basis: Basis = ""
    # The tool whose output had its words.
    tool: str = ""
    evidence: str = ""
    place: LogPosition | None = None


class Recall(NamedTuple):
    """One time that an agent was given memory."""

    id: str
    at: float
    # The source whose log has it, or `hook` or `tool` for our own.
    by: str
    session: str
    prompt: str
    ids: tuple[str, ...]
    place: LogPosition
    # What the hook gave, word for word.
    block: str = ""


class Use(NamedTuple):
    times: int
    last: float = 0.0
