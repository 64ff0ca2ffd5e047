"""Handing the location flags on to another run of reclaw."""

from collections.abc import Mapping
from pathlib import Path

from reclaw_tui.cli.invocation import Invocation


def location_paths(invocation: Invocation) -> dict[str, Path]:
    named = {name: getattr(invocation, name) for name in ("state_dir", "store", "memory_dir")}
    return {name: path for name, path in named.items() if path}


def location_flags(paths: Mapping[str, Path]) -> list[str]:
    return [f"--{name.replace('_', '-')}={path}" for name, path in paths.items()]
