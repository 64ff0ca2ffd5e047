"""A system that describes what its agent loads. What is watched, cut and compared follows from that."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from reclaw_tui.model.items import Progress
from reclaw_tui.model.loading import NEVER, Load, Session
from reclaw_tui.review.abilities import Loading
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.entries.source import DocumentSource
from reclaw_tui.review.source import Findings
from reclaw_tui.sources.markdown.loading.catalogue import Catalogue
from reclaw_tui.sources.markdown.loading.disk import Disk, Shared
from reclaw_tui.sources.markdown.loading.instructions import Instructions
from reclaw_tui.storage.history.folders import Folders, Look
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores

# An idle console spends no more than one part in so many of its time on looking for new files.
_POLL_SHARE = 200


class LoadingSource(DocumentSource, Loading, ABC):
    # The file in its home that is given in every project. Without one, its memory is.
    own_instructions = ""

    def __init__(self, stores: Stores, settings: Settings) -> None:
        super().__init__(stores, settings)
        self.catalogue = Catalogue(self.loads)
        self._own: list[DocumentStore] = []
        self._instructions: dict[Path, Instructions] = {}
        self.document_stores, self._next_poll = self._own, 0.0

    @abstractmethod
    def loads(self, disk: Disk, session: Session) -> Iterable[Load]:
        """The description: every file that the session meets, in the order of loading."""

    @abstractmethod
    def sessions_in(self, folder: Path) -> Iterable[Session]:
        """One for each of its agents."""

    @abstractmethod
    def belong(self, store: Instructions, session: Session) -> None:
        """Say whose a new store is, and where."""

    def prompts(self, folder: Path) -> Iterator[tuple[Session, list[Load]]]:
        for session in self.sessions_in(folder):
            yield session, list(self.loads(Disk(Shared(), is_thorough=True), session))

    def watches(self, path: Path) -> bool:
        return (load := self.catalogue.get(path)) is not None and load.root is not None

    def common_files(self) -> Iterator[tuple[DocumentStore, str]]:
        for store in self._own:
            if not self.own_instructions and store.loaded and (store.is_found or store.agents):
                yield store, store.loaded[0]
            elif self.own_instructions and store.instructs and store.root == store.home:
                paths = self.catalogue.under(store.root)
                first = (path for path in paths if path.startswith(self.own_instructions.partition(".")[0]))
                given = (path for path in first if self.catalogue[store.root / path].when != NEVER)
                yield store, next(given, self.own_instructions)

    @cached_property
    def looks(self) -> list[Look]:
        return [look for look in Folders(self.stores.history).looks() if look.source == self.name]

    def add(self, found: Iterable[DocumentStore]) -> list[DocumentStore]:
        """Returns those that are new."""
        known = len(self._own)
        for store in found:
            if store.key not in self.stores.writers:
                store.loads, self.stores.writers[store.key] = self.catalogue.near, store.folder
                self._own.append(store)
        return self._own[known:]

    def open(self, found: Iterable[DocumentStore]) -> None:
        """Add them to a backend that is running."""
        for store in self.add(found):
            self.adopt(store)

    def instructions_at(self, root: Path, session: Session) -> Instructions:
        if root not in self._instructions:
            self._instructions[root] = Instructions(self.name, root, self.catalogue)
            self.belong(self._instructions[root], session)
        return self._instructions[root]

    def look_around(self) -> None:
        """Describe again what has changed, and open the stores that this calls for."""
        self.catalogue.refresh()
        roots = (pair for pair in self.catalogue.roots.items() if self.catalogue.under(pair[0]))
        self.open([self.instructions_at(*pair) for pair in roots])

    def discover(self, due_only: bool) -> Iterator[Progress]:
        if not due_only or time.monotonic() >= self._next_poll:
            started = time.thread_time()
            # The first time there is much to describe, and keys are answered in between.
            for _ in () if self._next_poll else self.catalogue.refreshing():
                yield Progress("Checking the files", 0)
            self.look_around()
            self._next_poll = time.monotonic() + min((time.thread_time() - started) * _POLL_SHARE, 10)
            yield Progress("Checking the files", 0)

    def stores_at(self, root: Path) -> list[DocumentStore]:
        """For an import. A folder that the description looks in may have no store yet."""
        self.catalogue.refresh()
        if session := self.catalogue.roots.get(root):
            self.open([self.instructions_at(root, session)])
        return [store for store in self._own if store.root == root]

    def check(self, findings: Findings) -> None:
        super().check(findings)
        findings.warnings += (
            f"{path} cannot be read, so the agent's defaults are assumed: {why}."
            for path, why in self.catalogue.unread.items()
        )
        findings.warnings += (
            f"{load.path} is not loaded: {load.why}."
            for load in self.catalogue.values()
            if load.is_unread and load.when == NEVER
        )
        findings.warnings += (
            f"{load.path} is {load.why}, and is not watched: only .md and .txt files are read."
            for load in self.catalogue.values()
            if load.is_unread and load.is_import and load.when != NEVER
        )
