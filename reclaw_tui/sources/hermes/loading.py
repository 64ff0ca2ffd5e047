"""What one profile of Hermes loads."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from reclaw_tui.model.entries import BLOCKED
from reclaw_tui.model.errors import Unreadable
from reclaw_tui.model.loading import ALWAYS, NEVER, Limit, Load, Session
from reclaw_tui.sources.hermes.memory_file import FILES
from reclaw_tui.sources.hermes.threats import threat_in
from reclaw_tui.sources.markdown.loading.disk import Disk
from reclaw_tui.storage.discovery.checkouts import down_to, git_root
from reclaw_tui.storage.discovery.openclaw_config import lookup
from reclaw_tui.storage.discovery.places import expand, is_path

# The least that it allows a context file. With a large model it allows more.
_USUAL_CAP = 20_000
_SWITCHES = {FILES["memory"]: "memory_enabled", FILES["user"]: "user_profile_enabled"}


def _parse(text: str) -> object:
    import yaml

    try:
        return yaml.safe_load(text)
    except yaml.YAMLError:
        raise Unreadable("it is not valid YAML") from None


def config_in(disk: Disk, home: Path) -> dict[str, Any]:
    return disk.settings(home / "config.yaml", _parse)


def external_skills(config: Mapping[str, Any], home: Path) -> list[Path]:
    named = lookup(config, "skills", "external_dirs")
    names = (name for name in (named if isinstance(named, list) else [named]) if isinstance(name, str))
    return [home / os.path.expanduser(os.path.expandvars(name)) for name in names if name and is_path(name)]  # noqa: PTH111


def _is_shipped(disk: Disk, manifest: str, skill: Path) -> bool:
    """Hermes notes a digest of each skill that it brings. One that differs has been rewritten since."""
    if not manifest:
        return False
    digest = hashlib.md5(usedforsecurity=False)
    for path in sorted(filter(Path.is_file, skill.rglob("*"))):
        with suppress(UnicodeError):
            digest.update(str(path.relative_to(skill)).encode() + disk.data(path))
    return f":{digest.hexdigest()}" in manifest


def loads(disk: Disk, session: Session) -> Iterator[Load]:
    home, config = session.home, config_in(disk, session.home)
    cap = (
        given if isinstance(given := config.get("context_file_max_chars"), int) and given > 0 else _USUAL_CAP
    )

    def context(path: Path, why: str) -> Iterator[Load]:
        for load in disk.found(Load(path, ALWAYS, why, path.parent, Limit(cap, cap * 7 // 10, cap // 5))):
            text = disk.text(path)
            line = text.count("\n", 0, threat.start()) + 1 if (threat := threat_in(text, False)) else 0
            yield load._replace(when=NEVER, why=f"at line {line}, {BLOCKED}") if line else load

    yield from context(home / "SOUL.md", "who the agent is")
    manifest = disk.text(home / "skills/.bundled_manifest")
    yield from disk.skills(home / "skills", home, partial(_is_shipped, disk, manifest))
    for folder in external_skills(config, home):
        yield from disk.skills(folder, folder)
    usual = lookup(config, "terminal", "cwd")
    is_set = isinstance(usual, str) and usual.startswith(("/", "~/")) and is_path(usual)
    if place := session.folder or (expand(usual, Path.home()) if is_set else None):
        own = (
            one / name
            for one in down_to(place, git_root(place))[::-1]
            for name in (".hermes.md", "HERMES.md")
        )
        taken = ""
        for path in (*own, *(place / name for name in ("AGENTS.md", "agents.md", "CLAUDE.md", "claude.md"))):
            if taken:
                yield from disk.found(Load(path, NEVER, f"{taken} takes its place"))
            else:
                yield from context(path, "the project's")
                taken = path.name * bool(disk.data(path).strip())
    for name, switch in _SWITCHES.items():
        is_off = lookup(config, "memory", switch) is False
        why = "config.yaml turns it off" if is_off else "its memory"
        yield Load(home / "memories" / name, NEVER if is_off else ALWAYS, why)
