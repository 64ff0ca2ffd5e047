"""Instruction files that people write, such as CLAUDE.md. Nothing else beside them is read."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.entries import Content, Document, PromptUse
from reclaw_tui.sources.markdown.found import FoundFolder, FoundStore
from reclaw_tui.storage.discovery.places import exists, name_for

AGENTS = "AGENTS.md"
_USUAL = (AGENTS, "CLAUDE.md", "GEMINI.md")


class _Named(FoundFolder):
    def __init__(self, name: str, root: Path, names: tuple[str, ...], rules: str) -> None:
        super().__init__(name, root)
        self._names, self._rules = names, rules

    def holds(self, path: str) -> bool:
        return path in self._names or bool(
            self._rules and path.startswith(self._rules) and path.endswith(".md")
        )

    def walk(self, prefix: str = "") -> Iterator[tuple[str, os.stat_result | OSError]]:
        if prefix:
            yield from super().walk(prefix)
        elif not os.access(self.root, os.X_OK):
            yield (
                "",
                PermissionError(errno.EACCES, os.strerror(errno.EACCES))
                if exists(self.root)
                else FileNotFoundError(),
            )
        else:
            for name in (name for name in self._names if os.path.lexists(f"{self.root}/{name}")):
                with suppress(OSError):
                    real = self.locate(name)
                    # One file often goes by several of these names, and is listed under its own.
                    if real.name == Path(name).name or real.name not in _USUAL or real.parent != self.root:
                        yield name, real.lstat()
            yield from super().walk(self._rules) if self._rules else ()


class Instructions(FoundStore):
    kinds = ("instructions",)

    def __init__(
        self, source: str, key: str, root: Path, names: tuple[str, ...], rules: str = "", project: str = ""
    ) -> None:
        """`rules` is a folder in which every Markdown file is one, with a final slash."""
        super().__init__(_Named(key, root, names, rules), source, names)
        self.project = project

    @property
    def scope(self) -> str:
        return super().scope if self.project else f"{self.name}:"

    def _document(self, path: str, status: os.stat_result) -> Document:
        # Another agent may list a shared file next time.
        document = super()._document(path, status)
        return document._replace(stamp=document.stamp + self.name, loaded=True, authored=True, day=None)

    def absent(self, path: str) -> Document:
        return super().absent(path)._replace(loaded=True, authored=True, kind=self.kinds[0])

    def paths_of(self, content: Content) -> str:
        front = content.entries[0].lines if content.entries and content.lines[0] == "---" else ()
        found = re.search(r"(?m)^paths:.*(?:\n[ \t-].*)*", "\n".join(front[:-1]))
        return " ".join(sorted(re.findall(r"""[^\s"',\[\]]{2,}""", found[0]))) if found else ""

    def prompt_use(self, content: Content) -> PromptUse | None:
        if content.data is None or self.paths_of(content):
            return None
        return PromptUse(self.root / content.path, len("\n".join(content.lines)), 0)


def shared_instructions(source: str, project: str) -> Instructions:
    """A project's AGENTS.md. What was reviewed of it does not depend on which agent lists it."""
    return Instructions(
        source, f"instructions/{name_for(project)}", Path(project), (AGENTS,), project=project
    )
