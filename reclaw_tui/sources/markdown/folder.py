"""A folder of Markdown files: listing them, and reading their entries."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, tzinfo
from pathlib import Path

from reclaw_tui.model.entries import Content
from reclaw_tui.storage.disk.note_folder import NoteFolder
from reclaw_tui.text.lines import lines_in

_DAILY = re.compile(r"(?:.*/)?([12]\d{3}-\d\d-\d\d)(?:\D[^/]*)?\.md")
# A decision reads a file, then its result, and then that again from the disk.
_REMEMBERED = 4


def day_of(path: str) -> date | None:
    try:
        return date.fromisoformat(daily[1]) if (daily := _DAILY.fullmatch(path)) else None
    except ValueError:
        return None


class MarkdownFolder(NoteFolder):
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
        if known := next((one for one in self._parsed if (one.path, one.data) == (path, data)), None):
            return known
        # The parser takes as long to load as the console does to draw its first frame.
        from reclaw_tui.sources.markdown.reader import entries_in

        lines = lines_in(data)
        content = Content(path, data, lines, entries_in(lines, day_of(path), self.zone))
        self._parsed = [content, *self._parsed[: _REMEMBERED - 1]]
        return content
