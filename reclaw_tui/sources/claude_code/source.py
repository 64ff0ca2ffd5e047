"""Finding Claude Code's memory."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.errors import ReclawError, Refused
from reclaw_tui.model.loading import Load, Session
from reclaw_tui.model.logs.traces import Log, LogLine
from reclaw_tui.review.abilities import Logged, Scrubbed
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.item_cache import Described
from reclaw_tui.review.judging.flagging import flags_of
from reclaw_tui.review.source import Findings
from reclaw_tui.sources.claude_code.held.folder import KIND as HELD
from reclaw_tui.sources.claude_code.held.folder import HeldWrite, HeldWrites
from reclaw_tui.sources.claude_code.loading import OF_SUBAGENTS, ClaudeLoading, ClaudeSettings
from reclaw_tui.sources.claude_code.memory import ClaudeMemory
from reclaw_tui.sources.claude_code.projects import Project, Projects, slug_of
from reclaw_tui.sources.claude_code.transcripts import Transcripts
from reclaw_tui.sources.markdown.found import FoundSource
from reclaw_tui.sources.markdown.loading.disk import Disk
from reclaw_tui.storage.discovery.agent_homes import IN_WORKSPACES
from reclaw_tui.storage.discovery.checkouts import project_at
from reclaw_tui.storage.discovery.places import exists, is_path, key_of, name_for
from reclaw_tui.storage.discovery.systems import CLAUDE_CODE
from reclaw_tui.storage.history.folders import real
from reclaw_tui.storage.settings import Settings
from reclaw_tui.storage.stores import Stores
from reclaw_tui.text.safe import well_formed


class ClaudeCode(FoundSource, Logged, Scrubbed):
    name = CLAUDE_CODE
    own_instructions = "CLAUDE.md"
    beyond_scrub = "Claude Code's transcripts, which keep every version of a memory file"

    kinds: ClassVar = {HELD: f"{__package__}.held.kind:HeldWriteKind"}

    def __init__(self, stores: Stores, settings: Settings) -> None:
        super().__init__(stores, settings)
        self.held = HeldWrites(stores.places.history.parent, self.home)
        self.folders = [self.held] * (self.found.why != IN_WORKSPACES)

    def memory_for(self, write: HeldWrite) -> ClaudeMemory | None:
        """It may be that no file is there yet."""
        from reclaw_tui.sources.claude_code.memory_paths import memory_root

        path, root = f"{write.root}/{write.path}", Path(write.root)
        if (
            not is_path(path)
            or memory_root(os.path.normpath(path), str(self.home), write.project) != write.root
        ):
            return None
        own = (one for one in self.document_stores if isinstance(one, ClaudeMemory))
        if (store := next((one for one in own if one.folder.real_root == real(root)), None)) is None:
            if root.name == "memory" and root.parent.parent.name == "projects":
                store = self._memory(root.parent.name, Projects(self.home / "projects").of(root.parent.name))
            else:
                is_of_project = not root.is_relative_to(self.home) and is_path(write.project)
                store = self._elsewhere(
                    root, Project(project_at(Path(write.project))) if is_of_project else None
                )
            self.open([store])
        return store if store.would_list(write.path) else None

    def describe(self, key: str, path: str, value: HeldWrite, version: str) -> Described:
        from reclaw_tui.sources.claude_code.held.describing import concerns_of, described

        flags = flags_of(concerns_of(value, self.home, self.queues.flagger))
        return described(key, value, version, self.memory_for(value), flags)

    def scrubbed_folders(self) -> Sequence[tuple[str, Path]]:
        return [("held write", self.held.root)]

    def layout(self) -> Sequence[Path]:
        return self.home / "projects", self.home / OF_SUBAGENTS[0], self.home / "settings.json"

    def loads(self, disk: Disk, session: Session) -> Iterable[Load]:
        return ClaudeLoading(disk, session, self.found.why == IN_WORKSPACES)

    def find_stores(self) -> Iterator[DocumentStore]:
        self._worked_in = list(self.stores.places.workspaces)
        if self.found.why != IN_WORKSPACES:
            projects = Projects(self.home / "projects")
            found = {slug: projects.of(slug) for slug in self.folders_in(self.home / "projects")}
            yield from (self._memory(*pair) for pair in found.items() if well_formed(pair[0]) == pair[0])
            self._worked_in = [
                Path(one.folder) for one in found.values() if one.folder[0] == "/" and not one.is_gone
            ]
            yield from self._of_settings(self.home, None)
        for folder in dict.fromkeys((*self._worked_in, *self.folders_worked_in)):
            # Of a session in the home folder, `.claude` is the user's own.
            is_own = self.found.why == IN_WORKSPACES or folder != self.home.parent
            if is_own and (exists(folder / ".claude") or self.folders_in(folder / ".claude")):
                yield from self._of_settings(folder / ".claude", Project(project_at(folder)))

    def working_folders(self) -> list[Path]:
        return self._worked_in

    def _memory(self, slug: str, project: Project) -> ClaudeMemory:
        memory = ClaudeMemory(
            f"{self.key}/{name_for(slug)}", self.home / "projects" / slug / "memory", project
        )
        memory.slug = slug
        return memory

    def _of_settings(self, folder: Path, project: Project | None) -> Iterator[ClaudeMemory]:
        """The memory of the subagents there, and that which the settings have moved."""
        subagents = [folder / kind / name for kind in OF_SUBAGENTS for name in self.folders_in(folder / kind)]
        moved = ClaudeSettings(self.disk, self.home, folder.parent if project else None).moved_memory
        return (self._elsewhere(root, project) for root in (*subagents, moved) if root)

    def _elsewhere(self, root: Path, project: Project | None) -> ClaudeMemory:
        memory = ClaudeMemory(f"{self.name}/{key_of(root)}", root, project)
        memory.subagent = root.name * (root.parent.name in OF_SUBAGENTS)
        return memory

    def stores_for(self, agent: str, root: str, project: str) -> list[DocumentStore]:
        """A project's memory is filed under that project's path, which is another here."""
        if project and root.startswith("./projects/"):
            self.open([memory := self._memory(slug_of(Path(project)), Project(project))])
            return [store for store in self._of_projects() if store.root == memory.root]
        return super().stores_for(agent, root, project)

    def _of_projects(self) -> list[ClaudeMemory]:
        return [store for store in self.document_stores if isinstance(store, ClaudeMemory) and store.slug]

    def logs(self) -> Iterator[Log]:
        return Transcripts(self.home).logs() if self.found.why != IN_WORKSPACES else iter(())

    def log_lines(self, name: str, start: int) -> Iterator[LogLine]:
        return Transcripts(self.home).lines(name, start)

    def check(self, findings: Findings) -> None:
        from reclaw_tui.sources.claude_code.held.connection import Connection

        super().check(findings)
        with suppress(ReclawError):
            findings.warnings += filter(None, [Connection.at(self.home).why_idle])
        findings.warnings += (
            f"The project {store.project} is gone, and its memory is still in {store.root}. "
            "To give it to another: reclaw move OLD NEW"
            for store in self._of_projects()
            if store.is_orphaned and (store.topics() or (store.index and any(store.index.lines)))
        )

    def move(self, project: str, folder: Path) -> Decision:
        from reclaw_tui.sources.claude_code.moving import moving

        stores = self._of_projects()
        if not (old := next((s for s in stores if s.project == project), None)):
            raise Refused(f"Claude Code keeps no memory folder for {project}.")
        target = project_at(folder)
        if not (new := next((store for store in stores if store.project == target), None)):
            self.open([new := self._memory(slug_of(Path(target)), Project(target))])
        return moving(old, new, self.queues.entries)
