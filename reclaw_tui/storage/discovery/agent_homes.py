"""The homes of the agents that need no flag. Finding none must cost next to nothing."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reclaw_tui.storage.discovery.places import Place, Places, exists, expand
from reclaw_tui.storage.discovery.systems import CLAUDE_CODE, FOUND

# What Claude Code's home is said to be when only the projects that --workspace names are read.
IN_WORKSPACES = "--workspace"
_MANIFESTS = (
    "package.json",
    "pyproject.toml",
    "Cargo.toml",
    "go.mod",
    "pom.xml",
    "Gemfile",
    "CMakeLists.txt",
)


def with_agents(places: Places, homes: Sequence[Path]) -> Places:
    """Each agent is taken from the first of these users' homes that has it."""
    agents, absent = {}, {}
    for name, (variable, usual, inside) in FOUND.items():
        if moved := os.environ.get(variable, "").strip():
            sought = [Place(expand(moved, homes[0]) / inside, variable)]
        else:
            sought = [Place(home / usual, "its usual place") for home in homes]
        if found := next((place for place in sought if exists(place.path)), None):
            agents[name] = found
        else:
            absent[name] = sought[0].path
    return replace(places, agents=agents, absent=absent)


def is_code_project(folder: Path) -> bool:
    """Its README and its docs are no memory. A folder of notes may be in git too."""

    def has(*names: str) -> bool:
        return any(exists(folder / name) for name in names)

    is_instructed = has(".git") and has("CLAUDE.md", "AGENTS.md", "GEMINI.md", ".claude")
    return not has("SOUL.md") and (has(*_MANIFESTS) or (is_instructed and not has("memory", "MEMORY.md")))


def with_projects(places: Places) -> Places:
    """A folder that --workspace names may be a project of Claude Code's."""
    own = (
        folder / name for folder in places.workspaces for name in (".claude", "CLAUDE.md", "CLAUDE.local.md")
    )
    if any(map(exists, own)) or any(map(is_code_project, places.workspaces)):
        return replace(places, agents={CLAUDE_CODE: Place(places.workspaces[0] / ".claude", IN_WORKSPACES)})
    return places
