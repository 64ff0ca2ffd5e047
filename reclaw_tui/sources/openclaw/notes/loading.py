"""What an agent of OpenClaw's loads from its workspace, in a direct chat."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.loading import ALWAYS, NEVER, ON_DEMAND, Limit, Load, units
from reclaw_tui.sources.markdown.loading.disk import Disk
from reclaw_tui.sources.openclaw.notes.folder import LONG_TERM, USER, WorkspaceFolder
from reclaw_tui.storage.discovery.openclaw_config import lookup
from reclaw_tui.storage.discovery.places import expand, is_path

_RULES, _TOOLS = "AGENTS.md", "TOOLS.md"
# In the order in which they draw on the limit for all files together.
_START_UP = {
    _RULES: "its rules",
    "SOUL.md": "who the agent is",
    _TOOLS: "notes on its tools",
    "IDENTITY.md": "its name and manner",
    USER: "about its owner",
    "BOOTSTRAP.md": "for its first run",
    LONG_TERM: "its memory, except in groups and scheduled jobs",
}
_AT_TIMES = {"HEARTBEAT.md": "at each heartbeat", "BOOT.md": "when the gateway starts"}
# The defaults, before and since OpenClaw moved its sessions to SQLite.
_PER_FILE_BEFORE, _PER_FILE_SINCE, _USER_SINCE = 12_000, 20_000, 4_000
_TOTAL, _LEAST = 60_000, 64
_LARGEST_READ = 2 << 20
# Of the notice that takes the place of the middle.
_NOTICE = 115


def _limit(name: str, most: int, is_newer: bool) -> Limit:
    if name == _RULES and is_newer:
        # A digest of some of the lines between takes the rest.
        return Limit(most, most * 45 // 100, most * 15 // 100)
    kept = max(most - _NOTICE, 0)
    return Limit(most, kept * 3 // 4, kept // 4)


def _start_up(disk: Disk, folder: WorkspaceFolder) -> Iterator[Load]:
    agent, root = folder.agent, folder.root
    # Where the version cannot be told, the lower limits hold.
    is_newer = os.path.lexists(agent.database if agent else folder.provenance.databases[0])
    each = (agent and agent.injected_chars) or (_PER_FILE_SINCE if is_newer else _PER_FILE_BEFORE)
    left = (agent and agent.injected_total) or _TOTAL
    for name, why in _START_UP.items():
        is_memory = name in (USER, LONG_TERM)
        for load in disk.found(Load(root / name, ALWAYS, why, None if is_memory else root)):
            most = min(each, left, _USER_SINCE if is_newer and name == USER else each)
            if name == _TOOLS and is_newer:
                yield load._replace(when=ON_DEMAND, why="this OpenClaw leaves it for the agent to read")
            elif why_not := _left_out(disk, folder, name, left):
                yield load._replace(when=NEVER, why=why_not, limit=Limit(most))
            else:
                yield load._replace(limit=_limit(name, most, is_newer))
                left -= min(units(disk.data(load.path).decode(errors="replace").rstrip()), most)


def _left_out(disk: Disk, folder: WorkspaceFolder, name: str, left: int) -> str:
    if folder.agent and not folder.agent.injects:
        return "contextInjection is never"
    if len(data := disk.data(folder.root / name)) > _LARGEST_READ:
        return "it is larger than the 2 MiB that OpenClaw reads"
    if left < _LEAST:
        return "the files before it use up OpenClaw's limit for all files together"
    with suppress(Unreadable):
        if name in (USER, LONG_TERM) and folder.mark(name, data) == "untrusted":
            return "OpenClaw has marked it untrusted"
    return ""


def loads(
    disk: Disk, folder: WorkspaceFolder, state: Path | None, config: Mapping[str, Any]
) -> Iterator[Load]:
    root, agent = folder.root, folder.agent
    # What it trusts and which version it is are in these.
    for database in (*folder.provenance.databases, *([agent.database] if agent else ())):
        disk.has(database), disk.has(Path(f"{database}-wal"))
    yield from _start_up(disk, folder)
    for path in disk.markdown_in(root / "users", root):
        yield from [Load(path, ON_DEMAND, "in the chats of that person", root, paths=str(path))] * (
            path.name == USER
        )
    for name, why in _AT_TIMES.items():
        yield from disk.found(Load(root / name, ON_DEMAND, why, root))
    for inside in ("skills", ".agents/skills"):
        yield from disk.skills(root / inside, root)
    if agent and state:
        yield from disk.skills(Path.home() / ".agents/skills", Path.home() / ".agents")
        for inside in ("skills", f"agents/{agent.id}/agent/workshop-skills"):
            yield from disk.skills(state / inside, state)
        extra = lookup(config, "skills", "load", "extraDirs")
        for name in extra if isinstance(extra, list) else ():
            if isinstance(name, str) and name.strip() and is_path(name):
                yield from disk.skills(place := expand(name, Path.home()), place)
