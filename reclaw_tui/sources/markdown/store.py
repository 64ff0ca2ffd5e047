"""What every agent that keeps its memory in Markdown has in common."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace

from reclaw_tui.model.entries import Content, Document, Lines, PromptUse, Role
from reclaw_tui.model.loading import ALWAYS, ON_DEMAND, Load
from reclaw_tui.review.entries.documents import DocumentStore, Reworded, Unlisted
from reclaw_tui.sources.markdown.folder import MarkdownFolder, day_of
from reclaw_tui.sources.markdown.words import reworded
from reclaw_tui.storage.discovery.places import exists
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.folder import version_of
from reclaw_tui.text.lines import with_endings, without_markup


class MarkdownStore(DocumentStore):
    folder: MarkdownFolder

    def __init__(self, folder: MarkdownFolder, name: str, loaded: tuple[str, ...]) -> None:
        super().__init__(folder)
        self.name, self.loaded = name, loaded

    @property
    def is_of_project(self) -> bool:
        return self.is_found and str(self.base) == self.project

    def is_generated(self, path: str) -> bool:
        """Whether the agent's program rewrites the whole file by itself."""
        return False

    def documents(self) -> Iterator[Document | Unlisted]:
        for path, status in self.folder.walk():
            if not isinstance(status, OSError):
                yield self._document(path, status)
            elif not isinstance(status, FileNotFoundError):
                yield Unlisted(path, files.cause_of(status))
            elif not path and self.is_of_project and not exists(self.base):
                # Whoever deleted or unmounted a whole project has not changed what its agent knows.
                yield Unlisted(path, "")

    def document(self, path: str) -> Document | None:
        try:
            return self._document(path, self.folder.locate(path).lstat()) if self.folder.holds(path) else None
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            return Document(path, "", 0.0)

    def _document(self, path: str, status: os.stat_result) -> Document:
        return Document(
            path,
            files.stamp_of(status)
            + (version_of(ascii(load).encode()) if (load := self.load_of(path)) else ""),
            status.st_mtime,
            path in self.loaded,
            day_of(path),
            kind=self.kinds[0],
            inode=(status.st_dev, status.st_ino),
        )

    def content_of(self, path: str, data: bytes | None) -> Content:
        return self._with_roles(self.folder.content(path, data))

    def _with_roles(self, content: Content) -> Content:
        if self.is_generated(content.path):
            old, new = {Role.STATEMENT, Role.TURN}, Role.GENERATED
        elif content.path in self.loaded:
            # Whatever is in every prompt is reviewed, whoever is said to have written it.
            old, new = {Role.GENERATED}, Role.STATEMENT
        else:
            return content
        entries = (entry._replace(role=new) if entry.role in old else entry for entry in content.entries)
        return replace(content, entries=tuple(entries))

    def reworded(self, path: str, lines: Lines, text: str, fields: Mapping[str, str]) -> Reworded:
        return Reworded(reworded(lines, text))

    def prompt_use(self, content: Content) -> PromptUse | None:
        location, lines = self.root / content.path, with_endings(content.data)
        if content.data is None or not ((load := self.load_of(content.path)) or content.path in self.loaded):
            return None
        load = load or Load(location, ALWAYS, "")
        use = load.applied(load.limit.use(location, lines), len(lines))
        if load.drops_markup:
            use = use._replace(dropped=sorted({*range(len(lines))} - {*without_markup(content.lines)}))
        return None if load.when == ON_DEMAND else use


def front_matter(name: str, about: str, **more: str) -> Lines:
    """JSON's strings are YAML's too."""
    fields = {"name": name, "description": json.dumps(about, ensure_ascii=False), **more}
    return "---", *(f"{key}: {value}" for key, value in fields.items()), "---"
