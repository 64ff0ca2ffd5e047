"""Finding Codex's memory."""

import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.logs.traces import Log, LogLine
from reclaw_tui.review.abilities import Logged
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.sources.codex import rollouts
from reclaw_tui.sources.codex.memory import CodexMemory
from reclaw_tui.sources.markdown.found import FoundSource, project_at
from reclaw_tui.sources.markdown.instructions import AGENTS, Instructions, shared_instructions
from reclaw_tui.storage.discovery.openclaw_config import table
from reclaw_tui.storage.discovery.openclaw_home import variable
from reclaw_tui.storage.discovery.places import exists, expand, is_path, name_for
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.sqlite.foreign_database import reading
from reclaw_tui.text.decoding import decode

_ROOTS = {"v1": "memories", "v2": "memories_v2"}
_OVERRIDE = "AGENTS.override.md"


class Codex(FoundSource, Logged):
    name = "codex"
    beyond_scrub = "Codex's transcripts, its databases and the git history of its memory"

    def layout(self) -> Sequence[Path]:
        return (self.home,)

    def find_stores(self) -> Iterator[DocumentStore]:
        config = self._config()
        for project in self._projects(config):
            yield from self.of_project(project)
        yield Instructions(self.name, f"{self.key}/instructions", self.home, (AGENTS, _OVERRIDE))
        memories = table(config, "memories")
        used = (
            _ROOTS.get(str(memories.get("version")))
            or _ROOTS["v1" if exists(self.home / "memories") else "v2"]
        )
        is_off = False in (table(config, "features").get("memories"), memories.get("use_memories"))
        for root in (root for root in _ROOTS.values() if root in self.folders_in(self.home)):
            unused = "config.toml turns memories off" if is_off else f"Codex reads {used}" * (root != used)
            yield CodexMemory(f"{self.key}/{root}", self.home / root, unused, self._redacted)

    def of_project(self, folder: str) -> Iterator[DocumentStore]:
        yield shared_instructions(self.name, folder)
        yield Instructions(
            self.name, f"{self.key}/{name_for(folder)}", Path(folder), (_OVERRIDE,), project=folder
        )

    def logs(self) -> Iterator[Log]:
        return rollouts.logs_in(self.home)

    def log_lines(self, name: str, start: int) -> Iterator[LogLine]:
        roots = [store.root for store in self.document_stores if isinstance(store, CodexMemory)]
        return rollouts.lines_in(name, start, self.home, roots)

    def _redacted(self, text: str) -> str:
        from reclaw_tui.text.secrets.finding import redact

        return redact(text, self.queues.flagger.rules.secret)

    def _config(self) -> dict[str, Any]:
        try:
            return tomllib.loads(decode(files.read(self.home / "config.toml", follow_links=True) or b""))
        except (Unreadable, ValueError, RecursionError) as error:
            self.note_unread(self.home / "config.toml", error)
            return {}

    def _projects(self, config: dict[str, Any]) -> list[str]:
        """Those that it has been told to trust, and those that it has worked in."""
        folders, moved = list(table(config, "projects")), variable("CODEX_SQLITE_HOME")
        named = config.get("sqlite_home") or (moved and moved[1])
        state = expand(named, Path.home()) if isinstance(named, str) and is_path(named) else self.home
        for database in sorted(state.glob("state_*.sqlite"))[-1:]:
            with suppress(Unreadable), reading(database) as connection:
                folders += (str(cwd) for (cwd,) in connection.execute("SELECT DISTINCT cwd FROM threads"))
        there = (Path(one) for one in dict.fromkeys(folders) if one.startswith("/") and is_path(one))
        return [one for one in dict.fromkeys(map(project_at, filter(exists, there))) if one != str(self.home)]
