"""Whether a memory folder is Remnic's, or only holds the procedures that we mined.

OpenClaw indexes every Markdown file under a workspace's `memory`, whatever its status, and Remnic's
default folder is there.
"""

from pathlib import Path

from reclaw_tui.sources.remnic.files import layout
from reclaw_tui.storage.discovery.openclaw_config import table
from reclaw_tui.storage.discovery.places import Places, exists
from reclaw_tui.storage.discovery.remnic_config import IN_STATE_DIR

_PLUGINS = ("openclaw-remnic", "openclaw-engram")
# We never start any of these.
_ONLY_REMNICS = (*sorted(layout.CATEGORY_FOLDERS - {"procedures"}), "namespaces", "state/causal-trajectories")


def aside_of(root: Path) -> Path | None:
    """For Remnic's default folder, ours beside the workspace."""
    inside = Path(IN_STATE_DIR).parts
    return (
        root.parents[len(inside) - 1] / "reclaw-procedures" if root.parts[-len(inside) :] == inside else None
    )


def is_indexed(places: Places) -> bool:
    return any(places.memory.path.is_relative_to(notes) for notes in places.notes)


def has_remnic(places: Places) -> bool:
    entries = table(places.openclaw, "plugins", "entries")
    if named := [name for name in _PLUGINS if name in entries]:
        return any(table(entries, name).get("enabled") is not False for name in named)
    return bool(places.remnic_settings) or any(exists(places.memory.path / name) for name in _ONLY_REMNICS)


def sets_aside(places: Places) -> bool:
    """Whether the procedures that the agent must not find are kept out of the memory folder."""
    aside = aside_of(places.memory.path)
    return aside is not None and (is_indexed(places) or exists(aside)) and not has_remnic(places)
