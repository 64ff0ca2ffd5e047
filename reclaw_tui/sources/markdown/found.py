"""What the agents that are found in the home folder have in common."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path

from reclaw_tui.model.loading import Session
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.sources.markdown.folder import MarkdownFolder
from reclaw_tui.sources.markdown.loading.disk import Disk, Shared
from reclaw_tui.sources.markdown.loading.instructions import KIND, Instructions
from reclaw_tui.sources.markdown.loading.source import LoadingSource
from reclaw_tui.sources.markdown.store import MarkdownStore
from reclaw_tui.storage.discovery.agent_homes import IN_WORKSPACES
from reclaw_tui.storage.discovery.checkouts import git_root, project_at
from reclaw_tui.storage.discovery.places import Place, exists, expand, key_of
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.history.folders import real
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores


class FoundFolder(MarkdownFolder):
    def locate(self, path: str) -> Path:
        return files.followed(super().locate(path))


class FoundStore(MarkdownStore):
    is_found = True


class FoundSource(LoadingSource, ABC):
    is_found = True

    def __init__(self, stores: Stores, settings: Settings) -> None:
        super().__init__(stores, settings)
        self.found = stores.places.agents[self.name]
        self.home = self.found.path
        # The start of its stores' keys.
        self.key = f"{self.name}/{key_of(self.home)}"
        # For the settings that say where its stores are.
        self.disk = Disk(Shared())
        self._layout, self._is_tidied = self._stamp(), False
        # Where it has worked, by its own records or by ours.
        self.folders_worked_in: dict[Path, None] = {}
        self.add(self._find())

    @abstractmethod
    def find_stores(self) -> Iterable[DocumentStore]:
        """Of memory: those that it has now, and those in which it may yet write."""

    def working_folders(self) -> Iterable[Path]:
        """It is asked after `find_stores`."""
        return ()

    def own_sessions(self) -> list[Session]:
        """What it loads wherever it works."""
        return [Session(self.name, self.home)]

    def sessions_in(self, folder: Path) -> list[Session]:
        return [session._replace(folder=folder) for session in self.own_sessions()]

    def layout(self) -> Sequence[Path]:
        """What changes when there is a new store."""
        return ()

    def _stamp(self) -> list[str]:
        return list(map(files.stamp_at, self.layout()))

    def _find(self) -> list[DocumentStore]:
        self.disk, self.project_at = Disk(Shared()), cache(project_at)
        stores = list(self.find_stores())
        return [*stores, *self._work_in(self.working_folders())]

    def _work_in(self, folders: Iterable[Path]) -> list[Instructions]:
        self.folders_worked_in |= dict.fromkeys(folders)
        parents = {Path(self.project_at(folder)).parent for folder in self.folders_worked_in}
        above = {one for parent in parents for one in (parent, *parent.parents)}
        own, self._above = self.own_sessions(), above
        there = [Session(self.name, self.home, folder) for folder in self.folders_worked_in]
        self.catalogue.sessions = [*own, *there]
        return [self.instructions_at(one.folder or one.home, one) for one in self.catalogue.sessions]

    def belong(self, store: Instructions, session: Session) -> None:
        store.is_found, store.is_above = True, store.root in self._above
        if session.folder and not (store.root.is_relative_to(self.home) and self.found.why != IN_WORKSPACES):
            checkout = git_root(session.folder) or session.folder
            is_own = store.root.is_relative_to(checkout)
            # Several projects may import what lies outside them all.
            store.project = str(store.root) if store.is_above else self.project_at(session.folder) * is_own
            # A worktree has its own copy of what its main checkout has.
            store.subagent = checkout.name * (
                is_own and (checkout / ".git").is_file() and str(checkout) != store.project
            )

    def add(self, found: Iterable[DocumentStore]) -> list[DocumentStore]:
        for store in (new := super().add(found)):
            is_in_project = store.project.startswith("/") and store.root.is_relative_to(store.project)
            outside = Path(store.project) if is_in_project else store.root
            store.base = (
                max(self.home, store.root.parent) if store.root.is_relative_to(self.home) else outside
            )
            # Memory that comes after the first look is an addition, even where there was none.
            store.home, store.kinds = self.home, tuple(dict.fromkeys((*store.kinds, "memory")))
        return new

    def add_former(self) -> None:
        """It is taken to work where its files were once seen, unless another session looks there."""
        homes = {look.path for look in self.looks if look.is_of_home}
        if real(self.home) not in homes or self.found.why == IN_WORKSPACES:
            return
        seen = {look.path for look in self.looks if look.kind == KIND} - homes
        others = (
            Path(os.fsdecode(path)) for path in sorted(seen - {one.folder.real_root for one in self._own})
        )
        if roots := [root for root in others if exists(root) and self.stores.files.under(root)]:
            self.catalogue.refresh()
            looked_in = {root: self.catalogue.roots[root] for root in roots if root in self.catalogue.roots}
            self.add([self.instructions_at(*pair) for pair in looked_in.items()])
            self.add(self._work_in(root for root in roots if root not in looked_in))

    def folders_in(self, path: Path) -> list[str]:
        """With those that once had memory in them, which may wait as removed."""
        return sorted({*folders_in(path), *self._once_in.get(os.path.realpath(path), ())})

    @cached_property
    def _once_in(self) -> dict[str, set[str]]:
        """For a store's root, and for the folder above it, as an agent may keep one in each."""
        found: dict[str, set[str]] = {}
        roots = {Path(os.fsdecode(look.path)) for look in self.looks}
        for folder in (one for root in roots for one in (root, root.parent)):
            found.setdefault(str(folder.parent), set()).add(folder.name)
        return found

    def stores_for(self, agent: str, root: str, project: str) -> list[DocumentStore]:
        folder = self.home / root if root.startswith("./") else expand(root, Path.home())
        if project and _may_be_project(Path(project)):
            self.open(
                self._work_in(
                    [Path(project), *[folder] * (folder.is_relative_to(project) and _may_be_project(folder))]
                )
            )
        if not any(store.root == folder for store in self._own):
            for path in (folder, folder.parent):
                self._once_in.setdefault(os.path.realpath(path.parent), set()).add(path.name)
            self.open(self._find())
        return self.stores_at(folder)

    def look_around(self) -> None:
        if self._layout != (stamp := self._stamp()):
            self._layout = stamp
            self.open(self._find())
        super().look_around()
        if not self._is_tidied:
            self.queues.entries.scanner.drop_closed(self.name)
            self._is_tidied = True

    def places(self) -> list[tuple[str, Place]]:
        return [(self.name, self.found)]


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
