"""A folder of documents, each with many entries. Search, flags, changes, undo and scrub follow from it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.model.changes import LineChange
from reclaw_tui.model.entries import Content, Document, Edit, Lines, Plan, PromptUse
from reclaw_tui.model.errors import LeftAlone
from reclaw_tui.model.statements import PROJECT
from reclaw_tui.model.traces import Origin, Snapshot
from reclaw_tui.storage.agent_notes import AgentNotes
from reclaw_tui.storage.line_folder import LineFolder


class Unlisted(NamedTuple):
    """A folder that cannot be listed. What is known of the documents in it stays as it is."""

    # Relative and with a final slash, or blank for the root.
    prefix: str
    # Blank if it is simply not there.
    why: str


class DocumentStore(ABC):
    """One folder of one system's memory. It must be cheap to construct, and read nothing until asked."""

    # What `--source` and `source:` call it. The folders of one system share it.
    name: str
    # How it was found, for `doctor`.
    why = "its usual place"
    # Whose memory it is, if that is known.
    agents: tuple[str, ...] = ()
    # The paths of the documents that the agent is given in every prompt.
    loaded: tuple[str, ...] = ()
    # The folder of the project that it belongs to. Blank if it serves every project.
    project: str = ""
    # It was found in an agent's own home, and no one named it.
    is_found = False
    # Its source can give it to another project.
    is_movable = False

    def __init__(self, key: str, root: Path) -> None:
        # Ids, reviewed texts and the journal are stored under it, so it never changes.
        self.key = key
        self.root = root

    @abstractmethod
    def documents(self) -> Iterable[Document | Unlisted]:
        """Without reading them: the console asks about once a second."""

    @abstractmethod
    def read(self, path: str) -> Content:
        """Raises Unreadable with the cause."""

    @abstractmethod
    def content_of(self, path: str, data: bytes | None) -> Content:
        """As `read`, of what a transcript or a backup says that it held."""

    def words(self, lines: Lines) -> str:
        """The text of an entry that has these lines."""
        return "\n".join(lines)

    def fields(self, lines: Lines) -> dict[str, str]:
        """By its label, whatever else the agent is given of such an entry. It is reviewed and edited too."""
        return {}

    @property
    def scope(self) -> str:
        """See `Statement.scope`."""
        return PROJECT + self.project if self.project else f"{self.name}:{self.key}"

    def document(self, path: str) -> Document | None:
        found = (one for one in self.documents() if isinstance(one, Document) and one.path == path)
        return next(found, None)

    def absent(self, path: str) -> Document:
        """What is said of one that has no file."""
        return Document(path, "", 0.0)

    # The rest is optional. A source that leaves it out is read-only.

    def writers(self) -> Mapping[str, LineFolder]:
        """By the names that the journal knows them by."""
        return {}

    def require_editable(self, content: Content) -> None:
        """Raises LeftAlone with the cause."""
        if (writer := self.writers().get(self.key)) is None:
            raise LeftAlone(content.path, f"reclaw cannot write to {self.name}")
        writer.require_editable(content.path, content.data)

    def plan(self, content: Content, edits: Sequence[Edit]) -> Plan:
        """Raises Refused if the edits would change anything else."""
        raise LeftAlone(content.path, f"reclaw cannot write to {self.name}")

    def preview(self, content: Content, change: LineChange) -> Plan:
        """What a change that was made elsewhere would come to."""
        raise LeftAlone(content.path, f"reclaw cannot write to {self.name}")

    def synced_notes(self) -> AgentNotes | None:
        """If what `sync` finds is added to it."""
        return None

    def prompt_use(self, content: Content) -> PromptUse | None:
        """For a document that the agent is given in every prompt."""
        return None

    def affected_by(self, path: str) -> Iterable[str]:
        """The documents to read again once a decision has written this file."""
        return (path,)

    def would_list(self, path: str) -> bool:
        """Whether a file there would be one of its documents."""
        return False

    def recent(self, document: str) -> bool:
        """Whether it is among what a new session is handed."""
        return False

    def former_ids(self, content: Content) -> Mapping[str, range]:
        """The ids that earlier releases gave, each with its lines."""
        return {}

    def other_copies(self, texts: Sequence[str]) -> Iterator[str]:
        """The names of the program's own files and tables that hold any of these."""
        yield from ()

    def origin_of(self, content: Content, lines: Lines) -> Origin | None:
        """The session that the agent's own records name for the entry that has these lines."""
        return None

    def backups(self, path: str) -> Iterable[Snapshot]:
        """The copies that the agent's program has kept of a document."""
        return ()

    def given_with(self, path: str, text: str) -> Iterable[str]:
        """The documents that count as given whole, when the agent is given that text of this one."""
        return ()

    def is_logged(self, path: str) -> bool:
        """Whether the agent's logs show every time that it is given this document."""
        return True

    def checks(self) -> Iterator[str]:
        """Warnings for `doctor`."""
        yield from ()
