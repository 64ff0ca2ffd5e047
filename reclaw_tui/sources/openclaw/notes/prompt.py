"""How much of MEMORY.md and USER.md OpenClaw puts in the prompt."""

from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from reclaw_tui.model.entries import Content, PromptUse
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.sources.openclaw.notes.folder import LONG_TERM, USER, WorkspaceFolder
from reclaw_tui.storage.discovery.places import exists
from reclaw_tui.storage.disk import files
from reclaw_tui.text.lines import with_endings

# In the order in which they draw on the limit for all files together.
PROMPT_FILES = ("AGENTS.md", "SOUL.md", "TOOLS.md", "IDENTITY.md", USER, "BOOTSTRAP.md", LONG_TERM)
# The defaults, before and since OpenClaw moved its sessions to SQLite.
_PER_FILE_BEFORE, _PER_FILE_SINCE, _USER_SINCE = 12_000, 20_000, 4_000
_TOTAL, _LEAST = 60_000, 64
_LARGEST_READ = 2 << 20
_HEAD_SHARE = 0.75
# Of the notice that takes the place of the middle.
_NOTICE = 115


def _units(text: str) -> int:
    """OpenClaw counts as JavaScript does."""
    return len(text.encode("utf-16-le")) // 2


def prompt_use(folder: WorkspaceFolder, content: Content) -> PromptUse:
    lines, location = with_endings(content.data), folder.locate(content.path)
    size, left = _units("".join(lines).rstrip()), _total(folder)
    for name in PROMPT_FILES[: PROMPT_FILES.index(content.path)]:
        left -= min(_size_of(folder.root / name), _limit(folder, name), left)
    limit = min(_limit(folder, content.path), left)
    if why := _left_out(folder, content, left):
        return PromptUse(location, size, limit, range(len(lines)), why)
    if size <= limit:
        return PromptUse(location, size, limit)
    kept = max(limit - _NOTICE, 0)
    head, tail = int(kept * _HEAD_SHARE), size - int(kept * (1 - _HEAD_SHARE))
    ends = list(accumulate(map(_units, lines)))
    lost = [n for n, end in enumerate(ends) if end - 1 > head and end - _units(lines[n]) < tail]
    return PromptUse(location, size, limit, range(lost[0], lost[-1] + 1) if lost else range(0))


def _left_out(folder: WorkspaceFolder, content: Content, left: int) -> str:
    if len(content.data or b"") > _LARGEST_READ:
        return "it is larger than the 2 MiB that OpenClaw reads"
    if left < _LEAST:
        return "the files before it use up OpenClaw's limit for all files together"
    with suppress(Unreadable):
        if folder.mark(content.path, content.data) == "untrusted":
            return "OpenClaw has marked it untrusted"
    return ""


def _size_of(path: Path) -> int:
    try:
        return _units((files.read(path, largest=_LARGEST_READ) or b"").decode(errors="replace").rstrip())
    except Unreadable:
        return 0


def _total(folder: WorkspaceFolder) -> int:
    return (folder.agent and folder.agent.injected_total) or _TOTAL


def _limit(folder: WorkspaceFolder, name: str) -> int:
    """Where the version cannot be told, the lower limit holds."""
    agent = folder.agent
    newer = exists(agent.database if agent else folder.provenance.databases[0])
    limit = (agent and agent.injected_chars) or (_PER_FILE_SINCE if newer else _PER_FILE_BEFORE)
    return min(limit, _USER_SINCE) if newer and name == USER else limit
