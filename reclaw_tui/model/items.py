"""The rows of the panes."""

from typing import NamedTuple

from reclaw_tui.text.safe import well_formed

QUEUES = ("drafts", "sessions", "conflicts", "procedures")
CHANGES = "changes"
# Where things wait. A command that names no pane keeps to the queues, as it did before there were changes.
WAITING_PANES = (CHANGES, *QUEUES)
MEMORY = "memory"
LOG = "log"

# An item in one of these is counted in its tab and listed without a filter.
WAITING = frozenset({"pending", "open", "unreadable", "locked"})
DEFERRED = "deferred"

LONGEST_TITLE = 200
# The filter reads this much of an item; all waiting items are held in memory.
_SEARCHED = 4000


def searchable(*parts: str) -> str:
    return well_formed("\n".join(dict.fromkeys(parts))[:_SEARCHED].casefold())


class Item(NamedTuple):
    """Enough to list, filter and act on one thing. A tuple, since there can be 100,000 of them."""

    # `<folder>:<path>` for a file. Unlike the id, it is unique whatever the file holds.
    key: str
    id: str
    kind: str
    pane: str
    title: str
    status: str
    created: float
    # Changes whenever what the item was made from does.
    version: str = ""
    category: str = ""
    source: str = ""
    flags: tuple[str, ...] = ()
    # A conflict's two records, or the sources of a merge draft.
    members: tuple[str, ...] = ()
    # In lower case, for the filter.
    text: str = ""
    # Shared by drafts that are duplicates of one another, of which the one of most worth is the best.
    group_key: str = ""
    worth: float = 0.0
    # Why it needs no person, going by the draft and accepted memory alone.
    grounds: str = ""
    # In a folded row, how many more it stands for.
    copies: int = 0
    # Of an entry of a file: added, edited or removed; its place; and whether it falls out of the prompt.
    change: str = ""
    line: int = 0
    heading: str = ""
    cut: bool = False
    # The digests of its statements, by which what was forgotten is known again.
    statements: str = ""
    # The same for texts that differ only in times and counts.
    shape: str = ""
    # The name of the source that holds it, and the folder of the project that it belongs to.
    agent: str = ""
    project: str = ""

    @property
    def deferral(self) -> str:
        """The key of its deferral. A change that changes again was not deferred."""
        return f"{self.key}@{self.version}" if self.change else self.key

    @property
    def path(self) -> str:
        return self.key.partition(":")[2]


class Progress(NamedTuple):
    what: str
    done: int
    total: int = 0
