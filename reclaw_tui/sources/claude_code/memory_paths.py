"""Whether a path is in Claude Code's memory. Its hook asks at every write, so this imports little."""

import json
import os
import re

_OF_PROJECTS = r"/(?:projects/[^/]+/memory|agent-memory/[^/]+)"
_OF_SUBAGENTS = r".*?/\.claude/agent-memory(?:-local)?/[^/]+"


def home_folder() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")


def _moved(settings: str) -> str:
    try:
        with open(settings, encoding="utf-8-sig") as file:
            moved = json.load(file)["autoMemoryDirectory"]
    except (OSError, ValueError, LookupError, TypeError):
        return ""
    return os.path.expanduser(moved) if isinstance(moved, str) and moved.startswith(("/", "~/")) else ""


def memory_root(path: str, home: str, project: str) -> str:
    """The folder of memory that has this file, if any does. `path` is normalised."""
    if not path.endswith(".md"):
        return ""
    homes = "|".join(re.escape(one) for one in (os.path.normpath(home), os.path.realpath(home)))
    moved = _moved(f"{project}/.claude/settings.local.json") or _moved(f"{home}/settings.json")
    roots = [f"(?:{homes}){_OF_PROJECTS}", _OF_SUBAGENTS, *[re.escape(os.path.normpath(moved))] * bool(moved)]
    found = re.fullmatch(rf"({'|'.join(roots)})(?:/[^./][^/]*)+", path)
    return found[1] if found else ""
