"""The rows of the panes."""

from dataclasses import dataclass
from typing import NamedTuple

from reclaw_tui.model.clock import now
from reclaw_tui.model.entries import PromptUse
from reclaw_tui.text.phrases import brief_span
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

ADDED, EDITED, REMOVED, MOVED = "added", "edited", "removed", "moved"

# The key of a store, and a path within it.
File = tuple[str, str]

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
    # Of an entry of a file: its kind of change; its place; and whether it falls out of the prompt.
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
    # The cache keeps the fields down to here.
    # Of an entry: its agent as people call it, and its store's key.
    owner: str = ""
    folder: str = ""
    # Its time is only a bound: it may be much older.
    is_undated: bool = False
    # Of a change: its place among those of its file, and what goes with it in other files.
    place: int = 0
    partners: tuple["Partner", ...] = ()
    # Of a row of a tree.
    branch: "Branch | None" = None

    @property
    def age(self) -> str:
        return "?" if self.is_undated else brief_span(now() - self.created) if self.created else ""

    @property
    def deferral(self) -> str:
        """The key of its deferral. A change that changes again was not deferred."""
        return f"{self.key}@{self.version.partition('.')[0]}" if self.change else self.key

    @property
    def files(self) -> list[tuple[str, str]]:
        """Of a change: the store's key and the path of its own file, and of the one that it has left."""
        own = [(self.folder, self.source.partition(":")[2])] * bool(self.folder)
        return own + [(one.folder, one.path) for one in self.partners if not one.is_index_line]

    @property
    def path(self) -> str:
        return self.key.partition(":")[2]


class Partner(NamedTuple):
    """The removal that makes a change a move, or the line of an index that changes with its file."""

    folder: str
    path: str
    owner: str
    heading: str
    place: int
    is_index_line: bool


@dataclass(frozen=True, eq=False, slots=True)
class Branch:
    """How a row stands in a tree."""

    # What a key on it decides, each as it was when the row was made.
    items: tuple[Item, ...]
    depth: int
    label: str
    remark: str = ""
    # None if it has no rows under it.
    is_open: bool | None = None
    # The store's key and the path of the file that it is in.
    file: tuple[str, str] | None = None
    # In the outline of memory: its characters, and how much of its file is in the prompt.
    size: int | None = None
    use: PromptUse | None = None


class Progress(NamedTuple):
    what: str
    done: int
    total: int = 0
