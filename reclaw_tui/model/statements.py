"""What an entry, a draft or a record says, for comparing it with the others of any source."""

from enum import StrEnum
from typing import NamedTuple

# Between the parts of a subject or a topic.
APART = " › "
SIMILAR, CONFLICT, DUPLICATE = "similar", "conflict", "duplicate"
# A duplicate that adds nothing to the other; and that other, which no flag marks.
COVERED, ORIGINAL = "covered", "original"
# How the scope of a project starts.
PROJECT = "project:"
# And that of a folder whose files are loaded in all the projects below it.
ABOVE = "above:"


class Origin(StrEnum):
    DRAFT = "draft"
    RECORD = "record"
    # An entry of a file that is in every prompt, of a daily note, or of any other.
    LOADED = "loaded"
    DAILY = "daily"
    NOTE = "note"
    # An entry that is the copy of a record.
    SYNCED = "synced"
    # An entry that a waiting write would replace or remove.
    REWRITE = "rewrite"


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
    # The agent or subagent that is given it. Blank for OpenClaw, which is given the records too.
    reader: str = ""
    # Of a rule that is loaded only with some paths, those.
    paths: str = ""
    # False for one sentence of a longer text, which is more than that sentence.
    is_whole: bool = True
    # The name of its folder, if that is open only in some runs.
    store: str = ""
    # Of a record or its draft, a digest of all its fields. Such a one is compared by its title too.
    titled: str = ""


def are_apart(one: Statement, other: Statement) -> bool:
    """No session has both: two projects, two agents of one program, or rules for different paths."""
    (kind, own), (other_kind, theirs) = (side.scope.partition(":")[::2] for side in (one, other))
    is_elsewhere = kind == other_kind and own != theirs
    if ABOVE in (f"{kind}:", f"{other_kind}:") and own[:1] == theirs[:1] == "/":
        is_elsewhere = not any(
            f"{a}/".startswith(f"{b.rstrip('/')}/") for a, b in ((own, theirs), (theirs, own))
        )
    return is_elsewhere or len({one.paths, other.paths} - {""}) == 2 or one.key == other.key


class Link(NamedTuple):
    """To another item."""

    key: str
    kind: str
    reason: str = ""
    # The statement of that item which it is about.
    said: str = ""
