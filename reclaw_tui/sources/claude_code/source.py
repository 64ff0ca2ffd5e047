"""Finding Claude Code's memory."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from reclaw_tui.model.changes import Decision
from reclaw_tui.model.errors import Refused
from reclaw_tui.model.logs.traces import Log, LogLine
from reclaw_tui.review.abilities import Logged
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.review.source import Findings
from reclaw_tui.sources.claude_code.memory import ClaudeMemory
from reclaw_tui.sources.claude_code.projects import Project, Projects, slug_of
from reclaw_tui.sources.claude_code.transcripts import Transcripts
from reclaw_tui.sources.markdown.found import FoundSource, project_at
from reclaw_tui.sources.markdown.instructions import Instructions, shared_instructions
from reclaw_tui.storage.discovery.agent_homes import IN_WORKSPACES
from reclaw_tui.storage.discovery.places import exists, expand, is_path, key_of, name_for
from reclaw_tui.storage.discovery.systems import CLAUDE_CODE
from reclaw_tui.text.safe import well_formed

_OWN = "CLAUDE.md"
_OF_SUBAGENTS = ("agent-memory", "agent-memory-local")


class ClaudeCode(FoundSource, Logged):
    name = CLAUDE_CODE
    beyond_scrub = "Claude Code's transcripts, which keep every version of a memory file"

    def layout(self) -> Sequence[Path]:
        return self.home / "projects", self.home / _OF_SUBAGENTS[0]

    def find_stores(self) -> Iterator[DocumentStore]:
        if self.found.why == IN_WORKSPACES:
            folders = list(map(str, self.stores.places.workspaces))
        else:
            projects = Projects(self.home / "projects")
            found = {slug: projects.of(slug) for slug in self.folders_in(self.home / "projects")}
            yield from (self._memory(*pair) for pair in found.items() if well_formed(pair[0]) == pair[0])
            folders = [one.folder for one in found.values() if one.folder.startswith("/") and not one.is_gone]
        for folder in dict.fromkeys(folders):
            yield from self.of_project(folder)
        if self.found.why != IN_WORKSPACES:
            yield from self._of_settings(self.home, None)
            yield Instructions(self.name, f"{self.key}/instructions", self.home, (_OWN,), "rules/")

    def _memory(self, slug: str, project: Project) -> ClaudeMemory:
        memory = ClaudeMemory(
            f"{self.key}/{name_for(slug)}", self.home / "projects" / slug / "memory", project
        )
        memory.is_movable = True
        return memory

    def of_project(self, folder: str) -> Iterator[DocumentStore]:
        root, key = Path(folder), f"{self.name}/{name_for(folder)}/instructions"
        names, rules = [_OWN, "CLAUDE.local.md"], ""
        # Of a session in the home folder, `.claude` is the user's own.
        if self.found.why == IN_WORKSPACES or root != self.home.parent:
            names, rules = [*names, f".claude/{_OWN}"], ".claude/rules/"
            if exists(root / ".claude") or self.folders_in(root / ".claude"):
                yield from self._of_settings(root / ".claude", Project(folder))
        yield Instructions(self.name, key, root, tuple(names), rules, folder)
        has_own = exists(root / _OWN) and not (root / _OWN).is_symlink()
        if self.found.why != IN_WORKSPACES or os.path.lexists(root / _OWN):
            yield from () if has_own else [shared_instructions(self.name, folder)]

    def _of_settings(self, folder: Path, project: Project | None) -> Iterator[ClaudeMemory]:
        """The memory of the subagents there, and that which the settings there have moved."""
        roots = [folder / kind / name for kind in _OF_SUBAGENTS for name in self.folders_in(folder / kind)]
        subagents = set(roots)
        for name in ("settings.json", "settings.local.json"):
            moved = self.read_settings(folder / name).get("autoMemoryDirectory")
            if isinstance(moved, str) and moved.startswith(("/", "~/")) and is_path(moved):
                root = expand(moved, self.home.parent if self.home.name == ".claude" else Path.home())
                # A checked-out project could name any folder, so it must look like memory.
                roots += [root] if project is None or exists(root / "MEMORY.md") else []
        for root in roots:
            memory = ClaudeMemory(f"{self.name}/{key_of(root)}", root, project)
            memory.subagent = root.name * (root in subagents)
            yield memory

    def stores_for(self, agent: str, root: str, project: str) -> list[DocumentStore]:
        """A project's memory is filed under that project's path, which is another here."""
        if project and root.startswith("./projects/"):
            self.open([memory := self._memory(slug_of(Path(project)), Project(project))])
            return [store for store in self._of_projects() if store.root == memory.root]
        return super().stores_for(agent, root, project)

    def _of_projects(self) -> list[ClaudeMemory]:
        return [
            store for store in self.document_stores if isinstance(store, ClaudeMemory) and store.is_movable
        ]

    def logs(self) -> Iterator[Log]:
        return Transcripts(self.home).logs() if self.found.why != IN_WORKSPACES else iter(())

    def log_lines(self, name: str, start: int) -> Iterator[LogLine]:
        return Transcripts(self.home).lines(name, start)

    def check(self, findings: Findings) -> None:
        super().check(findings)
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
