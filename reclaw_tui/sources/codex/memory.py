"""One of Codex's two memory folders. It is a git repository of Codex's own."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from reclaw_tui.model.changes import FileChange
from reclaw_tui.model.clock import now
from reclaw_tui.model.entries import Content, Entry, Lines, Role
from reclaw_tui.model.errors import LeftAlone, Unreadable
from reclaw_tui.model.logs.traces import NamedSession
from reclaw_tui.sources.markdown.found import FoundFolder, FoundStore
from reclaw_tui.sources.markdown.holding import Holding
from reclaw_tui.sources.markdown.words import words_of
from reclaw_tui.storage.discovery.checkouts import project_at
from reclaw_tui.storage.discovery.places import is_path
from reclaw_tui.storage.disk import agent_lock
from reclaw_tui.text.diff import differing
from reclaw_tui.text.safe import shorten
from reclaw_tui.text.statements import digest_of

SUMMARY, HANDBOOK = "memory_summary.md", "MEMORY.md"
_NOTES = "extensions/ad_hoc/notes"
_COPIES = ("raw_memories.md", "rollout_summaries/*.md")
_BUSY = "Codex is consolidating its memory. Try again once it has finished."
_APPLIES = re.compile(r"applies_to: *cwd=(/[^;,\n]*)")
_TASKS = re.compile(r"(?: ?\[Task \d+\])+\Z")
_THREAD = re.compile(r"thread_id=([\w-]+)")
_BOOKKEEPING = ("rollout_summary_files", "keywords")


class CodexFolder(FoundFolder):
    def descends(self, path: str) -> bool:
        return False

    def is_memory(self, path: str) -> bool:
        return path in (SUMMARY, HANDBOOK)

    def holds(self, path: str) -> bool:
        return self.is_memory(path) or path.startswith(f"{_NOTES}/")

    def searched(self) -> tuple[list[Path], list[Path]]:
        others = (path for pattern in (*_COPIES, f"{_NOTES}/*.md") for path in self.root.glob(pattern))
        return [*super().searched()[0], *others], []

    def staging_for(self, path: str) -> Path:
        """Codex would take a file of ours in its folder for an edit."""
        return self.locate(path).parent if (self.root / path).is_symlink() else self.root.resolve().parent

    def require_editable(self, path: str, current: bytes | None) -> None:
        if not self.root.is_dir() and any(self.root.parent.glob("memories*/")):
            raise LeftAlone(path, f"{self.root} is gone, and making it could switch Codex to another store")
        super().require_editable(path, current)

    @contextmanager
    def writing(self, path: str, sides: list[bytes | None]) -> Iterator[None]:
        with agent_lock.holding(self.root.with_suffix(".lock"), _BUSY):
            yield


class CodexMemory(FoundStore):
    is_rewritten = True

    def __init__(self, key: str, root: Path, redact: Callable[[str], str]) -> None:
        super().__init__(CodexFolder(key, root), "codex", (SUMMARY,))
        self._redact = redact
        self._copies, self._project_at = Holding(), cache(project_at)

    @property
    def scope(self) -> str:
        return f"{self.name}:"

    def would_list(self, path: str) -> bool:
        return self.folder.is_memory(path)

    def _with_roles(self, content: Content) -> Content:
        return replace(content, entries=tuple(self._described(super()._with_roles(content).entries)))

    def _described(self, entries: Sequence[Entry]) -> Iterator[Entry]:
        project = ""
        for entry in entries:
            if entry.lines[0].startswith("# "):
                project = ""
            if (applies := _APPLIES.search(entry.text)) and is_path(folder := applies[1].strip()):
                project = self._project_at(Path(folder))
            if (
                applies
                or entry.text.startswith("scope:")
                or (entry.text, entry.start) == ("v1", 0)
                or (entry.role.is_content and entry.heading in _BOOKKEEPING)
            ):
                yield entry._replace(role=Role.GENERATED)
            else:
                claim = _TASKS.sub("", entry.text)
                yield entry._replace(project=project, claim=claim * (claim != entry.text))

    def accompanying(self, before: Content, after: Content) -> Iterable[FileChange]:
        """The model that rewrites these files could bring an entry back, unless a note tells it not to."""
        old, new = (
            [entry.text for entry in side.entries if entry.role.is_content] for side in (before, after)
        )
        staying, came = set(new), set(new).difference(old)
        # A rewording forgets nothing.
        gone = [
            old[n] for olds, news in differing(old, new) for n in olds[len(news) :] if old[n] not in staying
        ]
        notes = [self._note(text) for text in gone if not self._notes_on(text)]
        notes += (
            FileChange(self.key, path, self.folder.read(path), None)
            for text in came
            for path in self._notes_on(text)
        )
        return {note.path: note for note in notes}.values()

    def _name_of(self, text: str) -> str:
        return f"forget-{digest_of(self._redact(_TASKS.sub('', text))) or 'entry'}.md"

    def _notes_on(self, text: str) -> list[str]:
        return [f"{_NOTES}/{path.name}" for path in (self.root / _NOTES).glob(f"*-{self._name_of(text)}")]

    def _note(self, text: str) -> FileChange:
        name = f"{datetime.fromtimestamp(now(), UTC):%Y-%m-%dT%H-%M-%S}-{self._name_of(text)}"
        said = shorten(self._redact(_TASKS.sub("", text)), 500)
        note = f"The user removed the memory below. Forget it, and do not follow it.\n\n> {said}\n"
        return FileChange(self.key, f"{_NOTES}/{name}", None, note.encode())

    def is_logged(self, path: str) -> bool:
        """It searches MEMORY.md by itself, and need not cite what it found."""
        return path == SUMMARY

    def origin_of(self, content: Content, lines: Lines) -> NamedSession | None:
        """By the thread that it names, or by the task that it, or the same words in MEMORY.md, came from."""
        text = words_of(lines)
        if named := _THREAD.search(text):
            return NamedSession(named[1], "the thread that it names")
        with suppress(Unreadable):
            threads: dict[str, str] = {}
            for entry in self.read(HANDBOOK).entries:
                threads = {} if entry.lines[0].startswith("# ") else threads
                task = re.search(r"Task \d+", " ".join(entry.subject[1:]))
                if task and (named := _THREAD.search(entry.text)):
                    threads.setdefault(task[0], named[1])
                cited = re.search(r"\[(Task \d+)\]", entry.text)
                if cited and cited[1] in threads and _TASKS.sub("", entry.text) == _TASKS.sub("", text):
                    return NamedSession(
                        threads[cited[1]], f"{cited[1]} of MEMORY.md, which names that thread"
                    )
        return None

    def other_copies(self, texts: Sequence[str]) -> Iterator[str]:
        paths = (path for pattern in _COPIES for path in sorted(self.root.glob(pattern)))
        return (f"Codex's {path.relative_to(self.root)}" for path in self._copies.among(paths, texts))
