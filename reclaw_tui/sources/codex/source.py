"""Finding Codex's memory."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.loading import Load, Session
from reclaw_tui.model.logs.traces import Log, LogLine
from reclaw_tui.review.abilities import Logged
from reclaw_tui.review.entries.documents import DocumentStore
from reclaw_tui.sources.codex import loading, rollouts
from reclaw_tui.sources.codex.memory import CodexMemory
from reclaw_tui.sources.markdown.found import FoundSource
from reclaw_tui.sources.markdown.loading.disk import Disk
from reclaw_tui.storage.discovery.openclaw_config import table
from reclaw_tui.storage.discovery.openclaw_home import variable
from reclaw_tui.storage.discovery.places import exists, expand, is_path
from reclaw_tui.storage.sqlite.foreign_database import reading


class Codex(FoundSource, Logged):
    name = "codex"
    own_instructions = "AGENTS.md"
    beyond_scrub = "Codex's transcripts, its databases and the git history of its memory"

    def layout(self) -> Sequence[Path]:
        return (self.home,)

    def loads(self, disk: Disk, session: Session) -> Iterator[Load]:
        return loading.loads(disk, session)

    def find_stores(self) -> Iterator[DocumentStore]:
        for root in (root for root in loading.ROOTS.values() if root in self.folders_in(self.home)):
            yield CodexMemory(f"{self.key}/{root}", self.home / root, self._redacted)

    def logs(self) -> Iterator[Log]:
        return rollouts.logs_in(self.home)

    def log_lines(self, name: str, start: int) -> Iterator[LogLine]:
        roots = [store.root for store in self.document_stores if isinstance(store, CodexMemory)]
        return rollouts.lines_in(name, start, self.home, roots)

    def _redacted(self, text: str) -> str:
        from reclaw_tui.text.secrets.finding import redact

        return redact(text, self.queues.flagger.rules.secret)

    def working_folders(self) -> list[Path]:
        """With those that it has been told to trust."""
        config = loading.config_in(self.disk, self.home)
        folders, moved = list(table(config, "projects")), variable("CODEX_SQLITE_HOME")
        named = config.get("sqlite_home") or (moved and moved[1])
        state = expand(named, Path.home()) if isinstance(named, str) and is_path(named) else self.home
        for database in sorted(state.glob("state_*.sqlite"))[-1:]:
            with suppress(Unreadable), reading(database) as connection:
                folders += (str(cwd) for (cwd,) in connection.execute("SELECT DISTINCT cwd FROM threads"))
        there = (Path(one) for one in dict.fromkeys(folders) if one.startswith("/") and is_path(one))
        return [one.resolve() for one in there if exists(one) and one != self.home]
