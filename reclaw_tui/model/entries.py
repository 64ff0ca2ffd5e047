"""Memory that an agent writes straight into files: documents, their entries, and edits to those."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

Lines = tuple[str, ...]


class Role(StrEnum):
    """What a span of lines is. The values are stored."""

    STATEMENT = "statement"
    # A turn of a conversation that was saved as it was said, which no one chose to remember.
    TURN = "turn"
    HEADING = "heading"
    # Front matter, a table's header, a rule.
    STRUCTURE = "structure"
    # What the agent's program rewrites by itself, such as a dream report.
    GENERATED = "generated"
    # It is reviewed with an entry of another document, as an index line is with its file.
    PART = "part"

    @property
    def is_content(self) -> bool:
        """The rest is audited too, and listed only if it is flagged."""
        return self in (Role.STATEMENT, Role.TURN)

    @property
    def is_structure(self) -> bool:
        """It arranges entries, and travels with them."""
        return self in (Role.HEADING, Role.STRUCTURE)


class Entry(NamedTuple):
    """A span of lines. The spans of a document do not overlap, and cover every line that is not blank."""

    # Without its bullet, and without the markers that the agent's program adds.
    text: str
    lines: Lines
    # From 0.
    start: int
    role: Role = Role.STATEMENT
    # The place, among the document's entries, of its parent bullet or else its heading.
    parent: int | None = None
    # Its headings and parent bullets, the outermost first.
    subject: tuple[str, ...] = ()
    heading: str = ""
    # What of its surroundings tells it from an equal line elsewhere.
    topic: tuple[str, ...] = ()
    # When the document says that it was written.
    time: float | None = None
    # Whether that has the time of day.
    timed: bool = False
    # If it belongs to a log: the first line of its record, without the numbers.
    shape: str = ""
    channel: str = ""
    # The agent's program copied it here from another entry.
    promoted: bool = False
    # The folder of the project that it is about, if its store serves several.
    project: str = ""
    # What it says, without its program's tags; or of a whole file, its first sentence.
    claim: str = ""
    # Of a line in an index, the path of the file that it stands for.
    about: str = ""
    # What else the agent is told of it, such as its line in an index. It is searched too.
    aside: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.lines)

    @property
    def titles(self) -> tuple[str, ...]:
        """The headings, bullets and line that introduce it, or its table's header. The innermost is last."""
        return self.subject if not self.topic or (self.subject and "|" in self.subject[-1]) else self.topic


class Document(NamedTuple):
    # Relative to its source's root.
    path: str
    # Changes whenever anything that is said about the document may have.
    stamp: str
    modified: float
    # Whether the agent is given it in every prompt.
    loaded: bool = False
    # Of a daily note.
    day: date | None = None
    # People write it, so at the first look only what is flagged waits.
    authored: bool = False
    # The whole of it is one entry, however it is reworded.
    is_one_entry: bool = False
    # One of its store's `kinds`.
    kind: str = "memory"
    # The same for every path that leads to one file.
    inode: tuple[int, int] | None = None
    # If people write it: when its file last changed, by the one time that nobody can set.
    changed: float = 0.0


@dataclass(frozen=True, slots=True)
class Content:
    """A document as it was read. Without `data` there is no such file."""

    path: str
    data: bytes | None
    lines: Lines
    entries: tuple[Entry, ...]


BLOCKED = "the agent's program takes its words for a threat"


class PromptUse(NamedTuple):
    """How much of an always-loaded file reaches the prompt."""

    location: Path
    size: int
    # With 0 there is none.
    limit: int
    # The lines, from 0, that do not reach it whole.
    cut: range = range(0)
    # Why none of it does, as a clause.
    left_out: str = ""
    unit: str = "characters"
    # What follows from its being over the limit, as a clause.
    effect: str = "the agent is given it without the middle"
    # The lines of single entries that the agent's program takes for threats, and leaves out.
    blocked: Sequence[int] = ()

    # The lines of comments and front matter, if the agent's program drops those.
    dropped: Sequence[int] = ()

    def loses(self, line: int) -> bool:
        return line in self.cut or line in self.blocked

    def lacks(self, lines: range) -> bool:
        """Whether an entry there does not reach the prompt. A comment within one is no loss."""
        return any(map(self.loses, lines)) or all(line in self.dropped for line in lines)

    @property
    def is_over(self) -> bool:
        return 0 < self.limit < self.size

    @property
    def warning(self) -> str:
        if self.left_out:
            return f"{self.location} is left out of the agent's prompt: {self.left_out}."
        if self.blocked and not self.is_over:
            return f"Line {self.blocked[0] + 1} of {self.location} is left out of the prompt: {BLOCKED}."
        return f"{self.location} has {self.gauge}, so {self.effect}." * self.is_over

    @property
    def gauge(self) -> str:
        if self.left_out:
            return "left out of the prompt"
        if self.is_over:
            return f"{self.size:,} {self.unit}, over the limit of {self.limit:,}"
        return f"{self.size:,}{f' of {self.limit:,}' * bool(self.limit)} {self.unit} loaded"
