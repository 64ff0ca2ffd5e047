"""Finding Gemini CLI's memory."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.loading import Load, Session
from reclaw_tui.review.entries.documents import DocumentStore, NewFile
from reclaw_tui.sources.gemini import loading
from reclaw_tui.sources.markdown.found import FoundFolder, FoundSource, FoundStore
from reclaw_tui.sources.markdown.loading.disk import Disk
from reclaw_tui.storage.discovery.openclaw_config import parse_json5, table
from reclaw_tui.storage.discovery.places import is_path, name_for
from reclaw_tui.storage.disk import files
from reclaw_tui.text.phrases import counted

_INBOX = (".inbox/private/**/*.patch", ".inbox/global/**/*.patch", "skills/*/SKILL.md", "skills/*.patch")


class _Flat(FoundFolder):
    """What is in its subfolders waits in the inbox."""

    def descends(self, path: str) -> bool:
        return False


class GeminiMemory(FoundStore):
    def __init__(self, key: str, root: Path, project: str) -> None:
        super().__init__(_Flat(key, root), "gemini", (loading.INDEX, loading.OWN))
        self.project = project

    def new_file(self, name: str, about: str) -> NewFile:
        return NewFile(f"{name}.md")


class Gemini(FoundSource):
    name = "gemini"
    own_instructions = loading.OWN
    beyond_scrub = "Gemini CLI's chats and its inbox"

    def layout(self) -> Sequence[Path]:
        """Under the macOS sandbox, its projects are in the second."""
        return self.home / "tmp", self.home.parent / ".cache" / ".gemini" / "tmp"

    def loads(self, disk: Disk, session: Session) -> Iterator[Load]:
        return loading.loads(disk, session, self._memories.get(str(session.folder)))

    def find_stores(self) -> Iterator[DocumentStore]:
        self._memories: dict[str, Path] = {}
        for folder, project in self._projects():
            self._memories.setdefault(project, folder / "memory")
            key = f"{self.key}/{name_for(str(folder.relative_to(self.home.parent)))}"
            yield GeminiMemory(key, folder / "memory", project)

    def working_folders(self) -> list[Path]:
        return [
            Path(project) for project in self._memories if project[0] == "/" and Path(project) != self.home
        ]

    def _projects(self) -> Iterator[tuple[Path, str]]:
        """Each with the folder that it is for, or else with its slug."""
        for root in self.layout():
            registered = table(self.disk.settings(root.parent / "projects.json", parse_json5), "projects")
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
