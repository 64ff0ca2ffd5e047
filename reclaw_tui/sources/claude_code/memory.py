"""One memory folder: an index, and the topic files that it names."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reclaw_tui.model.changes import LineChange, checksum
from reclaw_tui.model.entries import (
    Content,
    Document,
    Edit,
    Entry,
    Insert,
    Lines,
    Plan,
    PromptUse,
    Remove,
    Replace,
    Reword,
    Role,
)
from reclaw_tui.model.errors import Refused, Stale, Unreadable
from reclaw_tui.model.traces import Origin
from reclaw_tui.review.entries.documents import Unlisted
from reclaw_tui.sources.claude_code.index import INDEX, Index, links_in
from reclaw_tui.sources.claude_code.projects import Project
from reclaw_tui.sources.claude_code.topic import Topic, is_topic
from reclaw_tui.sources.markdown import hunks
from reclaw_tui.sources.markdown.found import FoundFolder, FoundStore
from reclaw_tui.sources.markdown.lines import encoded, lines_in, with_endings
from reclaw_tui.storage import files, shared_files
from reclaw_tui.storage.discovery.places import exists

_UNINDEXED = "MEMORY.md does not name it, so the agent is never told of it"


class MemoryFolder(FoundFolder):
    """A topic file is changed as a whole, and the index by its lines."""

    def fit(self, change: LineChange, current: bytes | None) -> tuple[LineChange, bytes | None]:
        if change.path == INDEX and current is None and change.before is not None:
            # Claude Code makes it anew from the topic files.
            return replace(change, hunks=(), before=None, after=None), None
        if change.path == INDEX:
            return super().fit(change, current)
        # Not by its checksum, which a scrub leaves behind as it changes the file and the journal alike.
        if with_endings(current) == list(change.hunks[0].removed):
            data = hunks.result_of_whole(change)
            return hunks.whole(self.name, change.path, current, data), data
        raise Stale(f"{change.path} {'is gone' if current is None else 'has been written'} since.")

    def has_reached(self, change: LineChange, current: bytes | None) -> bool:
        return (
            super().has_reached(change, current)
            if change.path == INDEX
            else checksum(current) == change.after
        )

    def update(self, path: str, temporary: Path, edit: shared_files.Edit) -> None:
        super().update(path, temporary, edit)
        # The agent is told a memory's age by its file's time, so one that comes back must not seem new.
        with suppress(OSError, Unreadable):
            if path != INDEX and (modified := Topic("", lines_in(self.read(path))).modified):
                os.utime(self.locate(path), (modified, modified))


class Memory(FoundStore):
    def __init__(self, key: str, root: Path, project: Project | None = None) -> None:
        super().__init__(MemoryFolder(key, root), "claude-code", (INDEX,))
        self.project, self.is_orphaned = project or ("", False)
        self._index: tuple[str, Index | None] = ("", None)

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
        listed, index = list(super().documents()), self.index
        topics = {one.path for one in listed if isinstance(one, Document)}
        for one in listed:
            if isinstance(one, Document):
                yield self._described(one, index, topics)
            elif one.why or not exists(self.root.parent):
                # If only the folder itself is gone, its memory was deleted.
                yield one

    def document(self, path: str) -> Document | None:
        found = super().document(path)
        return found and self._described(found, self.index, set(self.topics()) if path == INDEX else set())

    def absent(self, path: str) -> Document:
        return super().absent(path)._replace(is_one_entry=path != INDEX)

    def _described(self, document: Document, index: Index | None, topics: set[str]) -> Document:
        """Each stamp covers what the other files decide about this one."""
        path = document.path
        if path == INDEX:
            facts: object = sorted(index.attached(topics)) if index else ()
        else:
            facts = index and (index.line_of(path), index.names(path), index.is_cut(path))
            document = document._replace(loaded=not index or index.names(path), day=None, is_one_entry=True)
        stamp = checksum(ascii((facts, self.project, self.is_orphaned)).encode()) or ""
        return document._replace(stamp=document.stamp + stamp[:12])

    def content_of(self, path: str, data: bytes | None) -> Content:
        if path == INDEX:
            return super().content_of(path, data)
        return self._topic(path, data, index.line_of(path) if (index := self.index) else "")

    def given_with(self, path: str, text: str) -> Iterable[str]:
        return links_in(text) if path == INDEX else [path]

    def origin_of(self, content: Content, lines: Lines) -> Origin | None:
        session = Topic.of(lines).value("originSessionId") if is_topic(lines) else ""
        return (
            Origin(session, "its front matter, which names the session that made the file")
            if session
            else None
        )

    def _remarks(self) -> tuple[tuple[str, str], ...]:
        why = f"The folder of its project, {self.project}, is gone, so no session loads it"
        return (("orphaned", why),) * self.is_orphaned

    def _topic(self, path: str, data: bytes | None, index_line: str) -> Content:
        if data is None:
            return Content(path, None, (), ())
        topic, index = Topic(index_line, lines_in(data)), self.index
        found = (
            ("conflict", topic.contradiction()),
            ("unindexed", _UNINDEXED if index and not (index_line or index.names(path)) else ""),
        )
        remarks = (*(remark for remark in found if remark[1]), *self._remarks())
        entry = Entry(topic.text, topic.lines, 0, time=topic.modified, claim=topic.claim, remarks=remarks)
        return Content(path, data, topic.file, (entry._replace(timed=entry.time is not None),))

    def _with_roles(self, content: Content) -> Content:
        attached = Index(self.root, content.lines).attached(set(self.topics()))
        entries = (
            entry._replace(role=Role.PART)
            if entry.start in attached
            else entry._replace(remarks=self._remarks() * entry.role.is_content)
            for entry in super()._with_roles(content).entries
        )
        return replace(content, entries=tuple(entries))

    def words(self, lines: Lines) -> str:
        return Topic.of(lines).text if is_topic(lines) else super().words(lines)

    def fields(self, lines: Lines) -> dict[str, str]:
        return Topic.of(lines).fields if is_topic(lines) else {}

    def prompt_use(self, content: Content) -> PromptUse | None:
        if (index := self.index) is None or content.path == INDEX:
            return index.use if index else None
        return index.use._replace(cut=range(1) if index.is_cut(content.path) else range(0))

    def affected_by(self, path: str) -> Iterable[str]:
        """A line that comes or goes moves the cut, which the next look at the folder sees."""
        return {path, INDEX}

    def plan(self, content: Content, edits: Sequence[Edit]) -> Plan:
        if content.path == INDEX:
            return super().plan(content, edits)
        (edit,), path = edits, content.path
        old = Topic.of(content.entries[0].lines) if content.entries else None
        if isinstance(edit, Reword):
            assert old is not None
            new: Topic | None = old.edited(path, edit.text, dict(edit.fields))
        else:
            new = None if isinstance(edit, Remove) else Topic.of(edit.lines)
        data = (
            content.data if new and old and new.file == old.file else new and _written(new.file, content.data)
        )
        line = new.index_line if new and self.index else ""
        changes = [hunks.whole(self.key, path, content.data, data)] if data != content.data else []
        changes += self._index_changes(path, line)
        places = list(range(len(content.entries))), [0] * bool(new)
        return Plan(tuple(changes), self._topic(path, data, line), (places,))

    def _index_changes(self, path: str, line: str) -> list[LineChange]:
        """Where there is no index, none is made: Claude Code would take it for the whole."""
        content, index = self.folder.content(INDEX, self._index_data()), self.index
        if index is None or index.line_of(path) == line:
            return []
        starts = {entry.start: place for place, entry in enumerate(content.entries)}
        place = starts.get(index.places.get(path, -1))
        if place is not None:
            edit: Edit = Replace(place, (line,)) if line else Remove(place)
        elif line:
            last = starts.get(max(index.places.values(), default=-1))
            edit = Insert((line,), None if last is None else content.entries[last].parent, last)
        else:
            raise Refused(f"The line of {path} is part of another entry of {INDEX}; edit that one first.")
        return [self.folder.plan(content, [edit])]

    def _index_data(self) -> bytes | None:
        """Raises Refused, since a topic must not change without its line."""
        try:
            lines_in(data := self.folder.read(INDEX))
        except Unreadable as error:
            raise Refused(f"Cannot read {self.folder.locate(INDEX)}: {error}.") from None
        return data


def _written(lines: Lines, like: bytes | None) -> bytes:
    ending = "\r\n" if like and like.partition(b"\n")[0].endswith(b"\r") else "\n"
    return encoded((line + ending for line in lines), like)
