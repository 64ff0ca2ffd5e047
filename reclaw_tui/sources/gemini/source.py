"""Finding Gemini CLI's memory."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.entries import Document
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.sources.markdown.found import FoundFolder, FoundSource, FoundStore
from reclaw_tui.sources.markdown.instructions import AGENTS, Instructions, shared_instructions
from reclaw_tui.storage.discovery.openclaw_config import table
from reclaw_tui.storage.discovery.places import exists, is_path, name_for
from reclaw_tui.storage.disk import files
from reclaw_tui.text.phrases import counted

_OWN, _INDEX = "GEMINI.md", "MEMORY.md"
_INBOX = (".inbox/private/**/*.patch", ".inbox/global/**/*.patch", "skills/*/SKILL.md", "skills/*.patch")


class _Flat(FoundFolder):
    """What is in its subfolders waits in the inbox."""

    def descends(self, path: str) -> bool:
        return False


class GeminiMemory(FoundStore):
    def __init__(self, key: str, root: Path, project: str) -> None:
        super().__init__(_Flat(key, root), "gemini", (_INDEX, _OWN))
        self.project = project

    def _document(self, path: str, status: os.stat_result) -> Document:
        document = super()._document(path, status)
        is_legacy = path == _OWN and exists(self.root / _INDEX)
        return document._replace(loaded=False, stamp=f"{document.stamp}-") if is_legacy else document


class Gemini(FoundSource):
    name = "gemini"
    beyond_scrub = "Gemini CLI's chats and its inbox"

    def layout(self) -> Sequence[Path]:
        """Under the macOS sandbox, its projects are in the second."""
        return self.home / "tmp", self.home.parent / ".cache" / ".gemini" / "tmp"

    def _names(self) -> tuple[str, ...]:
        """Of its instruction files."""
        named = table(self.read_settings(self.home / "settings.json"), "context").get("fileName")
        given = (name for name in (named if isinstance(named, list) else [named]) if isinstance(name, str))
        return tuple(
            name for name in given if name.endswith(".md") and "/" not in name and is_path(name)
        ) or (_OWN,)

    def find_stores(self) -> Iterator[DocumentStore]:
        for folder, project in self._projects():
            yield GeminiMemory(
                f"{self.key}/{name_for(str(folder.relative_to(self.home.parent)))}",
                folder / "memory",
                project,
            )
            if project.startswith("/") and Path(project) != self.home:
                yield from self.of_project(project)
        yield Instructions(
            self.name, f"{self.key}/instructions", self.home, tuple(dict.fromkeys((_OWN, *self._names())))
        )

    def of_project(self, folder: str) -> Iterator[DocumentStore]:
        own = tuple(name for name in self._names() if name != AGENTS)
        yield Instructions(self.name, f"{self.key}/{name_for(folder)}", Path(folder), own, project=folder)
        if AGENTS in self._names() or Path(folder, _OWN).resolve().name == AGENTS:
            yield shared_instructions(self.name, folder)

    def _projects(self) -> Iterator[tuple[Path, str]]:
        """Each with the folder that it is for, or else with its slug."""
        for root in self.layout():
            registered = table(self.read_settings(root.parent / "projects.json"), "projects")
            paths = {str(slug): path for path, slug in registered.items()}
            for slug in self.folders_in(root):
                with suppress(Unreadable):
                    if slug not in paths and (marker := files.read(root / slug / ".project_root")):
                        paths[slug] = os.fsdecode(marker).strip()
                path = paths.get(slug, "")
                yield root / slug, os.path.realpath(path) if path.startswith("/") and is_path(path) else slug

    def left_waiting(self) -> str:
        roots = (store.root for store in self.document_stores if isinstance(store, GeminiMemory))
        count = sum(1 for root in roots for pattern in _INBOX for _ in root.glob(pattern))
        return f"{counted(count, 'item')} in its own inbox" * bool(count)
