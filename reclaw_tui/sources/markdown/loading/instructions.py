"""The instruction files and skills under one folder. Which those are, their agent's description says."""

import os
from collections.abc import Iterator
from contextlib import suppress
from errno import EACCES
from pathlib import Path

from reclaw_tui.model.entries import Document, Entry
from reclaw_tui.model.errors import LeftAlone
from reclaw_tui.model.loading import ON_DEMAND
from reclaw_tui.model.statements import ABOVE
from reclaw_tui.review.entries.documents import NewFile
from reclaw_tui.sources.markdown.folder import MarkdownFolder
from reclaw_tui.sources.markdown.loading.catalogue import Catalogue
from reclaw_tui.sources.markdown.loading.disk import SKILL
from reclaw_tui.sources.markdown.store import MarkdownStore, front_matter
from reclaw_tui.storage.discovery.places import exists, key_of
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.disk.access import Access
from reclaw_tui.storage.disk.shared_files import Edit, Updates

KIND = "instructions"


class _Described(MarkdownFolder):
    def __init__(self, name: str, root: Path, catalogue: Catalogue) -> None:
        super().__init__(name, root)
        self._catalogue = catalogue

    def locate(self, path: str) -> Path:
        return files.followed(super().locate(path))

    def holds(self, path: str) -> bool:
        """A decision can be undone, though its file is no longer loaded."""
        return path.endswith((".md", ".txt"))

    def follows(self, path: str) -> bool:
        return True

    def walk(self, prefix: str = "") -> Iterator[tuple[str, os.stat_result | OSError]]:
        if not os.access(self.root, os.X_OK):
            yield (
                "",
                PermissionError(EACCES, os.strerror(EACCES)) if exists(self.root) else FileNotFoundError(),
            )
        for path in self._catalogue.under(self.root):
            with suppress(OSError):
                yield path, self.locate(path).lstat()

    def update(
        self, path: str, staged_as: str, edit: Edit, updates: Updates, access: Access | None = None
    ) -> None:
        """A file that we make is watched at once."""
        super().update(path, staged_as, edit, updates, access)
        if self.root / path not in self._catalogue:
            self._catalogue.refresh()

    def tidy_after(self, path: str) -> None:
        """A skill that has gone leaves no empty folder."""
        with suppress(OSError):
            for folder in Path(path).parents:
                if "skills" in folder.parent.parts:
                    (self.root / folder).rmdir()

    def require_editable(self, path: str, current: bytes | None) -> None:
        if (load := self._catalogue.get(self.root / path)) and load.is_managed:
            raise LeftAlone(path, "an administrator manages it")
        super().require_editable(path, current)


class Instructions(MarkdownStore):
    kinds = (KIND,)
    instructs = True

    def __init__(self, source: str, root: Path, catalogue: Catalogue) -> None:
        super().__init__(_Described(f"{source}/{key_of(root)}/{KIND}", root, catalogue), source, ())
        self.loads, self._catalogue = catalogue.near, catalogue
        # Its files are loaded in the projects below it too.
        self.is_above = False
        # If it is not that of the memory stores of its source.
        self.label, self.own_scope = "", ""

    @property
    def owner(self) -> str:
        return self.label or super().owner

    @property
    def scope(self) -> str:
        if self.own_scope or not self.project:
            return self.own_scope or f"{self.name}:"
        return ABOVE + self.project if self.is_above else super().scope

    def would_list(self, path: str) -> bool:
        return super().would_list(path) and self._catalogue.root_of(self.root / path) == self.root

    def _document(self, path: str, status: os.stat_result) -> Document:
        # Another agent may list a shared file next time.
        document = super()._document(path, status)
        return self._as_instruction(
            document._replace(stamp=f"{document.stamp}{self.name}{self.is_above:d}", changed=status.st_ctime)
        )

    def absent(self, path: str) -> Document:
        return self._as_instruction(super().absent(path))

    def _as_instruction(self, document: Document) -> Document:
        load = self.load_of(document.path)
        is_skill = load.when == ON_DEMAND and not load.paths if load else "skills/" in document.path
        return document._replace(loaded=not is_skill, authored=True, day=None, kind=KIND)

    def new_file(self, name: str, about: str) -> NewFile | None:
        """A skill, in the first of the usual places that its agent looks in."""
        paths = (f"{folder}skills/{name}/{SKILL}" for folder in ("", ".claude/", ".agents/"))
        path = next(filter(self.would_list, paths), None)
        return NewFile(path, (*front_matter(name, about), "")) if path else None

    def links_in(self, path: str, text: str) -> list[list[str]]:
        """What these files link to is the project's, and no memory."""
        return []

    def remarks(self, path: str, entry: Entry) -> Iterator[tuple[str, str]]:
        for name in load.broken if (load := self.load_of(path)) else ():
            if f"@{name}" in entry.text:
                yield "broken-link", f"It imports {name}, and there is no such file beside {Path(path).name}"
