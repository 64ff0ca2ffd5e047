"""A system that keeps its memory in folders of Markdown, and needs no rules of its own."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path

from reclaw_tui.review.entries.source import DocumentSource
from reclaw_tui.sources.markdown.folder import MarkdownFolder
from reclaw_tui.sources.markdown.store import MarkdownStore
from reclaw_tui.storage.discovery.places import key_of
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores


class MarkdownSource(DocumentSource, ABC):
    # The paths, within each root, of the files that the agent is given in every prompt.
    loaded: tuple[str, ...] = ()

    def __init__(self, stores: Stores, settings: Settings) -> None:
        super().__init__(stores, settings)
        folders = (MarkdownFolder(f"{self.name}/{key_of(root)}", root) for root in self.roots())
        self.document_stores = [MarkdownStore(folder, self.name, self.loaded) for folder in folders]

    @abstractmethod
    def roots(self) -> Iterable[Path]:
        """Its folders on this host. Every Markdown file in them is memory."""
