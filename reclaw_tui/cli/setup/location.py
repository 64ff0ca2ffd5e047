"""Handing the location flags on to another run of reclaw."""

from collections.abc import Callable
from pathlib import Path

from reclaw_tui.cli.invocation import Invocation

_WORKSPACE = "workspace"


def _named(invocation: Invocation) -> list[tuple[str, Path]]:
    single = ((name, getattr(invocation, name)) for name in ("state_dir", "store", "memory_dir", "omegaclaw"))
    workspaces = ((_WORKSPACE, path) for path in invocation.workspaces)
    return [(name, path) for name, path in (*single, *workspaces) if path]


def location_flags(invocation: Invocation, there: Callable[[Path], Path]) -> list[str]:
    """`there` gives a path as the other run must name it."""
    return [f"--{name.replace('_', '-')}={there(path)}" for name, path in _named(invocation)]


def location_paths(invocation: Invocation, there: Callable[[Path], Path]) -> dict[str, str]:
    """For `remote.leaving`, whose every release takes one path for a name. So workspaces are numbered."""
    return {
        f"{name}.{number}" if name == _WORKSPACE else name: str(there(path))
        for number, (name, path) in enumerate(_named(invocation))
    }
