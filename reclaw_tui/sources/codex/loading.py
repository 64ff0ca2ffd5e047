"""What Codex loads in a folder."""

import os
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from reclaw_tui.model.loading import ALWAYS, NEVER, Limit, Load, Session
from reclaw_tui.sources.codex.memory import SUMMARY
from reclaw_tui.sources.markdown.loading.disk import Disk
from reclaw_tui.storage.discovery.checkouts import down_to
from reclaw_tui.storage.discovery.openclaw_config import lookup, table
from reclaw_tui.storage.discovery.places import is_path

ROOTS = {"v1": "memories", "v2": "memories_v2"}
_NAMES = ("AGENTS.override.md", "AGENTS.md")
_OF_A_PROJECT = 32_768
_OF_THE_SUMMARY = Limit(10_000, 5_000, 5_000, in_bytes=True)


def config_in(disk: Disk, home: Path) -> dict[str, Any]:
    return disk.settings(home / "config.toml", tomllib.loads)


def _names(value: object, usual: Sequence[str] = ()) -> Sequence[str]:
    if not isinstance(value, list):
        return usual
    return [name for name in value if isinstance(name, str) and name and "/" not in name and is_path(name)]


def loads(disk: Disk, session: Session) -> Iterator[Load]:
    home, folder, config = session.home, session.folder, config_in(disk, session.home)
    markers = _names(config.get("project_root_markers"), [".git"])
    above = (folder, *folder.parents) if folder else ()
    top = next((one for one in above if any(os.path.lexists(one / name) for name in markers)), None)
    chain = down_to(folder, top) if folder else []
    for root in chain:
        if (
            lookup(config, "projects", str(top or folder), "trust_level") == "trusted"
            and root / ".codex" != home
        ):
            config = config | config_in(disk, root / ".codex")
    yield from _memory(disk, home, config)
    yield from _first_of(disk, home, _NAMES, "yours, for every project", skips_empty=True)
    left = most if isinstance(most := config.get("project_doc_max_bytes"), int) else _OF_A_PROJECT
    names = (*_NAMES, *_names(config.get("project_doc_fallback_filenames")))
    for load in (
        one for root in chain if root != home for one in _first_of(disk, root, names, "the project's")
    ):
        if load.when == ALWAYS and left <= 0:
            load = load._replace(when=NEVER, why="the files above it use up project_doc_max_bytes")
        elif load.when == ALWAYS:
            load, left = (
                load._replace(limit=Limit(left, left, in_bytes=True)),
                left - len(disk.data(load.path)),
            )
        yield load
    for root in (root for root in chain if root != Path.home()):
        yield from (
            one for name in (".agents", ".codex") for one in disk.skills(root / name / "skills", root)
        )
    yield from disk.skills(Path.home() / ".agents/skills", Path.home() / ".agents")
    for own in (home, *(home / root for root in ROOTS.values())):
        yield from disk.skills(own / "skills", home)


def _first_of(
    disk: Disk, root: Path, names: Sequence[str], why: str, skips_empty: bool = False
) -> Iterator[Load]:
    taken = ""
    for name in dict.fromkeys(names):
        is_read = name.endswith((".md", ".txt"))
        for load in disk.found(
            Load(root / name, ALWAYS, why, root if is_read else None, is_unread=not is_read)
        ):
            yield load._replace(when=NEVER, why=f"{taken} takes its place") if taken else load
            taken = taken or name * (not skips_empty or bool(disk.data(load.path).strip()))


def _memory(disk: Disk, home: Path, config: dict[str, Any]) -> Iterator[Load]:
    memories = table(config, "memories")
    used = ROOTS.get(str(memories.get("version"))) or ROOTS["v1" if disk.has(home / ROOTS["v1"]) else "v2"]
    off = "features.memories is not turned on in config.toml" * (
        lookup(config, "features", "memories") is not True
    )
    off = off or "memories.use_memories is false in config.toml" * (memories.get("use_memories") is False)
    for root in ROOTS.values():
        why_not = off or f"Codex reads {used}" * (root != used)
        why = why_not or "the summary of its memory"
        yield Load(home / root / SUMMARY, NEVER if why_not else ALWAYS, why, limit=_OF_THE_SUMMARY)
