"""What an entry, a draft or a record says, for comparing it with the others of any source."""

from enum import StrEnum
from typing import NamedTuple

# Between the parts of a subject or a topic.
APART = " › "
SIMILAR, CONFLICT = "similar", "conflict"
# How the scope of a project starts.
PROJECT = "project:"


class Origin(StrEnum):
    DRAFT = "draft"
    RECORD = "record"
    # An entry of a file that is in every prompt, of a daily note, or of any other.
    LOADED = "loaded"
    DAILY = "daily"
    NOTE = "note"
    # An entry that is the copy of a record.
    SYNCED = "synced"


class Statement(NamedTuple):
    key: str
    text: str
    origin: str
    created: float
    # Its title, or what its headings and parents say that it is about.
    topic: str = ""
    # Whether it says how things are, which another statement could contradict. An event does not.
    standing: bool = True
    # Of an entry of a file: `project:FOLDER`, or `SOURCE:STORE` for what serves every project.
    scope: str = ""
    # Its file, or the session that it was drawn from.
    path: str = ""
    section: str = ""


def are_apart(scope: str, other: str) -> bool:
    """Two projects are never compared, nor two agents of one program. Either is with all else."""
    return scope != other and scope.partition(":")[0] == other.partition(":")[0]


class Link(NamedTuple):
    """To another statement, which is `similar` or in `conflict`."""

    key: str
    kind: str
    reason: str
