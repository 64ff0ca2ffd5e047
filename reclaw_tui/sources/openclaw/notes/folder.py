"""Which files of a workspace are memory, and editing them without costing them OpenClaw's trust."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import tzinfo
from pathlib import Path

from reclaw_tui.model.changes import checksum
from reclaw_tui.model.errors import LeftAlone, NeedsConsent, Unreadable
from reclaw_tui.sources.markdown.folder import MarkdownFolder
from reclaw_tui.sources.openclaw.notes.provenance import Mark, Provenance
from reclaw_tui.storage.discovery.openclaw_agents import Agent
from reclaw_tui.storage.discovery.places import exists
from reclaw_tui.storage.settings import Settings

CONSENT = "openclaw.edit_tracked_files"
LONG_TERM, USER = "MEMORY.md", "USER.md"
_BESIDE_MEMORY = (LONG_TERM, "memory.md", USER)
# These instruct the agent, and are its operator's to write.
_INSTRUCTIONS = tuple(
    f"{name}.md"
    for name in "AGENTS SOUL TOOLS IDENTITY HEARTBEAT BOOTSTRAP BOOT DREAMS CLAUDE CLAUDE.local".split()  # noqa: SIM905
)
_QUESTION = (
    "OpenClaw keeps a fingerprint of each memory file that its agent writes, and stops giving the agent a "
    "file that anyone else has changed. May reclaw update that fingerprint when you decide to change such a "
    "file? The file then stays as trusted as it was, and never becomes more so."
)
_TRACKED = "OpenClaw tracks it, and would stop trusting it after an outside edit"


class WorkspaceFolder(MarkdownFolder):
    def __init__(
        self, name: str, root: Path, agent: Agent | None, provenance: Provenance, settings: Settings
    ) -> None:
        super().__init__(name, root)
        self.agent = agent
        self.provenance = provenance
        self._settings = settings
        # Named by --workspace, so that every Markdown file in it is memory.
        self.whole = agent is None
        # Another system's store may lie inside.
        self.foreign: set[str] = set()

    @property
    def zone(self) -> tzinfo | None:
        return self.agent.zone if self.agent else None

    def descends(self, path: str) -> bool:
        if not super().descends(path) or path in self.foreign:
            return False
        if path == "memory" or path.startswith("memory/"):
            return True
        is_project = path.endswith("node_modules") or exists(self.root / path / ".git")
        return self.whole and path not in ("skills", "users") and not is_project

    def follows(self, path: str) -> bool:
        """`memory` is often a link to a folder that is synced elsewhere."""
        return path == "memory"

    def is_memory(self, path: str) -> bool:
        if "/" in path or self.whole:
            return super().is_memory(path) and path not in _INSTRUCTIONS
        return is_openclaws(path)

    def searched(self) -> tuple[list[Path], list[Path]]:
        beside = (*self.root.glob("*.md"), *self.root.glob("users/*/USER.md"))
        return [*beside, *super().searched()[0]], [self.root / "memory"]

    def mark(self, path: str, data: bytes | None) -> Mark:
        """Raises Unreadable with the cause."""
        return self.provenance.mark(path, checksum(data))

    def require_editable(self, path: str, current: bytes | None) -> None:
        """A file that is untrusted, or is about to be, has nothing to lose."""
        super().require_editable(path, current)
        try:
            mark = self.mark(path, current)
        except Unreadable as error:
            if is_review_file(path):
                return
            raise LeftAlone(path, f"OpenClaw may track it, and {error}") from None
        if mark == "unknown":
            raise LeftAlone(path, f"{_TRACKED}; its record has a form that this reclaw does not know")
        if mark == "agent" and not self._settings[CONSENT]:
            why = f"{_TRACKED}; set {CONSENT} to let reclaw keep it trusted"
            raise (
                LeftAlone(path, why)
                if CONSENT in self._settings.given
                else NeedsConsent(path, why, CONSENT, _QUESTION)
            )

    @contextmanager
    def writing(self, path: str, sides: list[bytes | None]) -> Iterator[None]:
        if not self._settings[CONSENT] or (is_review_file(path) and not self.can_tell(path)):
            yield
            return
        with self.provenance.carrying(path, checksum(self.read(path))) as carry:
            yield
            carry(*map(checksum, sides))

    def can_tell(self, path: str) -> bool:
        with suppress(Unreadable):
            self.mark(path, None)
            return True
        return False

    def complete(self, path: str, before: bytes | None, after: bytes | None) -> None:
        if self._settings[CONSENT] and self.read(path) == after:
            with self.provenance.carrying(path, checksum(before)) as carry:
                carry(checksum(before), checksum(after))


def is_openclaws(path: str) -> bool:
    """Whether OpenClaw itself takes it for memory."""
    return path in _BESIDE_MEMORY or path.startswith("memory/")


def is_review_file(path: str) -> bool:
    """One that we make where the day's own note must be left alone."""
    return path.startswith("memory/") and "-review" in path
