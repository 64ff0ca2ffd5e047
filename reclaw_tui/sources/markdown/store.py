"""What every agent that keeps its memory in Markdown has in common."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from reclaw_tui.model.changes import LineChange
from reclaw_tui.model.entries import Content, Document, Edit, Lines, Plan, PromptUse, Role
from reclaw_tui.review.entries.documents import DocumentStore, Unlisted
from reclaw_tui.sources.markdown.folder import MarkdownFolder, day_of
from reclaw_tui.sources.markdown.hunks import stretches_of
from reclaw_tui.sources.markdown.words import words_of
from reclaw_tui.storage import files
from reclaw_tui.storage.line_folder import LineFolder


class MarkdownStore(DocumentStore):
    def __init__(self, folder: MarkdownFolder, name: str, loaded: tuple[str, ...]) -> None:
        super().__init__(folder.name, folder.root)
        self.folder, self.name, self.loaded = folder, name, loaded

    def is_generated(self, path: str) -> bool:
        """Whether the agent's program rewrites the whole file by itself."""
        return False

    def documents(self) -> Iterator[Document | Unlisted]:
        for path, status in self.folder.walk():
            if not isinstance(status, OSError):
                yield self._document(path, status)
            elif not path or not isinstance(status, FileNotFoundError):
                yield Unlisted(path, "" if isinstance(status, FileNotFoundError) else files.cause_of(status))

    def document(self, path: str) -> Document | None:
        try:
            return self._document(path, self.folder.locate(path).lstat()) if self.folder.holds(path) else None
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            return Document(path, "", 0.0)

    def _document(self, path: str, status: os.stat_result) -> Document:
        return Document(path, files.stamp_of(status), status.st_mtime, path in self.loaded, day_of(path))

    def would_list(self, path: str) -> bool:
        return not path.startswith(("/", "..")) and self.folder.holds(path)

    def read(self, path: str) -> Content:
        return self.content_of(path, self.folder.read(path))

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

    def words(self, lines: Lines) -> str:
        return words_of(lines)

    def writers(self) -> Mapping[str, LineFolder]:
        return {self.key: self.folder}

    def plan(self, content: Content, edits: Sequence[Edit]) -> Plan:
        return self.preview(content, self.folder.plan(content, edits))

    def preview(self, content: Content, change: LineChange) -> Plan:
        result = self.content_of(content.path, self.folder.fit(change, content.data)[1])
        return Plan((change,), result, tuple(stretches_of(change, content, result)))

    def prompt_use(self, content: Content) -> PromptUse | None:
        is_loaded = content.data is not None and content.path in self.loaded
        return PromptUse(self.root / content.path, len("\n".join(content.lines)), 0) if is_loaded else None
