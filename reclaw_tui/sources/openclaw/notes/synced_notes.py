"""The lines that an accepted item of `sync` adds to an agent's notes."""

import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from datetime import datetime

from reclaw_tui.model.changes import LineChange
from reclaw_tui.model.clock import now
from reclaw_tui.model.entries import Content, Edit, Insert, Remove, Replace, Role
from reclaw_tui.model.errors import LeftAlone, Stale, Unreadable
from reclaw_tui.sources.markdown.lines import bare, with_endings
from reclaw_tui.sources.markdown.words import level_of
from reclaw_tui.sources.openclaw.notes.folder import LONG_TERM, WorkspaceFolder
from reclaw_tui.text.safe import one_line

_DAILY_HEADING, _LASTING_HEADING = "## Session Sync — ", "## From the channels"
_MOST_REVIEW_FILES = 9


def _plain(text: str) -> str:
    """With no comment: stored text must not make a heading or one of OpenClaw's markers."""
    return one_line(text).replace("<!--", "<! --")


class SyncedNotes:
    def __init__(self, folder: WorkspaceFolder) -> None:
        self._folder = folder
        self.name = folder.name

    def destinations(self, moment: float, *, lasting: bool) -> tuple[list[str], dict[str, str]]:
        day = f"memory/{datetime.fromtimestamp(moment, self._folder.zone):%Y-%m-%d}"
        wanted = [f"{day}.md", *([LONG_TERM] if lasting else [])]
        spared = {path: why for path in wanted if (why := self._obstacle(path))}
        paths = [path for path in wanted if path not in spared]
        if spared:
            ours = [f"{day}-review{f'-{n}' if n > 1 else ''}.md" for n in range(1, _MOST_REVIEW_FILES + 1)]
            paths += next(([path] for path in ours if not self._obstacle(path)), [])
        return paths, spared

    def _obstacle(self, path: str) -> str:
        try:
            with_endings(data := self._folder.read(path))
            self._folder.require_editable(path, data)
        except Unreadable as error:
            return str(error)
        except LeftAlone as error:
            return error.why
        distrusted = self._folder.can_tell(path) and self._folder.mark(path, data) in ("untrusted", "edited")
        return "OpenClaw tracks it and does not trust it, so the line would not be used" if distrusted else ""

    def _edited(self, content: Content, edits: Sequence[Edit]) -> bytes | None:
        if not edits:
            return content.data
        return self._folder.fit(self._folder.plan(content, edits), content.data)[1]

    def with_item(
        self, path: str, data: bytes | None, channel: str, text: str, moment: float
    ) -> bytes | None:
        tag = re.sub(r"[^\w-]+", "-", channel).strip("-") or "chat"
        return self._appended(path, data, [f"- [{tag}] {_plain(text)}"], moment)

    def _appended(self, path: str, data: bytes | None, lines: Iterable[str], moment: float) -> bytes | None:
        content = self._folder.content(path, data)
        if not (lines := [line for line in lines if line not in content.lines]):
            return data
        clock = datetime.fromtimestamp(moment, self._folder.zone)
        title = _LASTING_HEADING if path == LONG_TERM else f"{_DAILY_HEADING}{clock:%H:%M}"
        headings = {n: entry.lines for n, entry in enumerate(content.entries) if entry.role is Role.HEADING}
        last = max(headings, default=None)
        if last is not None and headings[last] == (title,):
            return self._edited(content, [Insert((line,), last) for line in lines])
        top = max((n for n, own in headings.items() if level_of(own) == 1), default=None)
        heading = Insert((title,), top, gap=1)
        added = (Insert((line,), heading, gap=int(n == 0)) for n, line in enumerate(lines))
        return self._edited(content, [heading, *added])

    @staticmethod
    def _places(content: Content, lines: Set[str]) -> list[int]:
        """Of the first copy of each."""
        found = {entry.lines[0]: n for n, entry in reversed(list(enumerate(content.entries)))}
        return sorted(found[line] for line in lines if line in found)

    def without(self, path: str, data: bytes | None, lines: Set[str]) -> bytes | None:
        content = self._folder.content(path, data)
        places, entries = self._places(content, lines), content.entries
        # A bare line that another program appended has joined ours, and stays.
        edits: list[Edit] = [
            Replace(n, entries[n].lines[1:]) if entries[n].lines[1:] else Remove(n) for n in places
        ]
        gone = {edit.place for edit in edits if isinstance(edit, Remove)}
        emptied = {entries[n].parent for n in gone} - {
            e.parent for n, e in enumerate(entries) if n not in gone
        }
        ours = [
            n
            for n in emptied
            if n is not None and entries[n].lines[0].startswith((_DAILY_HEADING, _LASTING_HEADING))
        ]
        return self._edited(content, [*edits, *(Remove(n, with_blank_lines=True) for n in ours)])

    def reworded(self, path: str, data: bytes | None, lines: Set[str], text: str) -> bytes | None:
        content = self._folder.content(path, data)
        owns = {n: content.entries[n].lines for n in self._places(content, lines)}
        edits = [
            Replace(n, (f"{own[0].partition('] ')[0]}] {_plain(text)}", *own[1:])) for n, own in owns.items()
        ]
        return self._edited(content, edits)

    def put_back(self, path: str, data: bytes | None, lines: Set[str], removal: LineChange) -> bytes | None:
        if not (lacking := lines - set(bare(with_endings(data)))):
            return data
        undoing = removal.reversed()
        own = [
            replace(hunk, removed=())
            for hunk in undoing.hunks
            if any(line in lacking or line.startswith("#") for line in bare(hunk.added))
        ]
        try:
            return self._folder.fit(replace(undoing, hunks=tuple(own), before="", after=""), data)[1]
        except Stale:
            return self._appended(path, data, sorted(lacking), now())
