"""A folder of documents, each with many entries. Search, flags, changes, undo and scrub follow from it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.entries import Content, Document, Entry, Lines, PromptUse
from reclaw_tui.model.loading import Load
from reclaw_tui.model.logs.traces import NamedSession, Snapshot
from reclaw_tui.model.statements import PROJECT
from reclaw_tui.storage.agent_notes import AgentNotes
from reclaw_tui.storage.disk.note_folder import NoteFolder
from reclaw_tui.text.links import linked_files
from reclaw_tui.text.phrases import abbreviated


class Reworded(NamedTuple):
    lines: Lines
    # If that changes too, the line that stands for its file in the index. A blank one goes.
    index_line: str | None = None


class NewFile(NamedTuple):
    """One that the agent reads on demand."""

    path: str
    # What stands above its text.
    head: Lines = ()


class Unlisted(NamedTuple):
    """A folder that cannot be listed. What is known of the documents in it stays as it is."""

    # Relative and with a final slash, or blank for the root.
    prefix: str
    # Blank if there is nothing to tell.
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
    # If its source can give it to another project, the name under which it is filed.
    slug = ""
    # It instructs the agent, and is not what that remembers.
    instructs = False
    # Its agent rewrites its files from elsewhere, so what is added to them would not last.
    is_rewritten = False
    # The kinds of file that it lists. Each has its own first look, so that a new kind floods nobody.
    kinds: tuple[str, ...] = ("memory",)
    # If each of its other documents is one entry with a line in one of them, that one.
    index_path = ""
    # What stands between two entries, if that is always the same.
    separator = ""

    def __init__(self, folder: NoteFolder) -> None:
        self.folder, self.key, self.root = folder, folder.name, folder.root
        # Its agent's home. What appears there after the first look is an addition.
        self.home = self.root
        # The home, the project or the workspace that it moves with.
        self.base = self.root
        # Which of an agent's subagents it belongs to.
        self.subagent = ""
        # From a file and a project, what its source's description says of that file.
        self.loads: Callable[[Path, str], Load | None] = lambda _path, _project: None

    @property
    def owner(self) -> str:
        """Its agent, as people call it."""
        return f"{self.name} {PurePath(self.project).name}".rstrip() + f"/{self.subagent}" * bool(
            self.subagent
        )

    @abstractmethod
    def documents(self) -> Iterable[Document | Unlisted]:
        """Without reading them: the console asks about once a second."""

    def read(self, path: str) -> Content:
        """Raises Unreadable with the cause."""
        return self.content_of(path, self.folder.read(path))

    @abstractmethod
    def content_of(self, path: str, data: bytes | None) -> Content:
        """What a file there would say, if it held these bytes."""

    def fields(self, path: str, lines: Lines) -> dict[str, str]:
        """By its label, whatever else the agent is given of such an entry. It is edited too."""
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
        return Document(path, "", 0.0, path in self.loaded)

    @abstractmethod
    def reworded(self, path: str, lines: Lines, text: str, fields: Mapping[str, str]) -> Reworded:
        """An entry that says that text instead. `fields` has those of its fields that change too."""

    # The rest is optional.

    def index_of(self, path: str) -> str:
        """The document in which a line may stand for this one. That line comes and goes with it."""
        return self.index_path * (path != self.index_path)

    def front_of(self, path: str) -> str:
        """Its index, if it has one, and else itself: the document through which the agent learns of it."""
        return self.index_of(path) or path

    def lines_for(self, text: str) -> Lines:
        """A new entry that says that."""
        first, *rest = text.strip().removeprefix("- ").split("\n")
        return f"- {first}", *(line and f"  {line}" for line in rest)

    def new_file(self, name: str, about: str) -> NewFile | None:
        """If it has a place for one. The name is fit for a path."""
        return None

    def pointer_to(self, file: Path, title: str, about: str) -> Lines:
        """An entry that tells the agent of a file that it is not given."""
        is_near = file.is_relative_to(self.root) and not self.is_found
        return self.lines_for(
            f"{title}: read {file.relative_to(self.root) if is_near else abbreviated(file)}"
        )

    def remarks(self, path: str, entry: Entry) -> Iterable[tuple[str, str]]:
        """The flags that only this store can tell of an entry, each with its reason."""
        return ()

    def load_of(self, path: str) -> Load | None:
        """What its agent's description says of a document. Of memory, it names only what is in the prompt."""
        return self.loads(self.root / path, self.project) if self.instructs or path in self.loaded else None

    def is_exported(self, path: str) -> bool:
        """Whether an import could tell where it belongs."""
        return not ((load := self.load_of(path)) and (load.is_indirect or load.is_managed))

    def links_in(self, path: str, text: str) -> list[list[str]]:
        """For each document that a text there names, the paths that it could mean."""
        return linked_files(text, path)

    def require_room(self, before: Content, after: Content) -> None:
        """Raises Refused if an edit of ours would take a file over a limit that its agent enforces."""
        return

    def accompanying(self, before: Content, after: Content) -> Iterable[FileChange]:
        """What else must be written, for a decision that changes a file so to last."""
        return ()

    def synced_notes(self) -> AgentNotes | None:
        """If what `sync` finds is added to it."""
        return None

    def prompt_use(self, content: Content) -> PromptUse | None:
        """For a document that the agent is given in every prompt."""
        return None

    def would_list(self, path: str) -> bool:
        """Whether a file there would be one of its documents."""
        return not path.startswith(("/", "..")) and self.folder.holds(path)

    def recent(self, document: str) -> bool:
        """Whether it is among what a new session is handed."""
        return False

    def other_copies(self, texts: Sequence[str]) -> Iterator[str]:
        """The names of the program's own files and tables that hold any of these."""
        yield from ()

    def origin_of(self, content: Content, lines: Lines) -> NamedSession | None:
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
