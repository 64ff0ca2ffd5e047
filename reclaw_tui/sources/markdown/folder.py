"""A folder of Markdown files: listing them, reading their entries, and planning changes to their lines."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, tzinfo
from pathlib import Path

from reclaw_tui.model import limits
from reclaw_tui.model.changes import FileChange, LineChange, checksum
from reclaw_tui.model.entries import Content, Edit, Insert, Remove, Reword
from reclaw_tui.model.errors import Refused, Stale, Unreadable
from reclaw_tui.sources.markdown import hunks, words
from reclaw_tui.sources.markdown.lines import lines_in
from reclaw_tui.sources.markdown.outline import Block, Outline
from reclaw_tui.sources.markdown.rebase import Rebase
from reclaw_tui.storage.line_folder import LineFolder

_DAILY = re.compile(r"(?:.*/)?([12]\d{3}-\d\d-\d\d)(?:\D[^/]*)?\.md")
# A decision reads a file, then its result, and then that again from the disk.
_REMEMBERED = 4


def day_of(path: str) -> date | None:
    try:
        return date.fromisoformat(daily[1]) if (daily := _DAILY.fullmatch(path)) else None
    except ValueError:
        return None


class MarkdownFolder(LineFolder):
    """Every `*.md` outside hidden folders. An agent's own folder narrows that."""

    def __init__(self, name: str, root: Path) -> None:
        super().__init__(name, root)
        self._parsed: list[Content] = []

    @property
    def zone(self) -> tzinfo | None:
        """Of the times that the files state; None is the host's."""
        return None

    def holds(self, path: str) -> bool:
        *folders, name = path.split("/")
        above = ("/".join(folders[: n + 1]) for n in range(len(folders)))
        return name.endswith(".md") and self.is_memory(path) and all(map(self.descends, above))

    def descends(self, path: str) -> bool:
        return not path.rpartition("/")[2].startswith(".")

    def follows(self, path: str) -> bool:
        """Whether a link to a folder is followed here."""
        return False

    def walk(self, prefix: str = "") -> Iterator[tuple[str, os.stat_result | OSError]]:
        """Every file of memory; and every folder that cannot be listed, with the error."""
        try:
            with os.scandir(self.root / prefix) as listing:
                found = list(listing)
        except OSError as error:
            yield prefix, error
            return
        for entry in found:
            path = prefix + entry.name
            # It may be gone by now.
            with suppress(FileNotFoundError):
                if entry.is_dir(follow_symlinks=self.follows(path)):
                    yield from self.walk(f"{path}/") if self.descends(path) else ()
                elif entry.name.endswith(".md") and self.is_memory(path):
                    yield path, self.locate(path).lstat() if entry.is_symlink() else entry.stat()

    def is_memory(self, path: str) -> bool:
        """Of a Markdown file in a folder that is read."""
        return not path.rpartition("/")[2].startswith(".")

    def searched(self) -> tuple[list[Path], list[Path]]:
        return [self.root / path for path, status in self.walk() if not isinstance(status, OSError)], []

    def content(self, path: str, data: bytes | None) -> Content:
        """Raises Unreadable with the cause."""
        if known := next((one for one in self._parsed if (one.path, one.data) == (path, data)), None):
            return known
        # The parser takes as long to load as the console does to draw its first frame.
        from reclaw_tui.sources.markdown.reader import entries_in

        lines = lines_in(data)
        content = Content(path, data, lines, entries_in(lines, day_of(path), self.zone))
        self._parsed = [content, *self._parsed[: _REMEMBERED - 1]]
        return content

    def plan(self, content: Content, edits: Sequence[Edit]) -> LineChange:
        outline = Outline(content)
        made: dict[Insert, Block] = {}

        def named(which: int | Insert | None) -> Block | None:
            return (
                made[which]
                if isinstance(which, Insert)
                else None
                if which is None
                else outline.entries[which]
            )

        for edit in edits:
            if isinstance(edit, Insert):
                after, before = named(edit.after), named(edit.before)
                sibling = next((b for b in (after, before) if b and words.BULLET.match(b.new[0])), None)
                is_listed = sibling and words.BULLET.match(edit.lines[0])
                lines = words.reindented(edit.lines, sibling.new[0]) if sibling and is_listed else edit.lines
                made[edit] = outline.insert(lines, named(edit.parent), after, before, edit.gap)
            else:
                block, own = outline.entries[edit.place], content.entries[edit.place].lines
                if isinstance(edit, Remove):
                    outline.remove(block, edit.with_blank_lines, edit.with_blank_lines)
                elif isinstance(edit, Reword):
                    outline.replace(block, words.reworded(own, edit.text))
                else:
                    outline.replace(block, words.reindented(edit.lines, own[0]))
        return self._finished(content, outline)[0]

    def _finished(self, content: Content, outline: Outline) -> tuple[LineChange, Content]:
        def parse(data: bytes) -> Content:
            # Never what we would then refuse to read, since that could not be undone.
            if len(data) > self.largest:
                raise Refused(f"{self.locate(content.path)} would be {limits.too_large(self.largest)}.")
            return self.content(content.path, data)

        result, runs = outline.result(parse)
        changed = hunks.hunks_of(content, result, runs)
        return LineChange(
            self.name, content.path, changed, checksum(content.data), checksum(result.data)
        ), result

    def fit(self, change: LineChange, current: bytes | None) -> tuple[LineChange, bytes | None]:
        if checksum(current) == change.before:
            return change, None if change.after is None else hunks.applied(change.hunks, current)
        content = self._current(change.path, current)
        rebase = Rebase(content)
        rebase.carry_out(change.hunks, change.optional)
        try:
            fitted, result = self._finished(content, rebase.outline)
        except Refused as error:
            raise Stale(str(error)) from None
        # A file that we made goes too, if nothing else is in it.
        data = None if not result.entries and None in (change.after, current) else result.data
        return replace(fitted, after=checksum(data), optional=change.optional), data

    def has_reached(self, change: LineChange, current: bytes | None) -> bool:
        if (found := checksum(current)) in (change.before, change.after):
            return found == change.after
        return all(map(Rebase(self._current(change.path, current)).has_reached, change.hunks))

    def converted(self, change: FileChange) -> LineChange:
        before, after = (self._current(change.path, side) for side in (change.before, change.after))
        changed = hunks.hunks_of(before, after, list(hunks.runs_between(before, after)))
        return LineChange(
            change.folder, change.path, changed, checksum(change.before), checksum(change.after)
        )

    def _current(self, path: str, data: bytes | None) -> Content:
        try:
            return self.content(path, data)
        except Unreadable as error:
            raise Refused(f"Cannot read {self.locate(path)}: {error}.") from None
