"""An agent's notes: MEMORY.md, and the daily files in `memory/`."""

import codecs
import os
import re
from collections.abc import Mapping
from datetime import date

from reclaw_tui.model import limits
from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.notes import NoteEntry
from reclaw_tui.stores.discovery.places import Places, exists
from reclaw_tui.stores.folder import LeftAlone, SharedFolder, Stored
from reclaw_tui.stores.openclaw import note_edits
from reclaw_tui.stores.openclaw.agents import Agent, find_agents
from reclaw_tui.stores.openclaw.note_entries import entries_in
from reclaw_tui.stores.openclaw.provenance import Provenance
from reclaw_tui.text.decoding import decode

LONG_TERM = "MEMORY.md"
_DAILY = re.compile(r"memory/([12]\d{3}-\d\d-\d\d)(?:-[^/]*)?\.md")
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# What OpenClaw injects of one file by default, before and since it moved its sessions to SQLite.
_INJECTED_BEFORE, _INJECTED_SINCE = 12_000, 20_000
_MOST_REVIEW_FILES = 9

Entries = tuple[NoteEntry, ...]


def notes_of(places: Places) -> dict[str, "Notes"]:
    if places.state_dir is None:
        return {}
    agents = find_agents(places)
    provenance = Provenance(places.state_dir.path, (agent.workspace for agent in agents))
    return {agent.id: Notes(agent, provenance) for agent in agents}


def day_of(path: str) -> date | None:
    try:
        return date.fromisoformat(daily[1]) if (daily := _DAILY.fullmatch(path)) else None
    except ValueError:
        return None


def _lines(content: bytes) -> list[str]:
    """Numbered as `bytes.splitlines` numbers them, which is how they are edited."""
    try:
        content = decode(content).encode()
    except ValueError:
        content = content.removeprefix(codecs.BOM_UTF8)
    return [line.decode(errors="replace") for line in content.splitlines()]


class Notes(SharedFolder[Entries]):
    largest = limits.LARGEST_AGENT_NOTES

    def __init__(self, agent: Agent, provenance: Provenance) -> None:
        super().__init__(agent.workspace)
        self.name = f"notes/{agent.id}"
        self.agent = agent
        self._provenance = provenance

    def holds(self, path: str) -> bool:
        return path == LONG_TERM or day_of(path) is not None

    def descends(self, path: str) -> bool:
        return path == "memory"

    def listing(self) -> dict[str, str]:
        """Each note's stamp. `memory` is often a link to a folder that is synced elsewhere."""
        linked = (self.root / "memory").is_symlink()
        found = {**dict(self.stamps()), **(dict(self.stamps("memory/")) if linked else {})}
        return {path: stamp for path, stamp in found.items() if self.holds(path)}

    def modified(self, path: str) -> float:
        try:
            return self.locate(path).lstat().st_mtime
        except OSError:
            return 0.0

    def parse(self, path: str, content: bytes) -> Entries:
        return tuple(entries_in(_lines(content)))

    def fields(self, content: bytes) -> Mapping[str, object]:
        return {entry.text: "there" for entry in entries_in(_lines(content))}

    def transplant(self, names: list[str], source: bytes, content: bytes) -> bytes:
        raise NotImplementedError("Notes are rebased by their lines.")

    def mark(self, path: str) -> str:
        """See `Provenance.mark`."""
        return self._provenance.mark(self.root, path, self.read(path))

    def obstacle(self, path: str) -> str:
        """Why the file must be left alone, as a clause; blank if it may be edited."""
        try:
            content = self.read(path)
        except Unreadable as error:
            return str(error)
        if content is not None and not os.access(self.locate(path), os.W_OK):
            return "you may not write to it"
        return self._obstacle(path, content)

    def obstacle_to_own_lines(self, path: str) -> str:
        """The same, for a file that we have added to."""
        ours = "-review" in path and self._is_ours(path) and os.access(self.locate(path), os.W_OK)
        return "" if ours else self.obstacle(path)

    def _obstacle(self, path: str, content: bytes | None) -> str:
        if content and content.startswith(_WIDE_MARKS):
            return "it is not UTF-8 text"
        try:
            tracked = self._provenance.mark(self.root, path, content)
        except Unreadable as error:
            return f"OpenClaw may track it, and {error}"
        return "OpenClaw tracks it, and would stop trusting it after an outside edit" if tracked else ""

    def injected_chars(self) -> int:
        newer = exists(self.agent.database)
        return self.agent.injected_chars or (_INJECTED_SINCE if newer else _INJECTED_BEFORE)

    def destinations(self, moment: float, *, lasting: bool) -> tuple[list[str], dict[str, str]]:
        """The files that an item goes to, and those that are left alone, each with the reason."""
        day = f"memory/{self.agent.local(moment):%Y-%m-%d}"
        wanted = [f"{day}.md", *([LONG_TERM] if lasting else [])]
        spared = {path: why for path in wanted if (why := self.obstacle(path))}
        paths = [path for path in wanted if path not in spared]
        if spared:
            ours = [f"{day}-review{f'-{n}' if n > 1 else ''}.md" for n in range(1, _MOST_REVIEW_FILES + 1)]
            paths += next(([path] for path in ours if self._is_ours(path)), [])
        return paths, spared

    def _is_ours(self, path: str) -> bool:
        """A review file is taken to be untracked unless a record says otherwise."""
        try:
            self.read(path)
        except Unreadable:
            return False
        try:
            return not self.mark(path)
        except Unreadable:
            return True

    def addition(self, path: str, channel: str, text: str, moment: float) -> FileChange | None:
        """None if the note has that line already."""
        tag = re.sub(r"[^\w-]+", "-", channel).strip("-") or "chat"
        line = f"- [{tag}] ".encode() + note_edits.one_line(text)
        daily = f"{note_edits.DAILY_HEADING}{self.agent.local(moment):%H:%M}"
        heading = note_edits.LASTING_HEADING if path == LONG_TERM else daily
        before = self.read(path)
        if line in (before or b"").splitlines():
            return None
        return self.writing(path, before, note_edits.appended(before, heading.encode(), [line]))

    def deletion(self, stored: Stored[Entries], entry: NoteEntry) -> FileChange:
        return self.change(stored, note_edits.without(stored.content, entry.start, entry.end))

    def has_reached(self, change: FileChange, current: bytes | None) -> bool:
        return note_edits.has_reached(change.before, change.after, current)

    def rebase(self, change: FileChange, current: bytes | None) -> bytes | None:
        """Only our own lines come or go. A file that we made goes too, if nothing else is in it."""
        if current == change.before:
            after = change.after
        else:
            after = note_edits.carried_over(change.before, change.after, current)
            if not after.strip() and (change.after is None or current is None):
                after = None
        if after == current or ("-review" in change.path and self._is_ours(change.path)):
            return after
        if why := self._obstacle(change.path, current):
            raise LeftAlone(f"{change.path} was left alone: {why}.")
        return after
