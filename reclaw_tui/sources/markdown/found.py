"""What the agents that are found in the home folder have in common."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.items import Progress
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.source import DocumentSource
from reclaw_tui.review.source import Findings
from reclaw_tui.sources.markdown.folder import MarkdownFolder
from reclaw_tui.sources.markdown.store import MarkdownStore
from reclaw_tui.storage.discovery.agent_homes import IN_WORKSPACES
from reclaw_tui.storage.discovery.places import Place, exists, expand, key_of
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.json_files import JsonObject, parse_object
from reclaw_tui.storage.history.folders import Folders, Look, real
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores

_KINDS = {"memory", "instructions"}


class FoundFolder(MarkdownFolder):
    def locate(self, path: str) -> Path:
        return files.followed(super().locate(path))


class FoundStore(MarkdownStore):
    is_found = True


class FoundSource(DocumentSource, ABC):
    is_found = True

    def __init__(self, stores: Stores, settings: Settings) -> None:
        super().__init__(stores, settings)
        self.found = stores.places.agents[self.name]
        self.home = self.found.path
        # The start of its stores' keys.
        self.key = f"{self.name}/{key_of(self.home)}"
        # By the file of settings that could not be read, why.
        self._unread: dict[Path, str] = {}
        self._layout, self._is_tidied = self._stamp(), False
        self._own: list[DocumentStore] = []
        self.document_stores = self._own
        self._adopt(self.find_stores())

    def add_former(self) -> None:
        self._adopt([store for folder in self._former_projects() for store in self.of_project(folder)])

    @abstractmethod
    def find_stores(self) -> Iterable[DocumentStore]:
        """Those that it has now, and those in which it may yet write."""

    @cached_property
    def _looks(self) -> list[Look]:
        return [look for look in Folders(self.stores.history).looks() if look.source == self.name]

    def _former_projects(self) -> Iterator[str]:
        """Those whose instructions were once seen, though the agent's records do not name them now."""
        homes = {look.path for look in self._looks if look.is_of_home}
        if real(self.home) in homes and self.found.why != IN_WORKSPACES:
            folders = {look.path for look in self._looks if look.path == look.base} - homes
            for folder in sorted(map(os.fsdecode, folders - {store.folder.real_root for store in self._own})):
                if exists(Path(folder)) and self.stores.files.under(Path(folder)):
                    yield folder

    def folders_in(self, path: Path) -> list[str]:
        """With those that once had memory in them, which may wait as removed."""
        return sorted({*folders_in(path), *self._once_in.get(os.path.realpath(path), ())})

    @cached_property
    def _once_in(self) -> dict[str, set[str]]:
        """For a store's root, and for the folder above it, as an agent may keep one in each."""
        found: dict[str, set[str]] = {}
        roots = {Path(os.fsdecode(look.path)) for look in self._looks}
        for folder in (one for root in roots for one in (root, root.parent)):
            found.setdefault(str(folder.parent), set()).add(folder.name)
        return found

    def layout(self) -> Sequence[Path]:
        """What changes when there is a new store."""
        return ()

    def _stamp(self) -> list[str]:
        return list(map(files.stamp_at, self.layout()))

    def _adopt(self, found: Iterable[DocumentStore]) -> list[DocumentStore]:
        """Several agents may read one file, which the first of them lists."""
        known = len(self._own)
        for store in found:
            if store.key not in self.stores.writers:
                is_in_project = store.project.startswith("/") and store.root.is_relative_to(store.project)
                is_in_home = store.root.is_relative_to(self.home)
                outside = Path(store.project) if is_in_project else store.root
                store.base = max(self.home, store.root.parent) if is_in_home else outside
                store.home, store.kinds = self.home, (*store.kinds, *(_KINDS - set(store.kinds)))
                self.stores.writers[store.key] = store.folder
                self._own.append(store)
        return self._own[known:]

    def open(self, found: Iterable[DocumentStore]) -> None:
        for store in self._adopt(found):
            self.adopt(store)

    def of_project(self, folder: str) -> Iterable[DocumentStore]:
        """What it would keep for a project that it has not worked in yet."""
        return ()

    def stores_for(self, agent: str, root: str, project: str) -> list[DocumentStore]:
        folder = self.home / root if root.startswith("./") else expand(root, Path.home())
        if not any(store.root == folder for store in self._own):
            for path in (folder, folder.parent):
                self._once_in.setdefault(os.path.realpath(path.parent), set()).add(path.name)
            self.open(self.find_stores())
        if project and _may_be_project(Path(project)):
            self.open(self.of_project(project))
        return [store for store in self._own if store.root == folder]

    def discover(self) -> Iterator[Progress]:
        if self._layout != (stamp := self._stamp()):
            self._layout = stamp
            self.open(self.find_stores())
        if not self._is_tidied:
            self.queues.entries.scanner.drop_closed(self.name)
            self._is_tidied = True
        yield from ()

    def places(self) -> list[tuple[str, Place]]:
        return [(self.name, self.found)]

    def check(self, findings: Findings) -> None:
        super().check(findings)
        findings.warnings += (
            f"{path} cannot be read, so memory that it locates is not found: {why}."
            for path, why in self._unread.items()
        )

    def read_settings(self, path: Path | str) -> JsonObject:
        """A JSON file of the agent's. Without it, the defaults hold."""
        try:
            return parse_object(data) if (data := files.read(path, follow_links=True)) else {}
        except Unreadable as error:
            self.note_unread(Path(path), error)
            return {}

    def note_unread(self, path: Path, why: object) -> None:
        self._unread[path] = str(why)


def _may_be_project(folder: Path) -> bool:
    """A plain folder in the user's home, or a checkout anywhere else."""
    home = Path.home()
    is_plain = folder.is_relative_to(home) and "/." not in f"/{folder.relative_to(home)}"
    return is_plain or (folder != home and exists(folder / ".git"))


def folders_in(path: Path) -> list[str]:
    """Their names, but for hidden ones. There are none where we may not look."""
    try:
        with os.scandir(path) as listing:
            return sorted(
                entry.name for entry in listing if entry.is_dir() and not entry.name.startswith(".")
            )
    except OSError:
        return []


def project_at(folder: Path) -> str:
    """What agents that work anywhere in it share: its git root, if it has one below the home folder."""
    homes = (Path.home(), Path(folder.anchor))
    roots = (one for one in (folder, *folder.parents) if one not in homes and exists(one / ".git"))
    return os.path.realpath(next(roots, folder))
