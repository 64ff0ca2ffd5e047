"""One memory folder: an index, and the topic files that it names."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from reclaw_tui.model.changes import checksum
from reclaw_tui.model.entries import Content, Document, Entry, Lines, PromptUse, Role
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.logs.traces import NamedSession
from reclaw_tui.review.entries.documents import NewFile, Reworded, Unlisted
from reclaw_tui.sources.claude_code.index import INDEX, Index, line_for, links_in, names_in
from reclaw_tui.sources.claude_code.projects import Project
from reclaw_tui.sources.claude_code.topic import Topic
from reclaw_tui.sources.markdown.found import FoundFolder, FoundStore
from reclaw_tui.sources.markdown.store import front_matter
from reclaw_tui.storage.disk import files
from reclaw_tui.text.lines import lines_in

_UNINDEXED = "Neither MEMORY.md nor any file that it leads to names it, so the agent is never told of it"


class MemoryFolder(FoundFolder):
    @contextmanager
    def writing(self, path: str, sides: list[bytes | None]) -> Iterator[None]:
        yield
        # The agent is told a memory's age by its file's time, so one that comes back must not seem new.
        with suppress(OSError):
            if path != INDEX and sides[1] and (modified := Topic("", lines_in(sides[1])).modified):
                os.utime(self.locate(path), (modified, modified))


class ClaudeMemory(FoundStore):
    index_path = INDEX

    def __init__(self, key: str, root: Path, project: Project | None = None) -> None:
        super().__init__(MemoryFolder(key, root), "claude-code", (INDEX,))
        self.project, self.is_orphaned = project or ("", False)
        self._index: tuple[str, Index | None] = ("", None)
        # Of its files when they were last listed, and the topics that nothing led to then.
        self._stamps: list[str] = []
        self._unreached: tuple[object, set[str]] = None, set()

    @property
    def scope(self) -> str:
        return super().scope if self.project else f"{self.name}:"

    @property
    def index(self) -> Index | None:
        """None if there is none that can be read."""
        location = self.folder.locate(INDEX)
        if self._index[0] != (stamp := files.stamp_at(location)):
            self._index = stamp, None
            with suppress(Unreadable):
                self._index = stamp, Index(location, lines_in(self.folder.read(INDEX))) if stamp else None
        return self._index[1]

    def topics(self) -> list[str]:
        return sorted(path for path, status in self.folder.walk() if path != INDEX and path.endswith(".md"))

    def documents(self) -> Iterator[Document | Unlisted]:
        index, listing = self.index, list(super().documents())
        self._stamps = [one.stamp for one in listing if isinstance(one, Document)]
        return (self._described(one, index) if isinstance(one, Document) else one for one in listing)

    def document(self, path: str) -> Document | None:
        found = super().document(path)
        return found and self._described(found, self.index)

    def absent(self, path: str) -> Document:
        return super().absent(path)._replace(is_one_entry=path != INDEX)

    def _described(self, document: Document, index: Index | None) -> Document:
        """Each stamp covers what the other files decide about this one."""
        path = document.path
        if path == INDEX:
            facts: object = index and [
                name for name in index.places if os.path.lexists(f"{self.root}/{name}")
            ]
        else:
            facts = index and (index.line_of(path), index.names(path), index.is_cut(path))
            facts = facts, index and self._is_reached(path, index)
            document = document._replace(loaded=not index or index.names(path), day=None, is_one_entry=True)
        stamp = (
            checksum(
                ascii(
                    (facts, self.project, self.is_orphaned, (load := self.load_of(INDEX)) and load.why)
                ).encode()
            )
            or ""
        )
        return document._replace(stamp=document.stamp + stamp[:12])

    def content_of(self, path: str, data: bytes | None) -> Content:
        if path == INDEX:
            return super().content_of(path, data)
        return self._topic(path, data, index.line_of(path) if (index := self.index) else "")

    def given_with(self, path: str, text: str) -> Iterable[str]:
        return links_in(text) if path == INDEX else [path]

    def origin_of(self, content: Content, lines: Lines) -> NamedSession | None:
        session = Topic("", lines).value("originSessionId") if content.path != INDEX else ""
        return (
            NamedSession(session, "its front matter, which names the session that made the file")
            if session
            else None
        )

    def remarks(self, path: str, entry: Entry) -> Iterator[tuple[str, str]]:
        if self.is_orphaned and entry.role.is_content:
            yield "orphaned", f"The folder of its project, {self.project}, is gone, so no session loads it"
        if path != INDEX and (index := self.index):
            if why := Topic(index.line_of(path), entry.lines).contradiction():
                yield "conflict", why
            if not self._is_reached(path, index):
                yield "unindexed", _UNINDEXED

    def _is_reached(self, path: str, index: Index) -> bool:
        """From the index, or from any file that is. Files are read only if the index does not name it."""
        if index.names(path):
            return True
        if self._unreached[0] != (state := (index, self._stamps)):
            unreached, texts = set(self.topics()), [index]
            while texts and unreached:
                for name in list(filter(texts.pop().names, unreached)):
                    unreached.remove(name)
                    with suppress(Unreadable):
                        texts.append(Index(self.root / name, lines_in(self.folder.read(name))))
            self._unreached = state, unreached
        return path not in self._unreached[1]

    def links_in(self, path: str, text: str) -> list[list[str]]:
        """In the index, a bare name is a topic's, unless the project has such a file."""
        bare = names_in(text) if path == INDEX else ()
        own = ([name] for name in bare if not (self.project and os.path.lexists(f"{self.project}/{name}")))
        return list({paths[0]: paths for paths in (*own, *super().links_in(path, text))}.values())

    def _topic(self, path: str, data: bytes | None, index_line: str) -> Content:
        topic = Topic(index_line, lines_in(data))
        if not any(map(str.strip, topic.file)):
            return Content(path, data, topic.file, ())
        entry = Entry(
            topic.text,
            topic.file,
            0,
            time=topic.modified,
            claim=topic.claim,
            aside="\n".join(topic.fields.values()),
        )
        return Content(path, data, topic.file, (entry._replace(timed=entry.time is not None),))

    def _with_roles(self, content: Content) -> Content:
        about = {
            number: path for path, number in Index(self.root, content.lines).places.items() if path != INDEX
        }

        def described(entry: Entry) -> Entry:
            if (
                (path := about.get(entry.start, ""))
                and self.would_list(path)
                and os.path.lexists(self.root / path)
            ):
                return entry._replace(role=Role.PART, about=path)
            return entry._replace(about=path)

        return replace(content, entries=tuple(map(described, super()._with_roles(content).entries)))

    def fields(self, path: str, lines: Lines) -> dict[str, str]:
        return (
            {} if path == INDEX else Topic(index.line_of(path) if (index := self.index) else "", lines).fields
        )

    def new_file(self, name: str, about: str) -> NewFile:
        return NewFile(f"{name}.md", (*front_matter(name, about, type="project"), ""))

    def pointer_to(self, file: Path, title: str, about: str) -> Lines:
        return (f"- {line_for(file.relative_to(self.root).as_posix(), title, about)}",)

    def prompt_use(self, content: Content) -> PromptUse | None:
        if (index := self.index) is None:
            return None
        index = (
            index
            if content.path != INDEX or content.lines == index.lines
            else Index(index.use.location, content.lines)
        )
        use = load.applied(index.use, len(index.lines)) if (load := self.load_of(INDEX)) else index.use
        if content.path == INDEX:
            return use
        return use._replace(cut=range(1) if use.left_out or index.is_cut(content.path) else range(0))

    def reworded(self, path: str, lines: Lines, text: str, fields: Mapping[str, str]) -> Reworded:
        if path == INDEX:
            return super().reworded(path, lines, text, fields)
        old = Topic(index.line_of(path) if (index := self.index) else "", lines)
        new = old.edited(path, text, fields)
        return Reworded(new.file, new.index_line if new.index_line != old.index_line else None)
