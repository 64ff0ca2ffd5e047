"""What an entry, a draft or a record says, for comparing it with the others of any source."""

from enum import StrEnum
from typing import NamedTuple

# Between the parts of a subject or a topic.
APART = " › "
SIMILAR, CONFLICT = "similar", "conflict"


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
    # Statements of two different scopes are never compared. A blank one is compared with all.
    scope: str = ""
    # Its file, or the session that it was drawn from.
    path: str = ""
    section: str = ""


class Link(NamedTuple):
    """To another statement, which is `similar` or in `conflict`."""

    key: str
    kind: str
    reason: str
